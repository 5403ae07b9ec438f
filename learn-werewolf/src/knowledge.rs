//! All that one learner has learned: the tables that evolution mixes and a checkpoint keeps.

use serde::{Deserialize, Serialize};

use crate::action::Actions;
use crate::error::Error;
use crate::rows::{Rows, SavedRows};
use crate::space::{Space, State};
use crate::spec::{Algorithm, LearnerSpec};

/// Breeding keeps values within this, so that even their squares are finite.
pub(crate) const GREATEST_VALUE: f64 = 1e100;

/// A table that the algorithm does not use has no rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Knowledge {
    /// Q(s, a).
    pub(crate) values: Rows,
    /// π(s, a).
    pub(crate) policy: Rows,
    /// The mean of π over all visits.
    pub(crate) average: Rows,
    /// C(s), for WoLF.
    pub(crate) visits: Vec<u64>,
    /// The actions ever allowed in each state. A state with none still has its first rows.
    pub(crate) offered: Vec<Actions>,
    pub(crate) actions: Actions,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedKnowledge {
    values: SavedRows,
    policy: SavedRows,
    average: SavedRows,
    visits: Vec<u64>,
    offered: Vec<Actions>,
}

impl Knowledge {
    pub(crate) fn blank(spec: &LearnerSpec, space: &Space) -> Self {
        let (states, actions) = (space.states().len(), space.actions().len());
        let uniform_if = |is_used: bool| {
            let states = if is_used { states } else { 0 };
            Rows::filled(states, actions, 1.0 / actions as f64)
        };
        let average = uniform_if(spec.algorithm == Algorithm::WolfPhc);
        Self {
            values: Rows::filled(states, actions, spec.initial_value),
            policy: uniform_if(spec.algorithm.has_policy()),
            visits: vec![0; average.states()],
            average,
            offered: vec![Actions::NONE; states],
            actions: Actions::first(actions),
        }
    }

    pub(crate) fn has_policy(&self) -> bool {
        self.policy.states() > 0
    }

    /// The door to the tables: the `allowed` actions that exist, in a state that does.
    #[inline]
    pub(crate) fn admit(&self, state: State, allowed: Actions) -> Result<Actions, Error> {
        state.admit(allowed.among(self.actions), self.offered.len())
    }

    /// Becomes a copy of knowledge of the same shape, without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.values.copy_from(&other.values);
        self.policy.copy_from(&other.policy);
        self.average.copy_from(&other.average);
        self.visits.copy_from_slice(&other.visits);
        self.offered.copy_from_slice(&other.offered);
    }

    pub(crate) fn save(&self) -> SavedKnowledge {
        SavedKnowledge {
            values: self.values.save(),
            policy: self.policy.save(),
            average: self.average.save(),
            visits: self.visits.clone(),
            offered: self.offered.clone(),
        }
    }

    /// Takes saved tables that have the shape of its own.
    pub(crate) fn restore(&mut self, saved: SavedKnowledge) -> Result<(), &'static str> {
        const DAMAGED: &str = "the saved tables are damaged, or do not match their space";
        let are_values = |row: &[f64]| row.iter().all(|value| value.abs() <= 2.0 * GREATEST_VALUE);
        let are_odds = |row: &[f64]| {
            row.iter().all(|&odds| odds >= 0.0) && (row.iter().sum::<f64>() - 1.0).abs() < 1e-3
        };
        self.values
            .restore(&saved.values, are_values)
            .ok_or(DAMAGED)?;
        self.policy
            .restore(&saved.policy, are_odds)
            .ok_or(DAMAGED)?;
        self.average
            .restore(&saved.average, are_odds)
            .ok_or(DAMAGED)?;
        let is_sound = saved.visits.len() == self.visits.len()
            && saved.offered.len() == self.offered.len()
            && saved
                .offered
                .iter()
                .all(|offered| offered.except(self.actions).is_empty());
        (self.visits, self.offered) = (saved.visits, saved.offered);
        is_sound.then_some(()).ok_or(DAMAGED)
    }
}
