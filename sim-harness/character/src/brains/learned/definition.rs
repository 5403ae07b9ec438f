//! A learned brain, checked and compiled.

use std::time::Duration;

use affect_core::{Emotion, KeyPath, Mood, Name, NameOr, Problems, Vocabulary, seconds};
use learn_werewolf::{
    Action, Actions, Feature, Learner, LearnerSpec, Repository, Space, Strategy, Trainer,
};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::spec::{LearnedSpec, MoodGoalSpec};
use crate::brains::single::LeafNames;

const HEAVIEST: f64 = 1e6;

/// Strategies that were learned, one for each mood's goal, with the conditions and actions that they are about.
///
/// Its features and rewards are read through [`Body::measure`](crate::Body::measure).
#[derive(Debug)]
pub struct LearnedBrain {
    pub(super) space: Space,
    /// The conditions are the features, and then what is rewarded.
    pub(super) names: LeafNames,
    /// For each feature, whether it is a number and not just yes or no.
    pub(super) banded: Vec<bool>,
    pub(super) goals: Vec<Goal>,
    /// One for each goal.
    pub(super) strategies: Vec<Strategy>,
    /// One for each goal if it learns in play. A character starts with a copy.
    pub(super) learners: Vec<Learner>,
    pub(super) reconsider: Duration,
    pub(super) blend: f32,
    learner: LearnerSpec,
    episodes: u64,
}

#[derive(Debug, PartialEq)]
pub(super) struct Goal {
    /// The mood that it is listed under.
    pub(super) name: Name,
    pub(super) weights: Vec<(Source, f64)>,
    pub(super) removed: f64,
    pub(super) permitted: Actions,
}

/// A number whose changes are rewarded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// That of the leaf at this position.
    Measure(usize),
    Feeling(Emotion),
    Seconds,
}

impl LearnedBrain {
    /// Checks `spec` and its strategies, or returns every problem in them.
    pub fn compile(spec: &LearnedSpec, vocabulary: &Vocabulary) -> Result<Self, Problems> {
        let (root, mut problems) = (KeyPath::root(), Problems::new());
        let mut names = LeafNames::default();
        let actions = spec.actions.iter().enumerate();
        (names.actions)
            .extend(actions.map(|(index, name)| (name.clone(), root.key("actions").index(index))));
        let (mut features, mut banded) = (Vec::new(), Vec::new());
        for (name, edges) in spec.features.iter() {
            features.push(match edges[..] {
                [] => Feature::flag(name.as_str()),
                _ => Feature::bins(name.as_str(), edges.iter().copied()),
            });
            banded.push(!edges.is_empty());
            names
                .conditions
                .push((name.clone(), root.key("features").key(name)));
        }
        let space = Space::new("actions", features, spec.actions.iter().map(Name::as_str));
        let space = problems.nested(&root, space.map_err(Problems::from));

        if spec.goals.is_empty() {
            problems.add(
                &root.key("goals"),
                "a learned brain needs `goals`: one for each mood, or one for `any`",
            );
        }
        let goals: Vec<Goal> = (spec
            .goals
            .checked(&root.key("goals"), &mut problems)
            .into_iter())
        .map(|(name, goal, path)| {
            Goal::compile(name, goal, &mut names, vocabulary, &path, &mut problems)
        })
        .collect();
        let reconsider = problems.check(
            &root.key("reconsider"),
            seconds(spec.reconsider.unwrap_or(2.0)),
        );
        let blend = problems.within(&root.key("blend"), spec.blend, 0.0..=10.0);
        if blend > 0.0 && spec.in_play.is_some() {
            problems.add(&root.key("blend"), "one that learns `in_play` must act by the strategy that it learns; leave out `blend`");
        }
        let episodes = problems.within(
            &root.key("episodes"),
            spec.episodes.unwrap_or(2_000),
            1..=1_000_000_000,
        );
        let Some(space) = space else {
            return Err(problems);
        };
        let mut brain = Self {
            strategies: strategies(spec, &goals, &space, &mut problems),
            learners: Vec::new(),
            reconsider: reconsider.unwrap_or_default(),
            learner: spec.learner.clone(),
            space,
            names,
            banded,
            goals,
            blend,
            episodes,
        };
        problems.nested(
            &root.key("learner"),
            brain.trainer(&spec.learner, episodes, 0),
        );
        problems.finish(())?;
        brain.learners = brain.learners_in_play(spec)?;
        Ok(brain)
    }

    /// The states and actions that its strategies must be learned for, by a game that trains them in its own way.
    pub fn space(&self) -> &Space {
        &self.space
    }

    pub(super) fn goal_for(&self, mood: &Mood) -> Option<usize> {
        let mut lineage = mood.lineage().iter();
        lineage.find_map(|name| self.goals.iter().position(|goal| goal.name == *name))
    }

