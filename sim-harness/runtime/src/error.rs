//! What a game can ask for in vain, and what an edit can cost.

use affect_character::Dropped;
use affect_core::{ActorId, KeyPath, Name, OutOfRange, Problems};

use crate::command::CommandId;
use crate::stored::Misfit;

/// Why a call was refused. It has then changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nobody has this id, or not any more.
    #[error("there is no actor {}", .0.0)]
    UnknownActor(ActorId),
    /// Someone has this id already.
    #[error("the id {} is taken", .0.0)]
    IdTaken(ActorId),
    /// A character is needed, and this is a thing or an actor without a mind.
    #[error("actor {} has no mind", .0.0)]
    NoMind(ActorId),
    /// The command has been finished or halted, or was never given.
    #[error("command {} is not under way", .0.0)]
    StaleCommand(CommandId),
    /// No kind, event, condition or the like has that name. The message gives the nearest.
    #[error("{0}")]
    UnknownName(String),
    /// A number is out of its range.
    #[error("{0}")]
    OutOfRange(String),
    /// An order cannot be carried out just now. The message is for the player.
    #[error("{0}")]
    Refused(String),
    /// A training cannot begin or go on. The message says why.
    #[error("{0}")]
    Training(String),
    /// This part of a save cannot have come from a game.
    #[error("the save is damaged: {0} does not fit")]
    Damaged(&'static str),
}

impl Error {
    #[doc(hidden)]
    pub fn unknown<'a>(
        noun: &str,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut problems = Problems::new();
        problems.unknown(&KeyPath::root(), noun, written, known);
        Self::UnknownName(problems.to_string())
    }

    #[doc(hidden)]
    pub fn of(what: &str) -> impl FnOnce(OutOfRange) -> Self {
        move |error| Self::OutOfRange(format!("{what}: {error}"))
    }
}

impl From<Misfit> for Error {
    fn from(Misfit(part): Misfit) -> Self {
        Self::Damaged(part)
    }
}

/// State that an edited definition has no place for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Loss {
    /// This actor was despawned, since its kind is gone.
    #[error("actor {} is gone, since there is no `{}` any more", .0.0, .1)]
    Actor(ActorId, Name),
    /// This character lost a part of its state. Its actions are halted if they must be.
    #[error("actor {}: {}", .0.0, .1)]
    State(ActorId, Dropped),
    /// This stat is gone, with everyone's value of it.
    #[error("the stat `{0}` is gone")]
    Stat(Name),
    /// This zone had been blocked or opened, and is gone. Its cells are as the map has them.
    #[error("the zone `{0}`, which had been blocked or opened, is gone")]
    Gate(Name),
    /// This ending had stopped the game, and is gone. The game goes on.
    #[error("the ending `{0}` is gone")]
    Ending(Name),
}
