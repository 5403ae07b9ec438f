//! What only a character itself knows: its mind, and what it is in the middle of.

use std::sync::Arc;
use std::time::Duration;

use affect_character::{Character, Outlook};
use affect_runtime::{Aim, EntityId, PathFollower};
use appraisal::{CopingMode, Response, Stimulus};
use behavior_tree::Status;
use rand::rngs::Xoshiro256PlusPlus;
use smallvec::SmallVec;

use crate::definition::ids::ActionId;
use crate::definition::spec::Role;

/// What only a character itself knows.
#[derive(Clone, Debug)]
pub(crate) struct Agent {
    pub(crate) character: Character,
    pub(crate) activity: Activity,
    /// Its own, so that one character's luck does not shift with what another does.
    pub(crate) rng: Xoshiro256PlusPlus,
}

/// What one character is in the middle of.
#[derive(Clone, Debug, Default)]
pub(crate) struct Activity {
    pub(crate) tasks: SmallVec<[Task; 1]>,
    pub(crate) path: PathFollower,
    /// What a player has asked for, until it starts.
    pub(crate) order: Option<Order>,
    /// The player's last order found no way.
    pub(crate) is_stuck: bool,
    pub(crate) stress: StressState,
    /// The conditions that held, and did not, when last asked: a bit for each leaf.
    pub(crate) answers: SmallVec<[[u64; 2]; 1]>,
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
    pub(crate) leaf: usize,
    pub(crate) order: Order,
    /// Where it walks to: the aim, or for `wander` a cell that it drew.
    pub(crate) goal: Option<Aim>,
    /// When its reaction time is over.
    pub(crate) ready: Duration,
    /// When the verb was done and the work began.
    pub(crate) working_since: Option<Duration>,
    /// An action takes effect at the end of a tick, and tells its brain in the next one, so that
    /// whatever follows it sees the effects.
    pub(crate) result: Option<Status>,
}

/// An action whose work is over, or with [`Status::Running`] has begun, waiting to take effect.
#[derive(Clone, Debug)]
pub(crate) struct PendingOutcome {
    pub(crate) who: EntityId,
    pub(crate) leaf: usize,
    pub(crate) action: ActionId,
    pub(crate) aim: Option<Aim>,
    pub(crate) status: Status,
    pub(crate) text: Option<Arc<str>>,
}

/// What was last seen of one character's stress.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StressState {
    pub(crate) mode: Option<CopingMode>,
    pub(crate) response: Response,
    pub(crate) stimulus: Option<Stimulus>,
}

impl StressState {
    pub(crate) fn of(outlook: &Outlook<'_>) -> Self {
        Self {
            mode: Some(outlook.coping()),
            response: outlook.response(),
            stimulus: outlook.stimulus(),
        }
    }
}

impl Agent {
    pub(crate) fn has_stress(&self) -> bool {
        self.character
            .archetype()
            .profile()
            .temperament()
            .stress()
            .is_some()
    }

    /// Lets the stress show of one who has no instincts and whom no log hears. Returns its mood.
    pub(crate) fn show_unheard(&mut self, now: Duration) -> usize {
        let outlook = self.character.outlook(now);
        if self.has_stress() {
            self.activity.stress = StressState::of(&outlook);
        }
        outlook.felt().mood().index()
    }
}

/// Who takes part in an outcome.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Participants {
    pub(crate) source: Option<EntityId>,
    pub(crate) target: Option<Aim>,
}

impl Participants {
    pub(crate) fn playing(self, role: Role) -> Option<EntityId> {
        match role {
            Role::Source => self.source,
            Role::Target => self.target.and_then(Aim::entity),
        }
    }
}
