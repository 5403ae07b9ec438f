//! Emotions with their reasons, and the observer that is told of them.

use affect_core::{ActorId, Emotion, Intensity, Tag, Valence};

use crate::{Event, EventId, Stimulus};

/// An emotion that an event raised, and why.
///
/// Its intensity is |`value`| × `weight`, capped at 1, times `scale`, `habituation` and `bias`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appraised {
    /// What was felt.
    pub emotion: Emotion,
    /// How strongly.
    pub intensity: Intensity,
    /// The event that raised it, or that opened the expectation. A character's own plans have none.
    pub event: Option<EventId>,
    /// How that came to its notice.
    pub via: Via,
    /// What in the event raised it.
    pub cause: Cause,
    /// Whom it is about: the doer of a deed, or the one whom an outcome befell.
    pub about: Option<ActorId>,
    /// How the profile rates the cause. For a compound, the norm of the praise or blame.
    pub value: f32,
    /// How much the one whom it is about counts: 1 for oneself. For a hope or a fear, times the likelihood. For a compound, the norm of the joy or distress.
    pub weight: f32,
    /// The factor from the event's strength and distance, and from how far it is believed and remembered.
    pub scale: f32,
    /// What is left of it after like events.
    pub habituation: f32,
    /// The factor from mood and personality.
    pub bias: f32,
}

/// How something came to a character's notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Via {
    /// It perceived it, or looks forward to it.
    Senses,
    /// This actor told of it.
    Hearsay(ActorId),
    /// A place brought it back.
    Recall,
    /// It learned who had done it.
    Blame,
    /// What it expected did not come in time.
    Timeout,
    /// It caught it from this actor.
    Contagion(ActorId),
}

/// An emotion before anything but the character's values is counted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    pub(crate) emotion: Emotion,
    pub(crate) cause: Cause,
    pub(crate) about: Option<ActorId>,
    pub(crate) value: f32,
    pub(crate) weight: f32,
}

impl Verdict {
    #[inline]
    pub(crate) fn intensity(&self) -> Intensity {
        Intensity::clamped(self.value.abs() * self.weight)
    }
}

#[inline]
pub(crate) fn by_sign(value: f32, if_positive: Emotion, if_negative: Emotion) -> Emotion {
    if value > 0.0 {
        if_positive
    } else {
        if_negative
    }
}

/// The emotion that praise or blame makes together with joy or distress.
#[inline]
pub(crate) fn compound_of(attribution: Emotion, well_being: Emotion) -> Option<Emotion> {
    match (attribution, well_being) {
        (Emotion::PRIDE, Emotion::JOY) => Some(Emotion::GRATIFICATION),
        (Emotion::SHAME, Emotion::DISTRESS) => Some(Emotion::REMORSE),
        (Emotion::ADMIRATION, Emotion::JOY) => Some(Emotion::GRATITUDE),
        (Emotion::REPROACH, Emotion::DISTRESS) => Some(Emotion::ANGER),
        _ => None,
    }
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
    /// An outcome that its doer is held to account for, by its desirability. For a wrong, the weight is how much the victim
    /// counts, times the share that coping potential gives to anger or to fear.
    Agency(Tag),
    /// Something present, by its appeal.
    Object(Tag),
    /// A leaf of the goal tree, by its weight; below 0 if it failed.
    #[non_exhaustive]
    Goal {
        /// The leaf.
        concern: Tag,
        /// The outcome that met or thwarted it.
        consequence: Tag,
    },
    /// A leaf of the standards tree, by its weight; below 0 if it was broken.
    Standard(Tag),
    /// A leaf of the preference tree, by its weight; below 0 if it was offended.
    Preference(Tag),
    /// Goals and standards that were touched about equally, by the stronger of the two. This names a standard.
    Concerns(Tag),
    /// An expected outcome, by its desirability.
    Prospect(Tag),
    /// A rule, by the intensity that it gives.
    Rule(Tag),
    /// A rule that soothes, by the share that it takes away. The weight is how much there was to soothe.
    #[non_exhaustive]
    Soothing {
        /// The rule.
        rule: Tag,
        /// What it soothes.
        emotion: Emotion,
    },
    /// Another's emotion, by the share of it that is caught. The weight is the step that it takes towards that.
    Contagion,
}

impl Cause {
    /// Whether it is a judgement of the doer.
    pub(crate) fn needs_a_doer(self) -> bool {
        matches!(
            self,
            Self::Action(_)
                | Self::Agency(_)
                | Self::Harm(_)
                | Self::Compound(_)
                | Self::Standard(_)
                | Self::Concerns(_)
        )
    }
}

/// Is told what a character feels and why. `()` listens to nothing and costs nothing.
pub trait Observer {
    /// An event came to the character's notice, by its senses or by hearsay. What it feels about that follows.
    fn noticed(&mut self, _event: &Event) {}

    /// An emotion was raised.
    fn felt(&mut self, _emotion: &Appraised) {}

    /// What `other` did changed the character's relation with them.
    fn relation_changed(&mut self, _other: ActorId, _from: Valence, _to: Valence) {}

    /// It has found out that `liar` lied to it. What it feels about that follows.
    fn found_out(&mut self, _liar: ActorId) {}

    /// A stressor set off the instinctive reaction, which the game should show at once.
    fn startled(&mut self, _stimulus: Stimulus) {}
}

impl Observer for () {}

impl Observer for Vec<Appraised> {
    fn felt(&mut self, emotion: &Appraised) {
        self.push(*emotion);
    }
}
