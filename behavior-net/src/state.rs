//! What one character carries from cycle to cycle.

use std::time::Duration;

use affect_core::{Format, Grown};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::delay::{Delay, Samples};
use crate::layout::{Layout, MOST_BEHAVIORS, MOST_GOALS};
use crate::model::{BehaviorId, GoalId, Model};
use crate::parameters::HIGHEST_THRESHOLD;
use crate::standing::Standings;

/// One character's activations, thresholds and learned delays in one network.
///
/// It carries a fingerprint of its network; see [`Network::fits`](crate::Network::fits).
/// The default fits no network, so any network starts it afresh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NetworkState {
    pub(crate) fingerprint: u64,
    pub(crate) layout: Layout,
    /// a_kg, as `layout` arranges it.
    pub(crate) shares: Vec<f32>,
    /// a_k
    pub(crate) totals: Vec<f32>,
    pub(crate) thresholds: Vec<f32>,
    /// In order of effect.
    pub(crate) learned: Vec<Samples>,
    pub(crate) standings: Standings,
}

impl NetworkState {
    /// A behavior's total activation after the last cycle (a_k); 0 if there is no such behavior.
    pub fn activation(&self, behavior: BehaviorId) -> f32 {
        self.totals.get(behavior.index()).copied().unwrap_or(0.0)
    }

    /// What one goal gave a behavior in the last cycle (a_kg); 0 if either does not exist.
    pub fn activation_from(&self, behavior: BehaviorId, goal: GoalId) -> f32 {
        if behavior.index() < self.layout.behaviors && goal.index() < self.layout.goals {
            self.shares[self.layout.position(behavior.index(), goal.index())]
        } else {
            0.0
        }
    }

    pub(crate) fn learn(&mut self, effect: u32, delay: Duration) {
        let position = self.samples_of(effect).unwrap_or_else(|position| {
            self.learned.insert(position, Samples::none(effect));
            position
        });
        self.learned[position].add(delay);
    }

    /// An effect's delay as learned, or else as written.
    pub(crate) fn delay(&self, model: &Model, effect: usize) -> Delay {
        let position = self.samples_of(effect as u32).ok();
        let learned = position.and_then(|position| self.learned[position].interval());
        learned.unwrap_or(model.effects[effect].delay)
    }

    fn samples_of(&self, effect: u32) -> Result<usize, usize> {
        self.learned
            .binary_search_by_key(&effect, |samples| samples.effect)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "NetworkState", deny_unknown_fields)]
struct Saved {
    #[serde(deserialize_with = "Format::<2>::number")]
    format: u32,
    #[serde(with = "affect_core::wide")]
    network: u64,
    goals: u16,
    /// Behavior by behavior, a number for each goal.
    shares: Vec<f32>,
    totals: Vec<f32>,
    thresholds: Vec<f32>,
    learned: Vec<Samples>,
    /// Since format 2.
    #[serde(default, skip_serializing_if = "Standings::is_empty")]
    standings: Standings,
}

impl Saved {
    fn fault(&self) -> Option<&'static str> {
        /// More than the most goals can give at the highest inertia.
        const HIGHEST_TOTAL: f32 = 1e7;
        let within = |list: &[f32], low, high| list.iter().all(|it| (low..=high).contains(it));
        let (goals, behaviors) = (usize::from(self.goals), self.totals.len());
        let is_shaped = goals <= MOST_GOALS
            && behaviors <= MOST_BEHAVIORS
            && self.shares.len() == goals * behaviors;
        let are_activations_sound =
            within(&self.shares, -1.0, 1.0) && within(&self.totals, -HIGHEST_TOTAL, HIGHEST_TOTAL);
        let are_delays_sound = self.learned.iter().all(Samples::is_sound)
            && self.learned.is_sorted_by(|a, b| a.effect < b.effect);
        if !is_shaped {
            Some("its activations do not match its goals and behaviors")
        } else if !are_activations_sound {
            Some("an activation is out of range")
        } else if !within(&self.thresholds, 0.0, HIGHEST_THRESHOLD) {
            Some("a threshold is out of range")
        } else if !self
            .standings
            .0
            .iter()
            .all(|it| it.behavior.index() < behaviors && (0.0..=1.0).contains(&it.factor))
        {
            Some("a standing is out of range")
        } else if !are_delays_sound {
            Some("a learned delay is out of range or out of order")
        } else {
            None
        }
    }
}

impl Serialize for NetworkState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved {
            format: if self.standings.is_empty() { 1 } else { 2 },
            network: self.fingerprint,
            goals: self.layout.goals as u16,
            shares: self.layout.positions().map(|at| self.shares[at]).collect(),
            totals: self.totals.clone(),
            thresholds: self.thresholds.clone(),
            learned: self.learned.clone(),
            standings: self.standings.clone(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for NetworkState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(Grown::new(deserializer, &[7]))?;
        if let Some(fault) = saved.fault() {
            return Err(D::Error::custom(format_args!(
                "a network's saved state is damaged: {fault}"
            )));
        }
        let layout = Layout {
            goals: saved.goals.into(),
            behaviors: saved.totals.len(),
        };
        let mut shares = vec![0.0; layout.len()];
        for (position, share) in layout.positions().zip(saved.shares) {
            shares[position] = share;
        }
        Ok(Self {
            fingerprint: saved.network,
            layout,
            shares,
            totals: saved.totals,
            thresholds: saved.thresholds,
            learned: saved.learned,
            standings: saved.standings,
        })
    }
}
