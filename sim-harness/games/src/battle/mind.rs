//! Whoever makes a fighter's choices: chance, hand-made trees, or learned strategies.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use affect_character::Character;
use affect_core::{Emotion, EmotionView, Intensity, KeyPath, Name, Problems, Table};
use affect_runtime::ById;
use behavior_tree::{Tree, TreeSpec};
use learn_werewolf::{Action, Actions, Repository, Strategy};

use super::choice::Level;
use super::dice::{self, Dice};
use super::ids::TroopId;
use super::learning::{Features, Learning};
use super::spec::Levels;
use super::state::MindState;
use super::troop::{Troop, serving};
use super::view::{Gauge, View};
use crate::choosing::{ChoosingTree, Situation};

/// One mind serves a whole faction, at all three levels and in every mood.
pub trait Mind: Debug {
    /// One of the allowed actions, or `None` for the level's first. Its reasons go to `why`, if that is given.
    fn choose(
        &self,
        question: &Question<'_>,
        mind_state: &mut MindState,
        dice: &mut Dice,
        why: Option<&mut Why>,
    ) -> Option<Action>;
}

#[derive(Debug)]
pub struct Question<'a> {
    pub(crate) view: View<'a>,
    pub(crate) level: Level,
    pub(crate) allowed: Actions,
    pub(crate) character: &'a Character,
}

/// Takes any allowed action.
#[derive(Debug)]
pub(crate) struct Random;

#[derive(Debug)]
pub(crate) struct Trees(ByMood<[ChoosingTree; 3]>);

#[derive(Debug)]
pub struct Learned {
    features: Arc<Features>,
    goals: ByMood<GoalStrategies>,
}

/// What was learned for one goal, by level.
#[derive(Debug)]
struct GoalStrategies {
    goal: Arc<str>,
    strategies: [Strategy; 3],
    /// What the goal forbids stays so in a state that training never met.
    permitted: [Actions; 3],
}

/// Some sets of three deciders, and the one that serves each mood of each troop.
#[derive(Debug)]
struct ByMood<Set> {
    sets: Vec<Set>,
    places: ById<TroopId, Vec<usize>>,
}

impl Mind for Random {
    fn choose(
        &self,
        question: &Question<'_>,
        _: &mut MindState,
        dice: &mut Dice,
        _: Option<&mut Why>,
    ) -> Option<Action> {
        dice::any(question.options(), dice)
    }
}

