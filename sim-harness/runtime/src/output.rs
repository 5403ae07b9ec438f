//! What a step gives the game.

use std::sync::Arc;

use affect_core::{ActorId, Emotion, Intensity, Name, Place};

use crate::command::Command;

/// All that has come about since the last step. Lend the same one to every step, so that nothing is allocated.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Output {
    /// What the game must do. Halts come first.
    pub commands: Vec<Command>,
    /// What the game may want to show.
    pub cues: Vec<Cue>,
}

/// Something to show, which needs no answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cue {
    /// A character is in another mood than after the last step.
    #[non_exhaustive]
    Turned {
        /// The character.
        who: ActorId,
        /// Its mood then.
        from: Name,
        /// Its mood now.
        to: Name,
    },
    /// An emotion has crossed a level that is watched.
    #[non_exhaustive]
    Crossed {
        /// The character.
        who: ActorId,
        /// The emotion.
        emotion: Emotion,
        /// The level that is watched.
        level: Intensity,
        /// Whether it has reached that level, or fallen below it.
        is_rising: bool,
    },
    /// A character has become fully aware of someone. It is cued again only after that has half faded.
    #[non_exhaustive]
    Noticed {
        /// The character.
        who: ActorId,
        /// Whom or what it noticed.
        other: ActorId,
    },
    /// A character sees that a thing is not where it was.
    #[non_exhaustive]
    Missed {
        /// The character.
        who: ActorId,
        /// The thing, which may have been despawned.
        thing: ActorId,
    },
    /// An event took place, be it the game's own or a scenario's.
    #[non_exhaustive]
    Happened {
        /// Its kind.
        event: Name,
        /// Who did it.
        source: Option<ActorId>,
        /// Whom it befell.
        target: Option<ActorId>,
    },
    /// Someone says something aloud.
    Said {
        /// The speaker.
        who: ActorId,
        /// The words.
        text: Arc<str>,
    },
    /// A scenario has spawned someone or something, under an id of its own from 2⁵¹ on.
    Spawned {
        /// The newcomer.
        who: ActorId,
        /// What the scenario declares it as.
        kind: Name,
        /// Where it is.
        place: Place,
    },
    /// A scenario has removed one whom it had spawned. It despawns them itself.
    Despawned {
        /// Who is gone.
        who: ActorId,
    },
    /// A scenario has put someone elsewhere.
    Placed {
        /// Who was moved.
        who: ActorId,
        /// Where they are now.
        to: Place,
    },
    /// A scenario has taken someone out of the scene. They can be asked about until they are despawned.
    Left {
        /// Who has left.
        who: ActorId,
    },
    /// A character has done what it was ordered to, or has failed at that. One that gets another order first gives no cue.
    Obeyed {
        /// The character.
        who: ActorId,
        /// Whether the action had its outcome.
        has_succeeded: bool,
    },
    /// A scenario has blocked or opened a zone.
    Gate {
        /// The zone.
        zone: Name,
        /// Whether it is blocked now.
        is_solid: bool,
    },
}
