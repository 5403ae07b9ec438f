//! Emotions with their reasons, and the observer that is told of them.

use affect_core::{ActorId, Emotion, Intensity, Tag};

use crate::EventId;

/// An emotion that an event raised, and why.
///
/// Its intensity is |`value`| × `weight`, capped at 1, times `scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appraised {
    /// What was felt.
    pub emotion: Emotion,
    /// How strongly.
    pub intensity: Intensity,
    /// The event that raised it.
    pub event: EventId,
    /// What in the event raised it.
    pub cause: Cause,
    /// Whom it is about: the doer of a deed, or the one whom an outcome befell.
    pub about: Option<ActorId>,
    /// How the profile rates the cause. For a compound, the norm of the praise or blame.
    pub value: f32,
    /// How much the one whom it is about counts: 1 for oneself. For a compound, the norm of the joy or distress.
    pub weight: f32,
    /// The factor from the event's strength and distance.
    pub scale: f32,
}

/// The part of an event that raised an emotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A deed, by its praiseworthiness.
    Action(Tag),
    /// A deed, by the worst outcome that it had for oneself, which this names.
    Harm(Tag),
    /// An outcome, by its desirability.
    Consequence(Tag),
    /// An outcome for oneself, which this names, together with the praise or blame for the deed.
    Compound(Tag),
    /// Something present, by its appeal.
    Object(Tag),
}

/// Is told what a character feels and why. `()` listens to nothing and costs nothing.
pub trait Observer {
    /// An emotion was raised.
    fn felt(&mut self, _emotion: &Appraised) {}
}

impl Observer for () {}

impl Observer for Vec<Appraised> {
    fn felt(&mut self, emotion: &Appraised) {
        self.push(*emotion);
    }
}
