//! Noting how an action ended, and why it failed or could not start.

use affect_core::ActorId;
use affect_trace::{Fact, Log};
use behavior_tree::Status;

use crate::definition::ids::ActionId;
use crate::definition::scene::Scene;

#[derive(Clone, Copy, Debug)]
pub(crate) enum FailureReason {
    NoTarget,
    Needs,
    NoWay,
    Cornered,
    Chance,
    Game,
}

impl FailureReason {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::NoTarget => "had no target",
            Self::Needs => "lacked what it needs",
            Self::NoWay => "found no way to get in place",
            Self::Cornered => "found no way out",
            Self::Chance => "failed by chance",
            Self::Game => "failed in the game",
        }
    }

    /// Only a trace holds this.
    pub(crate) fn note(self, who: ActorId, action: ActionId, scene: &Scene, log: &mut Log) {
        if log.traces(who) {
            let action = scene.scope.actions[action].clone();
            log.note(who, || Fact::Failed {
                action,
                why: self.words(),
            });
        }
    }
}

/// An action that ends while it runs was halted.
pub(crate) fn ended(action: ActionId, status: Status, scene: &Scene) -> Fact {
    Fact::Ended {
        action: scene.scope.actions[action].clone(),
        result: status.into(),
    }
}
