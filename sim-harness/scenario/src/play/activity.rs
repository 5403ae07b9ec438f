//! What a character is in the middle of.

use std::sync::Arc;
use std::time::Duration;

use affect_core::Place;
use affect_runtime::{Aim, EntityId};
use behavior_tree::Status;
use pathfind::Sightings;
use smallvec::SmallVec;

use super::view::View;
use crate::definition::action::{Binding, Given};
use crate::definition::ids::ActionId;
use crate::definition::spec::Role;
use crate::definition::target::Target;

/// What only a character itself knows, besides its mind.
#[derive(Clone, Debug, Default)]
pub(crate) struct Activity {
    pub(crate) tasks: SmallVec<[Task; 1]>,
    /// It takes orders instead of thinking.
    pub(crate) is_controlled: bool,
    /// What it has been ordered to do, until that starts.
    pub(crate) order: Option<Box<Order>>,
    /// Its last order found no way.
    pub(crate) is_stuck: bool,
    /// The conditions that held, and did not, when last asked: a bit for each leaf.
    pub(crate) answers: SmallVec<[[affect_core::wide::Wide; 2]; 1]>,
    /// Where it has seen those whom it watches, if it is in no team.
    pub(crate) sightings: Option<Box<Sightings>>,
}

/// An action with its target and settings chosen.
#[derive(Clone, Debug)]
pub struct Order {
    pub(crate) action: ActionId,
    pub(crate) aim: Option<Aim>,
    pub(crate) range: Option<f32>,
    pub(crate) duration: Option<Duration>,
    /// In place of the action's own.
    pub(crate) text: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Task {
    /// `None` if it was ordered.
    pub(crate) leaf: Option<usize>,
    pub(crate) order: Order,
    /// Where it walks to: the aim, or for `wander` a cell that it drew.
    pub(crate) goal: Option<Aim>,
    /// When its reaction time is over.
    pub(crate) ready: Duration,
    /// Where it stood when the game last said that it had arrived.
    pub(crate) arrived: Option<Place>,
    /// When the verb was done and the work began.
    pub(crate) working_since: Option<Duration>,
    /// An action takes effect at the end of a tick, and tells its brain in its next turn, so that
    /// whatever follows it sees the effects.
    pub(crate) result: Option<Status>,
}

impl Task {
    /// What its aim was chosen as, unless it was ordered or came from the blackboard. `who` is at it.
    pub(crate) fn target(&self, view: &View<'_>, who: EntityId) -> Option<Target> {
        let Binding::Action(action, arguments) = view.kind(who).bindings.get(self.leaf?)? else {
            return None;
        };
        match arguments.target {
            Some(Given::Fixed(target)) => Some(target),
            Some(Given::Key(_)) => None,
            None => view.scene.actions[*action].target,
        }
    }
}

/// An action whose work is over, or with [`Status::Running`] has begun, waiting to take effect.
#[derive(Clone, Debug)]
pub(crate) struct PendingOutcome {
    pub(crate) who: EntityId,
    pub(crate) leaf: Option<usize>,
    pub(crate) action: ActionId,
    pub(crate) aim: Option<Aim>,
    pub(crate) status: Status,
    pub(crate) text: Option<Arc<str>>,
}

impl PendingOutcome {
    pub(crate) fn of(who: EntityId, task: &Task, status: Status) -> Self {
        Self {
            who,
            leaf: task.leaf,
            action: task.order.action,
            aim: task.order.aim,
            status,
            text: task
                .order
                .text
                .clone()
                .filter(|_| status != Status::Running),
        }
    }
}

/// Who takes part in an outcome.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Participants {
    pub(crate) source: Option<EntityId>,
    pub(crate) target: Option<Aim>,
}

impl Participants {
    /// It befalls `target`.
    pub(crate) fn on(target: EntityId, source: Option<EntityId>) -> Self {
        Self {
            source,
            target: Some(Aim::Entity(target)),
        }
    }

    pub(crate) fn playing(self, role: Role) -> Option<EntityId> {
        match role {
            Role::Source => self.source,
            Role::Target => self.target.and_then(Aim::entity),
        }
    }
}
