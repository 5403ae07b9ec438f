//! What a character is in the middle of, which a save keeps, and what comes of it.

use std::sync::Arc;
use std::time::Duration;

use behavior_tree::Status;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::ids::{ActionId, PieceId};
use super::legs::Legs;
use super::nerves::Bearing;
use super::record::Aim;
use super::scope;
use super::stage::Stage;

/// What one character is in the middle of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Work {
    pub(super) tasks: SmallVec<[Task; 1]>,
    pub(super) legs: Legs,
    /// What a player has asked for, until it starts.
    pub(super) order: Option<Order>,
    /// The player's last order found no way.
    pub(super) is_stuck: bool,
    pub(super) bearing: Bearing,
    /// The conditions that held, and did not, when last asked: a bit for each leaf.
    pub(super) answers: SmallVec<[[u64; 2]; 1]>,
}

/// An action with its target and settings chosen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Order {
    pub(super) action: ActionId,
    pub(super) aim: Option<Aim>,
    pub(super) range: Option<f32>,
    pub(super) duration: Option<Duration>,
    /// In place of the action's own.
    pub(super) text: Option<Arc<str>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Task {
    pub(super) leaf: usize,
    pub(super) order: Order,
    /// Where it walks to: the aim, or for `wander` a cell that it drew.
    pub(super) goal: Option<Aim>,
    /// When its reaction time is over.
    pub(super) ready: Duration,
    /// When the verb was done and the work began.
    pub(super) working_since: Option<Duration>,
    /// An action takes effect at the end of a tick, and tells its brain in the next one, so that
    /// whatever follows it sees the effects.
    pub(super) result: Option<Status>,
}

impl Work {
    /// Whether all that a saved one names is there.
    pub(super) fn fits(&self, stage: &Stage<'_>) -> bool {
        let is_time =
            |time: Option<Duration>| time.is_none_or(|time| u64::try_from(time.as_nanos()).is_ok());
        let task_fits = |Task {
                             order,
                             goal,
                             working_since,
                             ..
                         }: &Task| {
            stage.scene.actions.has(order.action)
                && [order.aim, *goal]
                    .into_iter()
                    .flatten()
                    .all(|aim| stage.has_aim(aim))
                && order
                    .range
                    .is_none_or(|range| scope::distance(range).is_ok())
                && is_time(order.duration)
                && is_time(*working_since)
        };
        self.order.is_none() && self.tasks.iter().all(task_fits) && self.legs.fits(stage)
    }
}

/// An action whose work is over, or with [`Status::Running`] has begun, waiting to take effect.
#[derive(Clone, Debug)]
pub(super) struct Deed {
    pub(super) who: PieceId,
    pub(super) leaf: usize,
    pub(super) action: ActionId,
    pub(super) aim: Option<Aim>,
    pub(super) status: Status,
    pub(super) text: Option<Arc<str>>,
}
