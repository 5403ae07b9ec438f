//! A dilemma, checked and compiled.

use std::ops::Range;
use std::time::Duration;

use affect_core::{Intensity, KeyPath, Name, OutOfRange, Problems, Tag, seconds};
use hashbrown::HashMap;

use super::chain::Chain;
use super::{DilemmaSpec, OptionSpec, OutcomeSpec};
use crate::{Dictionary, Profile};

/// Bounds the time that one decision can take.
const MOST_WORK: usize = 1 << 18;

/// A chain of situations with options and their outcomes, for a [`Profile`] to
/// [deliberate](Profile::deliberate) on. Any number of characters share one.
///
/// ```
/// use std::time::Duration;
/// use appraisal::affect_core::{ActorId, Vocabulary};
/// use appraisal::{Actor, Deliberation, Dilemma, Profile, Situation};
///
/// let thief = Profile::compile(&toml::from_str("goals = { loot = 0.3, freedom.weight = 0.7, freedom.fails = 'jail' }")?, &Vocabulary::default())?;
/// let window = Dilemma::compile(&toml::from_str("
///     [stages.street.options]
///     climb_in.outcomes = { unseen = { chance = 0.6, to.self = 'loot' }, seen.to.self = 'jail' }
///     walk_on = {}
/// ")?)?;
///
/// let (mind, mut why) = (thief.new_state(Actor::new(ActorId(1))), Deliberation::default());
/// thief.deliberate(&mind, &window, &Situation::default(), Duration::ZERO, &mut why);
/// assert_eq!(why.chosen().unwrap().name, *"walk_on");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dilemma {
    pub(crate) stages: Vec<Stage>,
    pub(crate) choices: Vec<Choice>,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) chain: Chain,
    pub(crate) horizon: u16,
    pub(crate) discount: f32,
    pub(crate) conviction: f32,
    pub(crate) haste: f32,
    pub(crate) daring: f32,
    /// When it is safe, and the actions for then and otherwise.
    pub(crate) panic: Option<(Requirement, [usize; 2])>,
    actions: Mentions,
    conditions: Mentions,
    parties: Mentions,
    tags: Vec<(Dictionary, Mention)>,
}

/// A name that the game must supply, and where it is first written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mention {
    /// The action, the condition or the party.
    pub name: Name,
    /// Where in the spec.
    pub path: KeyPath,
}

