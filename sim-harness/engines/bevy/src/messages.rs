//! What the plugin tells the game.

use bevy_ecs::prelude::*;
use sim_harness::runtime::{Command, Cue, Loss};

/// Triggered once [`Affect`](crate::Affect) is there, and before its first step. Observe it to take things over, to trace or to restore.
#[derive(Clone, Copy, Debug, Event)]
pub struct Started;

/// Something that the game has taken over, and must now do or stop.
#[derive(Clone, Debug, Message)]
pub struct Commanded {
    /// Whose it is. `None` in the halt of one whom the game has despawned.
    pub entity: Option<Entity>,
    /// Finish a start or a walk through [`Affect`](crate::Affect).
    pub command: Command,
}

/// Something to show.
#[derive(Clone, Debug, Message)]
pub struct Cued {
    /// The cue's `who`, or the source of an event. [`Affect::entity`](crate::Affect::entity) finds any other.
    pub entity: Option<Entity>,
    /// What has come about.
    pub cue: Cue,
}

/// The game goes on under edited files.
#[derive(Clone, Debug, Message)]
pub struct Reloaded {
    /// What had no place in them.
    pub losses: Vec<Loss>,
}

/// An entity could not be spawned or moved. This is logged too.
#[derive(Clone, Debug, Message)]
pub struct Refused {
    /// If it could not be spawned, it has lost its [`Character`](crate::Character).
    pub entity: Entity,
    /// Why, such as an unknown kind.
    pub reason: String,
}

impl Refused {
    pub(crate) fn logged(entity: Entity, reason: String) -> Self {
        log::error!("character {entity}: {reason}");
        Self { entity, reason }
    }
}
