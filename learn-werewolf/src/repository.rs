//! The way from a mood to its goal, and from a goal to the strategies learned for it.

use std::collections::BTreeMap;

use affect_core::Format;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::Error;
use crate::name;
use crate::problem::Problems;
use crate::space::Space;
use crate::strategy::Strategy;

/// Gives each mood a goal, and each goal a [`Strategy`] for every kind of decision.
///
/// Strategies are told apart by the [name of their space](Space::name), so one repository can hold
/// how an angry fighter moves, strikes and defends. Save it through any serde format.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Repository {
    moods: BTreeMap<String, String>,
    goals: BTreeMap<String, Vec<Strategy>>,
}

impl Repository {
    /// An empty repository.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `goal` what a character in `mood` pursues. Several moods may share one.
    pub fn assign(&mut self, mood: &str, goal: &str) {
        *entry(&mut self.moods, mood) = goal.to_owned();
    }

    /// Files `strategy` under `goal`, in place of any for the same kind of decision.
    pub fn insert(&mut self, goal: &str, strategy: Strategy) {
        let strategies = entry(&mut self.goals, goal);
        strategies.retain(|old| !name::same(old.space().name(), strategy.space().name()));
        strategies.push(strategy);
    }

    /// The strategy for deciding in `space` while in `mood`, checked to fit.
    /// It compares names, so look it up at load or when the mood changes.
    pub fn strategy(&self, mood: &str, space: &Space) -> Result<&Strategy, Error> {
        let goal = self
            .goal(mood)
            .ok_or_else(|| Error::NoGoal(mood.to_owned()))?;
        let strategy = (find(&self.goals, goal).into_iter().flatten())
            .find(|strategy| name::same(strategy.space().name(), space.name()))
            .ok_or_else(|| Error::NoStrategy {
                goal: goal.to_owned(),
                space: space.name().to_owned(),
            })?;
        strategy.check(space).map(|()| strategy)
    }

    /// Reports every gap that a game with these `moods` and `spaces` would fall into.
    pub fn check(&self, moods: &[&str], spaces: &[&Space]) -> Result<(), Problems> {
        let mut problems = Problems::new();
        for &mood in moods {
            if self.goal(mood).is_none() {
                problems.add(&["moods"], Error::NoGoal(mood.to_owned()));
                continue;
            }
            for error in spaces
                .iter()
                .filter_map(|space| self.strategy(mood, space).err())
            {
                problems.add(&["moods", mood], error);
            }
        }
        problems.finish(())
    }

    /// The goal of `mood`.
    pub fn goal(&self, mood: &str) -> Option<&str> {
        find(&self.moods, mood).map(String::as_str)
    }

    /// Every strategy, with its goal.
    pub fn strategies(&self) -> impl Iterator<Item = (&str, &Strategy)> {
        (self.goals.iter())
            .flat_map(|(goal, all)| all.iter().map(move |strategy| (goal.as_str(), strategy)))
    }
}

fn find<'a, T>(table: &'a BTreeMap<String, T>, wanted: &str) -> Option<&'a T> {
    table
        .iter()
        .find(|(key, _)| name::same(key, wanted))
        .map(|(_, value)| value)
}

fn entry<'a, T: Default>(table: &'a mut BTreeMap<String, T>, wanted: &str) -> &'a mut T {
    let known = table.keys().find(|key| name::same(key, wanted));
    table
        .entry(known.map_or(wanted, String::as_str).to_owned())
        .or_default()
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<Moods, Goals> {
    format: Format<1>,
    moods: Moods,
    goals: Goals,
}

impl Serialize for Repository {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved {
            format: Format,
            moods: &self.moods,
            goals: &self.goals,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Repository {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { moods, goals, .. } = Saved::deserialize(deserializer)?;
        let repository = Self { moods, goals };
        let mut problems = Problems::new();
        name::check_distinct(repository.moods.keys(), &["moods"], &mut problems);
        name::check_distinct(repository.goals.keys(), &["goals"], &mut problems);
        for (goal, strategies) in &repository.goals {
            let spaces: Vec<_> = strategies
                .iter()
                .map(|one| one.space().name().to_owned())
                .collect();
            name::check_distinct(&spaces, &["goals", goal], &mut problems);
        }
        problems.finish(repository).map_err(D::Error::custom)
    }
}
