//! What characters ask the game to do, and which of that is under way.

use affect_core::{ActorId, Name, Place, Tag};
use behavior_tree::{Status, Value};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::ids::{EntityId, Id};

/// Names one command. It holds across a save, and is never given twice in one course of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CommandId(pub u64);

/// So many bits of an id are the slot of whose command it is.
pub(crate) const SLOT_BITS: u32 = 24;

impl CommandId {
    /// That of a command which the game has not been given yet.
    pub(crate) const UNSENT: Self = Self(0);

    /// `count` is from 1.
    pub(crate) fn new(count: u64, who: EntityId) -> Self {
        Self(count << SLOT_BITS | who.position() as u64)
    }

    pub(crate) fn slot(self) -> EntityId {
        EntityId::at((self.0 & ((1 << SLOT_BITS) - 1)) as usize)
    }
}

/// Something for the game to do. Each start or walk is either finished by the game or halted, exactly once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Carry out an action, and say how it ended.
    #[non_exhaustive]
    Start {
        /// To finish it by.
        id: CommandId,
        /// Who acts.
        who: ActorId,
        /// What the brain or the scenario calls it.
        action: Name,
        /// Whom it is aimed at.
        target: Option<ActorId>,
        /// Where its target is as it starts.
        place: Option<Place>,
        /// Its arguments, with the blackboard's values in place of keys.
        args: Arguments,
    },
    /// Move someone towards a place. It is halted once they are near enough, or should go elsewhere.
    /// Finish it with a failure if there is no way, and with a success if they arrive before that.
    #[non_exhaustive]
    Walk {
        /// To finish it by.
        id: CommandId,
        /// Who walks.
        who: ActorId,
        /// The action that the walk is for.
        action: Name,
        /// Where to.
        to: Place,
        /// Units a second.
        speed: f32,
    },
    /// Stop what was started under this id.
    #[non_exhaustive]
    Halt {
        /// That of the start or walk.
        id: CommandId,
        /// Whose it was. They may have been despawned.
        who: ActorId,
    },
}

impl Command {
    /// Its id. A halt has that of what it halts.
    pub fn id(&self) -> CommandId {
        let (Self::Start { id, .. } | Self::Walk { id, .. } | Self::Halt { id, .. }) = self;
        *id
    }

    /// Whose it is.
    pub fn who(&self) -> ActorId {
        let (Self::Start { who, .. } | Self::Walk { who, .. } | Self::Halt { who, .. }) = self;
        *who
    }

    pub(crate) fn set_id(&mut self, new: CommandId) {
        let (Self::Start { id, .. } | Self::Walk { id, .. } | Self::Halt { id, .. }) = self;
        *id = new;
    }
}

/// An action's arguments.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Arguments(SmallVec<[(Name, Value); 3]>);

impl Arguments {
    /// The value of one.
    pub fn get(&self, name: impl Into<Tag>) -> Option<&Value> {
        let tag = name.into();
        self.iter()
            .find(|(name, _)| name.tag() == tag)
            .map(|(_, value)| value)
    }

    /// All of them, as written.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.0.iter().map(|(name, value)| (name, value))
    }
}

impl FromIterator<(Name, Value)> for Arguments {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

/// A start or walk whose end its character has not learned of. Saves hold it as it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Issued {
    /// The leaf that asked for it; `None` if the game ordered it.
    pub leaf: Option<usize>,
    pub command: Command,
    /// How the game says that it ended.
    pub result: Option<Status>,
}

impl Issued {
    pub fn is_walk(&self) -> bool {
        matches!(self.command, Command::Walk { .. })
    }

    /// Whether the game has it, and has not finished it.
    pub(crate) fn is_under_way(&self) -> bool {
        self.result.is_none() && self.command.id() != CommandId::UNSENT
    }

    /// What tells the game to stop it, if the game is at it.
    pub(crate) fn halt(&self) -> Option<Command> {
        let (id, who) = (self.command.id(), self.command.who());
        self.is_under_way().then_some(Command::Halt { id, who })
    }
}

/// Drops those of `commands` that are `unwanted`, and adds to `halts` what the game must be told.
#[inline]
pub(crate) fn halt(
    commands: &mut Vec<Issued>,
    halts: &mut Vec<Command>,
    mut is_unwanted: impl FnMut(&mut Issued) -> bool,
) {
    if !commands.is_empty() {
        halts.extend(
            commands
                .extract_if(.., |issued| is_unwanted(issued))
                .filter_map(|issued| issued.halt()),
        );
    }
}
