//! Whoever makes a fighter's choices: chance, hand-made trees, or learned strategies.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use affect_core::{Emotion, EmotionView, Intensity, KeyPath, Mood, Name, Problems, Table};
use behavior_tree::TreeSpec;
use learn_werewolf::{Action, Actions, Repository, Strategy};
use serde::{Deserialize, Serialize};

use super::choice::Level;
use super::dice::{self, Dice};
use super::ids::{ById, TroopId};
use super::learning::{Learning, Senses};
use super::record::Why;
use super::spec::Levels;
use super::troop::Troop;
use super::view::{Gauge, View};
use crate::Character;
use crate::worlds::choosing::{ChoosingTree, Progress, Situation};

/// One mind serves a whole faction, at all three levels and in every mood.
pub(crate) trait Mind: Debug {
    /// One of the allowed actions, or `None` for the level's first. Its reasons go to `why`, if that is given.
    fn choose(
        &self,
        question: &Question<'_>,
        thought: &mut Thought,
        dice: &mut Dice,
        why: Option<&mut Why>,
    ) -> Option<Action>;
}

#[derive(Debug)]
pub(crate) struct Question<'a> {
    pub(super) view: View<'a>,
    pub(super) level: Level,
    pub(super) allowed: Actions,
    pub(super) character: &'a Character,
}

/// What a mind remembers for one fighter at one level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Thought {
    /// The set of trees that `progress` belongs to.
    set: Option<usize>,
    progress: Progress,
}

pub(super) type Thoughts = [Thought; 3];

/// Takes any allowed action.
#[derive(Debug)]
pub(super) struct Random;

#[derive(Debug)]
pub(super) struct Trees(ByMood<[ChoosingTree; 3]>);

#[derive(Debug)]
pub(crate) struct Learned {
    senses: Arc<Senses>,
    goals: ByMood<Schooling>,
}

/// What was learned for one goal, by level.
#[derive(Debug)]
struct Schooling {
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
        _: &mut Thought,
        dice: &mut Dice,
        _: Option<&mut Why>,
    ) -> Option<Action> {
        dice::any(question.options(), dice)
    }
}

impl Trees {
    pub(super) fn compile(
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
        thought: &mut Thought,
        dice: &mut Dice,
        why: Option<&mut Why>,
    ) -> Option<Action> {
        let set = self.0.place(question.view);
        let chooser = &self.0.sets[set][question.level as usize];
        if thought.set.replace(set) != Some(set) {
            chooser.begin(&mut thought.progress);
        }
        let mut records = Vec::new();
        let mut hear = why.is_some().then_some(|record| records.push(record));
        let action = chooser.choose(&mut thought.progress, question, dice, hear.as_mut());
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
    pub(crate) fn bind(repository: &Repository, learning: &Learning) -> Result<Self, Problems> {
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
                let pursuit = learning
                    .pursuits
                    .iter()
                    .find(|pursuit| pursuit.name == *goal);
                sets.push(Schooling {
                    goal: goal.as_str().into(),
                    strategies: [movement, combat, defence],
                    permitted: pursuit.map_or([Actions::ALL; 3], |pursuit| pursuit.permitted),
                });
            }
        }
        problems.finish(Self {
            senses: learning.senses.clone(),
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
        _: &mut Thought,
        dice: &mut Dice,
        why: Option<&mut Why>,
    ) -> Option<Action> {
        let &Question { view, level, .. } = question;
        let Schooling {
            goal,
            strategies,
            permitted,
        } = &self.goals.sets[self.goals.place(view)];
        let allowed = question.among(permitted[level as usize]);
        let (strategy, state) = (&strategies[level as usize], self.senses.state(level, view));
        if let Some(why) = why {
            *why = Why::Strategy {
                goal: goal.clone(),
                state: strategy.space().state_name(state).unwrap_or_default(),
                readings: self.senses.readings(level, view).collect(),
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

/// For each mood of each troop, the entry of `table` that serves it: its own, or a more general mood's.
pub(super) fn serving<T>(
    table: &Table<T>,
    troops: &ById<TroopId, Troop>,
    noun: &str,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<ById<TroopId, Vec<usize>>> {
    let moods = || troops.iter().flat_map(|(_, troop)| troop.moods());
    let entry = |mood: &Mood| {
        mood.lineage()
            .iter()
            .find_map(|name| table.names().position(|key| key == name))
    };
    let mut gaps: Vec<&Name> = moods()
        .filter(|mood| entry(mood).is_none())
        .map(Mood::name)
        .collect();
    gaps.sort_by_key(|name| name.as_str());
    gaps.dedup();
    // A mind may serve other scenarios, so an idle entry counts only when a mood lacks one.
    let idle: Vec<&Name> = table
        .names()
        .filter(|&key| !moods().any(|mood| mood.is_a(key)))
        .collect();
    for gap in &gaps {
        match idle
            .iter()
            .find(|key| affect_core::nearest_spelling(key.as_str(), [gap.as_str()]).is_some())
        {
            Some(key) => problems.unknown(&path.key(key), "mood", key.as_str(), [gap.as_str()]),
            None => problems.add(
                path,
                format_args!(
                    "the mood `{gap}` has no {noun}; add an entry under `{gap}`, or under `any`"
                ),
            ),
        }
    }
    troops
        .iter()
        .map(|(_, troop)| troop.moods().iter().map(entry).collect())
        .collect()
}

impl Question<'_> {
    /// The allowed actions that are also `permitted`.
    pub(super) fn among(&self, permitted: Actions) -> Actions {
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
