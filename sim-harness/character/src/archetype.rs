//! The definition that characters of one kind share.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use affect_core::{KeyPath, Mood, Name, Problems, Table};
use appraisal::{Dilemma, Mind, Profile};
use pathfind::{Impressions, Routing};

use crate::brains::{AnyBrain, Brain, LearnedBrain};
use crate::leaf::Leaf;
use crate::outlook::Outlook;

/// A kind of character: a profile, and a brain for each of its moods. Cloning shares it.
#[derive(Clone, Debug)]
pub struct Archetype(Arc<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    profile: Profile,
    deciders: Vec<Decider>,
    /// For each mood, its place in `deciders`.
    by_mood: Vec<Option<usize>>,
    leaves: Vec<Leaf>,
    routing: Routing,
}

/// One brain of an archetype.
#[derive(Clone, Debug)]
pub(crate) struct Decider {
    pub(crate) brain: AnyBrain,
    /// The mood that it was listed under.
    pub(crate) mood: Name,
    /// Where it is written, or for a nested brain its chooser.
    path: KeyPath,
    /// Its own among the archetype's.
    pub(crate) leaves: Range<usize>,
}

impl Archetype {
    /// Joins a profile to a brain. A table of brains must serve every mood, and name no unknown one;
    /// the problems' paths are within that table.
    pub fn new(profile: Profile, brain: impl Into<Brain>) -> Result<Self, Problems> {
        let mut problems = Problems::new();
        let moods = profile.temperament().moods().to_vec();
        let mut parts = Parts {
            profile,
            deciders: Vec::new(),
            by_mood: vec![None; moods.len()],
            leaves: Vec::new(),
            routing: Routing::default(),
        };
        parts.assign(
            &brain.into(),
            &moods.iter().collect::<Vec<_>>(),
            &KeyPath::root(),
            &mut problems,
        );
        parts.leaves.iter_mut().for_each(|leaf| {
            leaf.bind_built_in(parts.profile.temperament().vocabulary(), &mut problems)
        });
        problems.finish(Self(Arc::new(parts)))
    }

    /// This archetype with its own way of weighing routes. Without one it heeds terrain alone.
    #[must_use]
    pub fn with_routing(mut self, routing: Routing) -> Self {
        Arc::make_mut(&mut self.0).routing = routing;
        self
    }

    /// How its characters weigh routes.
    pub fn routing(&self) -> &Routing {
        &self.0.routing
    }

    /// What its characters value, and how they feel.
    pub fn profile(&self) -> &Profile {
        &self.0.profile
    }

    /// Every action and condition that its brains can ask for. Bind each to its code once, and
    /// dispatch on [`Leaf::index`].
    pub fn leaves(&self) -> &[Leaf] {
        &self.0.leaves
    }

    /// Its dilemmas, each with where it is written. Their parties are what [`Body::identify`](crate::Body::identify) is asked for.
    pub fn dilemmas(&self) -> impl Iterator<Item = (&Dilemma, &KeyPath)> {
        self.deciders()
            .iter()
            .filter_map(|decider| match &decider.brain {
                AnyBrain::Dilemma(dilemma) => Some((&*dilemma.0, &decider.path)),
                AnyBrain::Nested(nested) => Some((nested.dilemma()?, &decider.path)),
                _ => None,
            })
    }

    /// Its learned brain, where that is written, and its leaves.
    #[doc(hidden)]
    pub fn learned(&self) -> Option<(&Arc<LearnedBrain>, &KeyPath, &[Leaf])> {
        self.deciders()
            .iter()
            .find_map(|decider| match &decider.brain {
                AnyBrain::Learned(brain) => {
                    Some((brain, &decider.path, &self.leaves()[decider.leaves.clone()]))
                }
                _ => None,
            })
    }

    pub(crate) fn outlook<'a>(
        &'a self,
        mind: &'a Mind,
        impressions: &'a Impressions,
        now: Duration,
    ) -> Outlook<'a> {
        Outlook::new((self.profile(), self.routing()), mind, impressions, now)
    }

    pub(crate) fn deciders(&self) -> &[Decider] {
        &self.0.deciders
    }

    /// The brain at this position among the deciders, and its leaves.
    #[inline]
    pub(crate) fn brain(&self, position: usize) -> (&AnyBrain, &[Leaf]) {
        let decider = &self.0.deciders[position];
        (&decider.brain, &self.0.leaves[decider.leaves.clone()])
    }

    pub(crate) fn decider_for(&self, mood: &Mood) -> Option<usize> {
        self.0.by_mood[mood.index()]
    }
}

impl Parts {
    fn assign(&mut self, brain: &Brain, moods: &[&Mood], path: &KeyPath, problems: &mut Problems) {
        if let Brain::ByMood(table) = brain {
            return self.share_out(table, moods, path, problems);
        }
        let Some(brain) = AnyBrain::of(brain) else {
            return;
        };
        problems.nested(path, brain.check(&self.profile, moods));
        // Moods with equal brains share one, so that passing between them halts nothing.
        let known = self
            .deciders
            .iter()
            .position(|known| known.brain.is_same(&brain));
        let is_learned = |brain: &AnyBrain| matches!(brain, AnyBrain::Learned(_));
        if known.is_none()
            && is_learned(&brain)
            && self.deciders.iter().any(|other| is_learned(&other.brain))
        {
            problems.add(
                path,
                "a character has one learned brain; give that a goal for each mood",
            );
        }
        let position = known.unwrap_or_else(|| self.add(brain, path));
        for mood in moods {
            self.by_mood[mood.index()] = Some(position);
        }
    }

    fn add(&mut self, brain: AnyBrain, path: &KeyPath) -> usize {
        let first = self.leaves.len();
        brain.add_leaves(path, &mut self.leaves);
        self.deciders.push(Decider {
            path: if matches!(brain, AnyBrain::Nested(_)) {
                path.key("chooser")
            } else {
                path.clone()
            },
            brain,
            mood: match path.steps() {
                [] => Name::new("any"),
                _ => path.to_string().into(),
            },
            leaves: first..self.leaves.len(),
        });
        self.deciders.len() - 1
    }

    fn share_out(
        &mut self,
        table: &Table<Brain>,
        moods: &[&Mood],
        path: &KeyPath,
        problems: &mut Problems,
    ) {
        let key_for = |mood: &Mood| {
            mood.lineage()
                .iter()
                .find(|&name| table.get(name).is_some())
                .cloned()
        };
        let mut is_misspelt = false;
        for (key, brain, path) in table.checked(path, problems) {
            let all = self.profile.temperament().moods();
            if !all.iter().any(|mood| mood.is_a(key)) {
                let mut known: Vec<&str> = all.iter().map(|mood| mood.name().as_str()).collect();
                known.push("any");
                let general = all.iter().flat_map(Mood::lineage).map(Name::as_str);
                known.extend(
                    affect_core::nearest_spelling(key.as_str(), general)
                        .filter(|near| !known.contains(near)),
                );
                problems.unknown(&path, "mood", key.as_str(), known);
                is_misspelt = true;
            }
            let served: Vec<&Mood> = moods
                .iter()
                .copied()
                .filter(|mood| key_for(mood).as_ref() == Some(key))
                .collect();
            self.assign(brain, &served, &path, problems);
        }
        for mood in moods
            .iter()
            .filter(|mood| !is_misspelt && key_for(mood).is_none())
        {
            problems.add(
                path,
                format_args!(
                    "the mood `{0}` has no brain; add one under `{0}`, or under `any`",
                    mood.name()
                ),
            );
        }
    }
}