#[derive(Clone, Debug, Default)]
struct Mentions(Vec<Mention>, HashMap<Tag, usize>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Requirement {
    condition: usize,
    is_negated: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub(crate) name: Name,
    pub(crate) when: Option<Requirement>,
    pub(crate) progress: Option<Requirement>,
    pub(crate) choices: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub(crate) name: Name,
    pub(crate) action: usize,
    pub(crate) deed: Tag,
    pub(crate) when: Option<Requirement>,
    pub(crate) moods: Vec<Mention>,
    pub(crate) cost: f32,
    pub(crate) takes: Option<Duration>,
    pub(crate) outcomes: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub(crate) name: Name,
    pub(crate) chance: f32,
    /// Each with the party that it befalls, unless that is the character itself.
    pub(crate) consequences: Vec<(Tag, Option<usize>)>,
    pub(crate) objects: Vec<Tag>,
    pub(crate) plays: Option<usize>,
    pub(crate) next: Option<usize>,
}

impl Requirement {
    /// A condition that the game did not answer is false.
    pub(crate) fn truth(self, truths: &[Intensity]) -> f32 {
        let truth = truths.get(self.condition).map_or(0.0, |truth| truth.get());
        if self.is_negated { 1.0 - truth } else { truth }
    }

    pub(crate) fn is_met(requirement: Option<Self>, truths: &[Intensity]) -> bool {
        requirement.is_none_or(|requirement| requirement.truth(truths) >= 0.5)
    }
}

impl Mentions {
    fn add(&mut self, name: &Name, path: KeyPath) -> usize {
        *self.1.entry(name.tag()).or_insert_with(|| {
            self.0.push(Mention {
                name: name.clone(),
                path,
            });
            self.0.len() - 1
        })
    }

    fn require(&mut self, written: &Name, path: KeyPath) -> Requirement {
        let opposite = written
            .as_str()
            .trim_start()
            .strip_prefix('!')
            .map(Name::new);
        Requirement {
            is_negated: opposite.is_some(),
            condition: self.add(opposite.as_ref().unwrap_or(written), path),
        }
    }
}

impl Dilemma {
    /// Checks `spec`.
    pub fn compile(spec: &DilemmaSpec) -> Result<Self, Problems> {
        let (mut problems, root) = (Problems::new(), KeyPath::root());
        let horizon = problems.check(
            &root.key("horizon"),
            OutOfRange::check(spec.horizon.unwrap_or(4), 1..=256),
        );
        let mut number =
            |key: &str, value: f32, range| problems.within(&root.key(key), value, range);
        let mut dilemma = Self {
            horizon: horizon.unwrap_or(1),
            discount: number("discount", spec.discount.unwrap_or(0.9), 0.0..=1.0),
            conviction: number("conviction", spec.conviction.unwrap_or(2.0), 0.01..=1e6),
            haste: number("haste", spec.haste.unwrap_or(0.5), 0.0..=1.0),
            daring: number("daring", spec.daring.unwrap_or(1.0), 0.0..=100.0),
            stages: Vec::new(),
            choices: Vec::new(),
            outcomes: Vec::new(),
            chain: Chain::default(),
            panic: None,
            actions: Mentions::default(),
            conditions: Mentions::default(),
            parties: Mentions::default(),
            tags: Vec::new(),
        };
        let stages = spec.stages.checked(&root.key("stages"), &mut problems);
        if spec.stages.is_empty() {
            problems.add(&root.key("stages"), "a dilemma needs at least one stage");
        }
        let mut names = Mentions::default();
        for (name, _, path) in &stages {
            names.add(name, path.clone());
        }
        for (name, stage, path) in stages {
            if !(1..=64).contains(&stage.options.iter().len()) {
                problems.add(&path, "a stage needs from 1 to 64 `options`");
            }
            let first = dilemma.choices.len();
            for (name, option, path) in stage.options.checked(&path.key("options"), &mut problems) {
                dilemma.add_choice(name, option, &names, &path, &mut problems);
            }
            let mut require = |key: &str, written: &Option<Name>| {
                Some(dilemma.conditions.require(written.as_ref()?, path.key(key)))
            };
            let (when, progress) = (
                require("when", &stage.when),
                require("progress", &stage.progress),
            );
            dilemma.stages.push(Stage {
                name: name.clone(),
                when,
                progress,
                choices: first..dilemma.choices.len(),
            });
        }
        dilemma.panic = spec.panic.as_ref().map(|panic| {
            let path = root.key("panic");
            let actions = [("cower", &panic.cower), ("run", &panic.run)]
                .map(|(key, name)| dilemma.actions.add(name, path.key(key)));
            (
                dilemma.conditions.require(&panic.safe, path.key("safe")),
                actions,
            )
        });
        dilemma.chain = problems
            .check(&root.key("stages"), Chain::of(&dilemma))
            .unwrap_or_default();
        if dilemma.chain.links.len() * usize::from(dilemma.horizon) > MOST_WORK {
            problems.add(&root.key("horizon"), "this is too far for so many outcomes; their number times the horizon may be 262,144 at most");
        }
        problems.finish(dilemma)
    }

    /// The actions that it may choose.
    pub fn actions(&self) -> &[Mention] {
        &self.actions.0
    }

    /// The conditions that a [`Situation`](crate::Situation) answers, in this order.
    pub fn conditions(&self) -> &[Mention] {
        &self.conditions.0
    }

    /// The others whom its outcomes befall, in the order that a [`Situation`](crate::Situation) gives them.
    pub fn parties(&self) -> &[Mention] {
        &self.parties.0
    }

    /// Each `deed`, consequence and object that it names, wherever it does.
    pub fn tags(&self) -> impl Iterator<Item = (Dictionary, &Mention)> {
        self.tags.iter().map(|(dictionary, tag)| (*dictionary, tag))
    }

    /// Likely mistakes that did not stop it compiling.
    pub fn warnings(&self) -> Problems {
        let mut warnings = Problems::new();
        let mut stages = self.stages.iter().skip_while(|stage| stage.when.is_some());
        if let Some(always) = stages.next() {
            for hidden in stages.filter(|stage| stage.when.is_some()) {
                warnings.add(
                    &KeyPath::root().key("stages").key(&hidden.name).key("when"),
                    format_args!(
                        "this is never asked, since `{}` comes first and has no `when`",
                        always.name
                    ),
                );
            }
        }
        warnings
    }

    /// Checks that `profile` has the moods that its options name.
    pub fn check_moods(&self, profile: &Profile) -> Result<(), Problems> {
        let mut problems = Problems::new();
        for mood in self.choices.iter().flat_map(|choice| &choice.moods) {
            crate::coping::check_mood(&mood.name, profile.temperament(), &mood.path, &mut problems);
        }
        problems.finish(())
    }

    fn add_tag(&mut self, dictionary: Dictionary, name: &Name, path: KeyPath) {
        let name = name.clone();
        self.tags.push((dictionary, Mention { name, path }));
    }

    fn add_choice(
        &mut self,
        name: &Name,
        spec: &OptionSpec,
        stages: &Mentions,
        path: &KeyPath,
        problems: &mut Problems,
    ) {
        let (first, list) = (self.outcomes.len(), path.key("outcomes"));
        let outcomes = spec.outcomes.checked(&list, problems);
        if outcomes.len() > 16 {
            problems.add(&list, "the limit is 16 outcomes");
        }
        let written = || outcomes.iter().filter_map(|(_, outcome, _)| outcome.chance);
        let (total, unwritten) = (written().sum::<f32>(), outcomes.len() - written().count());
        if total > 1.001 || total < 0.999 && unwritten == 0 && !outcomes.is_empty() {
            problems.add(&list, format_args!("these chances add up to {total:.2}; make it 1, or leave one out to take what is left"));
        }
        let share = (1.0 - total).max(0.0) / unwritten.max(1) as f32;
        for (name, outcome, path) in &outcomes {
            self.add_outcome(name, outcome, share, stages, path, problems);
        }
        if outcomes.is_empty() {
            self.add_outcome(
                &"done".into(),
                &OutcomeSpec::default(),
                1.0,
                stages,
                path,
                problems,
            );
        }
        if let Some(deed) = &spec.deed {
            self.add_tag(Dictionary::Actions, deed, path.key("deed"));
        }
        let action = spec.action.as_ref().unwrap_or(name);
        let moods = spec.moods.located(&path.key("moods"));
        self.choices.push(Choice {
            name: name.clone(),
            action: self.actions.add(
                action,
                if spec.action.is_some() {
                    path.key("action")
                } else {
                    path.clone()
                },
            ),
            deed: spec.deed.as_ref().unwrap_or(action).tag(),
            when: spec
                .when
                .as_ref()
                .map(|when| self.conditions.require(when, path.key("when"))),
            moods: moods
                .map(|(name, path)| Mention {
                    name: name.clone(),
                    path,
                })
                .collect(),
            cost: problems
                .check(&path.key("cost"), Intensity::new(spec.cost))
                .unwrap_or_default()
                .get(),
            takes: spec
                .takes
                .and_then(|takes| problems.check(&path.key("takes"), seconds(takes))),
            outcomes: first..self.outcomes.len(),
        });
    }

    fn add_outcome(
        &mut self,
        name: &Name,
        spec: &OutcomeSpec,
        share: f32,
        stages: &Mentions,
        path: &KeyPath,
        problems: &mut Problems,
    ) {
        let mut consequences = Vec::new();
        for (whom, tags, path) in spec.to.checked(&path.key("to"), problems) {
            let party = (whom != "self").then(|| self.parties.add(whom, path.clone()));
            for (tag, path) in tags.located(&path) {
                self.add_tag(Dictionary::Consequences, tag, path);
                consequences.push((tag.tag(), party));
            }
        }
        for (object, path) in spec.objects.located(&path.key("objects")) {
            self.add_tag(Dictionary::Objects, object, path);
        }
        let [plays, next] = [("plays", &spec.plays), ("next", &spec.next)].map(|(key, written)| {
            let written = written.as_ref()?;
            let found = stages.1.get(&written.tag()).copied();
            if found.is_none() {
                let known = stages.0.iter().map(|stage| stage.name.as_str());
                problems.unknown(&path.key(key), "stage", written.as_str(), known);
            }
            found
        });
        let chance = spec
            .chance
            .and_then(|chance| problems.check(&path.key("chance"), Intensity::new(chance)));
        self.outcomes.push(Outcome {
            name: name.clone(),
            chance: chance.map_or(share, Intensity::get),
            consequences,
            objects: spec.objects.as_slice().iter().map(Name::tag).collect(),
            plays,
            next,
        });
    }
}