    fn learners_in_play(&self, spec: &LearnedSpec) -> Result<Vec<Learner>, Problems> {
        let Some(rates) = spec.in_play else {
            return Ok(Vec::new());
        };
        let mut settings = spec.learner.clone();
        (settings.learning_rate, settings.epsilon) =
            (rates.learning_rate.into(), rates.epsilon.into());
        settings.evolution = None;
        // Over no episodes, all other rates are at their last values.
        let each =
            (self.strategies.iter()).map(|strategy| Learner::from_strategy(&settings, strategy, 0));
        let (mut problems, learners) = (Problems::new(), each.collect::<Result<_, _>>());
        let learners = problems.nested(
            &KeyPath::root().key("in_play"),
            learners.map_err(Problems::from),
        );
        problems.finish(learners.unwrap_or_default())
    }

    fn trainer(
        &self,
        learner: &LearnerSpec,
        episodes: u64,
        seed: u64,
    ) -> Result<Trainer, Problems> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Ok(Trainer::new(learner, &self.space, episodes, &mut rng)?)
    }
}

/// For those who train it.
#[doc(hidden)]
impl LearnedBrain {
    pub fn goals(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.goals.iter().map(|goal| &goal.name)
    }

    /// The learner and the episodes that it asks for.
    pub fn training(&self) -> (&LearnerSpec, u64) {
        (&self.learner, self.episodes)
    }

    /// One for each goal. Its chance comes from the goal's name, so that adding a goal changes no other's strategy.
    pub fn trainers(
        &self,
        learner: &LearnerSpec,
        episodes: u64,
        seed: u64,
    ) -> Result<Vec<Trainer>, Problems> {
        self.goals()
            .map(|goal| self.trainer(learner, episodes, seed ^ goal.tag().to_bits()))
            .collect()
    }

    pub fn repository(&self, trainers: &[Trainer]) -> Repository {
        let mut repository = Repository::new();
        for (goal, trainer) in self.goals().zip(trainers) {
            repository.assign(goal.as_str(), goal.as_str());
            repository.insert(goal.as_str(), trainer.strategy_with_values());
        }
        repository
    }

    /// Whether the two have the same to learn, and so can learn it together.
    pub fn has_task_of(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|brain| brain.names.conditions.iter().map(|(name, _)| name));
        std::ptr::eq(self, other)
            || self.space == other.space && self.goals == other.goals && own.eq(others)
    }
}

impl Goal {
    /// What it rewards joins the conditions among `names`.
    fn compile(
        name: &Name,
        spec: &MoodGoalSpec,
        names: &mut LeafNames,
        vocabulary: &Vocabulary,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let weight = |weight, path: &KeyPath, problems: &mut Problems| {
            problems.within(path, weight, -HEAVIEST..=HEAVIEST)
        };
        let mut weights = vec![(
            Source::Seconds,
            weight(spec.per_second, &path.key("per_second"), problems),
        )];
        for (measure, &worth, path) in spec.reward.checked(&path.key("reward"), problems) {
            let known = names
                .conditions
                .iter()
                .position(|(known, _)| known == measure);
            let position = known.unwrap_or_else(|| {
                names.conditions.push((measure.clone(), path.clone()));
                names.conditions.len() - 1
            });
            weights.push((
                Source::Measure(names.actions.len() + position),
                weight(worth, &path, problems),
            ));
        }
        for (emotion, &worth, path) in spec.feelings.checked(&path.key("feelings"), problems) {
            let emotion = vocabulary.resolve(emotion, &path, problems);
            weights.extend(
                emotion.map(|emotion| (Source::Feeling(emotion), weight(worth, &path, problems))),
            );
        }
        let removed = weight(spec.removed, &path.key("removed"), problems);
        if weights.len() == 1
            && spec.per_second == 0.0
            && removed == 0.0
            && spec.feelings.is_empty()
        {
            problems.add(
                path,
                format_args!("the goal `{name}` rewards nothing; give it a `reward` or `feelings`"),
            );
        }

        let all = (0..names.actions.len().min(64)).map(Action::new);
        let mut permitted: Actions = all.collect();
        for (index, action) in spec.forbids.iter().enumerate() {
            let (path, known) = (path.key("forbids").index(index), names.actions.iter());
            match names.action(action.tag()) {
                Some(position) => permitted = permitted.without(Action::new(position)),
                None => problems.unknown(
                    &path,
                    "action",
                    action.as_str(),
                    known.map(|(name, _)| name.as_str()),
                ),
            }
        }
        if permitted == Actions::NONE && !spec.forbids.is_empty() {
            problems.add(&path.key("forbids"), "this leaves it no action");
        }
        Self {
            name: name.clone(),
            weights,
            removed,
            permitted,
        }
    }
}

/// While the file is only named, as it is for training, they are random.
fn strategies(
    spec: &LearnedSpec,
    goals: &[Goal],
    space: &Space,
    problems: &mut Problems,
) -> Vec<Strategy> {
    let Some(NameOr::Table(repository)) = &spec.strategies else {
        return vec![Strategy::random(space); goals.len()];
    };
    let found = goals
        .iter()
        .map(|goal| repository.strategy(goal.name.as_str(), space).cloned());
    let found = found
        .collect::<Result<_, _>>()
        .map_err(|gap| format!("the strategies do not fit: {gap}; `train` writes some that do"));
    problems
        .check(&KeyPath::root().key("strategies"), found)
        .unwrap_or_default()
}