impl Trees {
    pub(crate) fn compile(
        spec: &Table<Levels<Option<TreeSpec>>>,
        troops: &ById<TroopId, Troop>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Self> {
        let sets: Vec<_> = (spec.checked(path, problems).into_iter())
            .map(|(mood, trees, path)| Self::set(mood, trees, &path, problems))
            .collect();
        let places = serving(spec, troops, "trees", path, problems)?;
        Some(Self(ByMood {
            sets: sets.into_iter().collect::<Option<_>>()?,
            places,
        }))
    }

    fn set(
        mood: &Name,
        trees: &Levels<Option<TreeSpec>>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<[ChoosingTree; 3]> {
        let [movement, combat, defence] = Level::ALL.map(|level| {
            let spec = trees.each()[level as usize].as_ref();
            let spec = problems.check(
                path,
                spec.ok_or_else(|| format!("the mood `{mood}` has no `{}` tree", level.name())),
            )?;
            let tree = ChoosingTree::compile(spec, "action", level.options(), &Gauge::names());
            problems.nested(&path.key(level.name()), tree)
        });
        Some([movement?, combat?, defence?])
    }
}

impl Mind for Trees {
    fn choose(
        &self,
        question: &Question<'_>,
        mind_state: &mut MindState,
        dice: &mut Dice,
        why: Option<&mut Why>,
    ) -> Option<Action> {
        let set = self.0.place(question.view);
        let chooser = &self.0.sets[set][question.level as usize];
        if mind_state.set.replace(set) != Some(set) {
            chooser.begin(&mut mind_state.progress);
        }
        let mut records = Vec::new();
        let mut hear = why.is_some().then_some(|record| records.push(record));
        let action = chooser.choose(&mut mind_state.progress, question, dice, hear.as_mut());
        if let Some(why) = why {
            *why = Why::Tree {
                tree: chooser.tree.clone(),
                records,
            };
        }
        action
    }
}

impl Learned {
    /// The scenario says which goal each mood has, and `repository` how each goal is pursued.
    pub fn bind(repository: &Repository, learning: &Learning) -> Result<Self, Problems> {
        let (mut problems, mut repository) = (Problems::new(), repository.clone());
        let mut sets = Vec::new();
        for (mood, goal) in learning.moods.iter() {
            repository.assign(mood.as_str(), goal.as_str());
            let [movement, combat, defence] = Level::ALL.map(|level| {
                let strategy = repository.strategy(mood.as_str(), learning.space(level));
                let strategy = strategy.map_err(|gap| {
                    format!("{gap}; `train` writes strategies that fit this scenario")
                });
                problems.check(&KeyPath::root(), strategy.cloned())
            });
            if let (Some(movement), Some(combat), Some(defence)) = (movement, combat, defence) {
                let training_goal = learning
                    .goals
                    .iter()
                    .find(|training_goal| training_goal.name == *goal);
                sets.push(GoalStrategies {
                    goal: goal.as_str().into(),
                    strategies: [movement, combat, defence],
                    permitted: training_goal
                        .map_or([Actions::ALL; 3], |training_goal| training_goal.permitted),
                });
            }
        }
        problems.finish(Self {
            features: learning.features.clone(),
            goals: ByMood {
                sets,
                places: learning.places.clone(),
            },
        })
    }
}

impl Mind for Learned {
    fn choose(
        &self,
        question: &Question<'_>,
        _: &mut MindState,
        dice: &mut Dice,
        why: Option<&mut Why>,
    ) -> Option<Action> {
        let &Question { view, level, .. } = question;
        let GoalStrategies {
            goal,
            strategies,
            permitted,
        } = &self.goals.sets[self.goals.place(view)];
        let allowed = question.among(permitted[level as usize]);
        let (strategy, state) = (
            &strategies[level as usize],
            self.features.state(level, view),
        );
        if let Some(why) = why {
            *why = Why::Strategy {
                goal: goal.clone(),
                state: strategy.space().state_name(state).unwrap_or_default(),
                readings: self.features.readings(level, view).collect(),
                odds: question
                    .options()
                    .map(|action| (action, strategy.probability(state, allowed, action)))
                    .collect(),
            };
        }
        Some(strategy.choose(state, allowed, dice))
    }
}

impl<Set> ByMood<Set> {
    fn place(&self, view: View<'_>) -> usize {
        self.places[view.me.troop][view.me.mood]
    }
}

impl Question<'_> {
    /// The allowed actions that are also `permitted`.
    pub(crate) fn among(&self, permitted: Actions) -> Actions {
        self.options()
            .filter(|&action| permitted.contains(action))
            .collect()
    }

    fn options(&self) -> impl Iterator<Item = Action> {
        self.level
            .actions()
            .filter(|&action| self.allowed.contains(action))
    }
}

impl Situation for Question<'_> {
    fn time(&self) -> Duration {
        self.view.board.now.into()
    }

    fn allows(&self, action: Action) -> bool {
        self.allowed.contains(action)
    }

    fn read(&self, gauge: usize) -> f64 {
        Gauge(gauge).read(self.view)
    }

    fn feelings(&self) -> &dyn EmotionView {
        self
    }
}

/// Read only when a tree asks, which most never do.
impl EmotionView for Question<'_> {
    fn level(&self, emotion: Emotion) -> Intensity {
        self.character.felt(self.time()).level(emotion)
    }
}

/// A mind's reasons for one choice.
#[derive(Clone, Debug, Default)]
pub enum Why {
    #[default]
    Chance,
    Strategy {
        goal: Arc<str>,
        /// The state in words, and the readings that it was made from.
        state: String,
        readings: Vec<(&'static str, f64)>,
        /// The probability of each allowed action.
        odds: Vec<(Action, f64)>,
    },
    /// The last tick chose. Any before it ended the previous action.
    Tree {
        tree: Arc<Tree>,
        records: Vec<behavior_tree::Record>,
    },
}
