//! How far a character still trusts a behavior that has failed.

use std::time::Duration;

use affect_core::{GameTime, HalfLife};
use serde::{Deserialize, Serialize};

use crate::model::{BehaviorId, Model};

/// The factor on one behavior's execution value, as of `at`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Standing {
    pub(crate) behavior: BehaviorId,
    pub(crate) factor: f32,
    at: GameTime,
}

/// Those of the behaviors that have failed lately.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Standings(pub(crate) Vec<Standing>);

impl Standings {
    /// From here on a failure is forgotten.
    const WHOLE: f32 = 0.99;

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn of(&self, behavior: BehaviorId) -> f32 {
        self.0
            .iter()
            .find(|standing| standing.behavior == behavior)
            .map_or(1.0, |standing| standing.factor)
    }

    pub(crate) fn set(&mut self, behavior: BehaviorId, factor: f32, now: Duration) {
        self.0.retain(|standing| standing.behavior != behavior);
        self.0.extend((factor < Self::WHOLE).then_some(Standing {
            behavior,
            factor,
            at: now.into(),
        }));
    }

    /// One whose work a `running` behavior is doing stays as it is, or it would break in on that only to fail again.
    pub(crate) fn recover(
        &mut self,
        model: &Model,
        half_life: HalfLife,
        running: &[BehaviorId],
        now: GameTime,
    ) {
        let effects = |id: BehaviorId| {
            model
                .behaviors
                .get(id.index())
                .map_or(&[][..], |behavior| &model.effects[behavior.effects.clone()])
        };
        self.0.retain_mut(|standing| {
            let mut under_way = running.iter().flat_map(|&id| effects(id));
            if !under_way.any(|other| {
                effects(standing.behavior)
                    .iter()
                    .any(|own| own.literal == other.literal)
            }) {
                standing.factor = 1.0 - (1.0 - standing.factor) * half_life.left(standing.at, now);
            }
            standing.at = standing.at.max(now);
            standing.factor < Self::WHOLE
        });
    }
}
