//! What is learned: the goal of each mood, and what a fighter can tell apart at each level.

use std::sync::Arc;

use affect_core::{KeyPath, Name, Problems, Table};
use affect_runtime::ById;
use learn_werewolf::{Action, Actions, Feature, Goal, LearnerSpec, Space, State, Trainer};
use rand::SeedableRng;

use super::choice::Level;
use super::dice::Dice;
use super::ids::TroopId;
use super::scope::{BattleScope, Imposed};
use super::spec::{LearningSpec, PursuitSpec};
use super::tally::Measure;
use super::troop::serving;
use super::view::{Gauge, View};

/// Among the minds to train against, its earlier selves, unless a mind has that name.
pub const SELF: &str = "self";

#[derive(Debug)]
pub struct Learning {
    /// The goal of each.
    pub moods: Table<Name>,
    /// For each mood of each troop, its entry in `moods`.
    pub(crate) places: ById<TroopId, Vec<usize>>,
    pub goals: Vec<TrainingGoal>,
    pub(crate) features: Arc<Features>,
    pub learner: LearnerSpec,
    /// The minds that are trained against, and perhaps [`SELF`]. Never empty.
    pub against: Vec<Name>,
    /// For each strategy in each round.
    pub episodes: u64,
    pub(crate) rounds: u32,
}

/// A goal, and how it is trained for.
#[derive(Debug)]
pub struct TrainingGoal {
    pub name: Name,
    pub(crate) goal: Goal,
    /// At each level, the actions that it does not forbid.
    pub(crate) permitted: [Actions; 3],
    pub(crate) imposed: Imposed,
    /// The path of the scenario to train in, if that is another.
    pub scenario: Option<String>,
}

/// The space of each level, and the gauges behind its features.
#[derive(Debug)]
pub(crate) struct Features([(Space, Vec<Gauge>); 3]);

impl Learning {
    pub(crate) fn compile(
        spec: &LearningSpec,
        scope: &BattleScope<'_>,
        problems: &mut Problems,
    ) -> Option<Self> {
        let path = KeyPath::root().key("learning");
        for (_, goal, path) in spec.moods.checked(&path.key("moods"), problems) {
            if spec.goals.get(goal).is_none() {
                problems.unknown(
                    &path,
                    "goal",
                    goal.as_str(),
                    spec.goals.names().map(Name::as_str),
                );
            }
        }
        let places = serving(
            &spec.moods,
            scope.troops,
            "goal",
            &path.key("moods"),
            problems,
        );
        let goals: Vec<_> = (spec.goals.checked(&path.key("goals"), problems).into_iter())
            .map(|(name, training_goal, path)| {
                TrainingGoal::compile(name, training_goal, spec, &path, problems)
            })
            .collect();
        let mut against = spec.against.as_slice().to_vec();
        for (name, path) in spec.against.located(&path.key("against")) {
            if name != SELF {
                scope.mind(Some(name), &path, problems);
            }
        }
        if against.is_empty() {
            against.push(scope.mind_names[scope.mind(None, &path, problems)].clone());
        }
        let episodes = problems.within(
            &path.key("episodes"),
            spec.episodes.unwrap_or(2_000),
            1..=1_000_000_000,
        );
        let rounds = problems.within(&path.key("rounds"), spec.rounds.unwrap_or(2), 1..=100);
        let [movement, combat, defence] = Level::ALL.map(|level| {
            let features = spec.features.each()[level as usize];
            sense(
                level,
                features,
                &path.key("features").key(level.name()),
                problems,
            )
        });
        let features = Features([movement?, combat?, defence?]);
        let trial = |(space, _): &(Space, _)| {
            Trainer::new(&spec.learner, space, episodes, &mut Dice::seed_from_u64(0)).map(drop)
        };
        problems.nested(
            &path.key("learner"),
            features
                .0
                .iter()
                .try_for_each(trial)
                .map_err(Problems::from),
        );
        Some(Self {
            moods: spec.moods.clone(),
            places: places?,
            goals: goals.into_iter().collect::<Option<_>>()?,
            features: Arc::new(features),
            learner: spec.learner.clone(),
            against,
            episodes,
            rounds,
        })
    }

    pub fn space(&self, level: Level) -> &Space {
        &self.features.0[level as usize].0
    }
}

impl TrainingGoal {
    fn compile(
        name: &Name,
        spec: &PursuitSpec,
        learning: &LearningSpec,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Self> {
        let mut permitted = [Actions::ALL; 3];
        for (index, action) in spec.forbids.iter().enumerate() {
            let among = |level: Level| {
                Some((
                    level,
                    level
                        .options()
                        .iter()
                        .position(|&known| *action == *known)?,
                ))
            };
            let path = path.key("forbids").index(index);
            match Level::ALL.into_iter().find_map(among) {
                Some((_, 0)) => problems.add(
                    &path,
                    format_args!(
                        "`{action}` is all that a fighter can always do, so it cannot be forbidden"
                    ),
                ),
                Some((level, place)) => {
                    permitted[level as usize] =
                        permitted[level as usize].without(Action::new(place))
                }
                None => problems.unknown(
                    &path,
                    "action",
                    action.as_str(),
                    Level::ALL.into_iter().flat_map(Level::options).copied(),
                ),
            }
        }
        let goal = spec.goal();
        let mut misspelt = Problems::new();
        for (key, weights) in [("reward", &goal.reward), ("fitness", &goal.fitness)] {
            for measure in weights.keys().filter(|&measure| {
                !Measure::NAMES
                    .iter()
                    .any(|&known| Name::new(known) == **measure)
            }) {
                misspelt.unknown(
                    &KeyPath::root().key(key).key(measure),
                    "measure",
                    measure,
                    Measure::NAMES,
                );
            }
        }
        let goal = misspelt
            .finish(())
            .and_then(|()| Goal::compile(&goal, &Measure::NAMES).map_err(Problems::from));
        let mood = learning
            .moods
            .iter()
            .find(|&(_, goal)| goal == name)
            .map_or(name, |(mood, _)| mood);
        Some(Self {
            name: name.clone(),
            permitted,
            imposed: Imposed::compile(mood, spec.mood_from, [], path, problems),
            scenario: spec.scenario.clone(),
            goal: problems.nested(path, goal)?,
        })
    }
}

fn sense(
    level: Level,
    features: &Table<Vec<f64>>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<(Space, Vec<Gauge>)> {
    let (mut gauges, mut bins) = (Vec::new(), Vec::new());
    let mut is_sound = true;
    for (name, edges, path) in features.checked(path, problems) {
        let are_rising = edges.is_sorted_by(|a, b| a < b);
        if !are_rising {
            problems.add(&path, "each edge must be above the last");
        }
        match Gauge::named(name, &path, problems).filter(|_| are_rising) {
            Some(gauge) => {
                bins.push(Feature::bins(gauge.name(), edges.iter().copied()));
                gauges.push(gauge);
            }
            None => is_sound = false,
        }
    }
    let space = Space::new(level.name(), bins, level.options().iter().copied());
    Some((
        problems.nested(path, space.map_err(Problems::from))?,
        gauges,
    ))
    .filter(|_| is_sound)
}

impl Features {
    pub(crate) fn readings(
        &self,
        level: Level,
        view: View<'_>,
    ) -> impl Iterator<Item = (&'static str, f64)> {
        self.0[level as usize]
            .1
            .iter()
            .map(move |gauge| (gauge.name(), gauge.read(view)))
    }

    pub(crate) fn state(&self, level: Level, view: View<'_>) -> State {
        self.0[level as usize]
            .0
            .state(self.readings(level, view).map(|(_, reading)| reading))
    }
}
