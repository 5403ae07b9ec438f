//! One character's emotional state, and its saved form.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use smallvec::SmallVec;

use crate::mood::{Contribution, Individual, MoodState};
use crate::signal::{Signal, Signals};
use crate::stress::StressState;
use crate::tangent::Tangent;
use crate::{BigFive, Convention, Emotion, Format, GameTime, Grown, Intensity, Tag};

/// One character's signals and mood. A [`Temperament`](crate::Temperament) makes, changes and reads it.
///
/// Nothing in it needs a tick: it holds what happened and when, and decay is worked out on reading.
/// It goes through any serde format, and fits any temperament, edited ones included.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(into = "Saved")]
pub struct Feelings {
    pub(crate) signals: Signals,
    pub(crate) held: SmallVec<[Held; 2]>,
    pub(crate) mood: MoodState,
    pub(crate) stress: Option<Box<StressState>>,
}

impl Feelings {
    /// Gives `emotion` a steady base level, which signals add to, until it is held at another.
    /// This suits needs such as hunger, which the game itself keeps count of.
    pub fn hold(&mut self, emotion: Emotion, level: Intensity) {
        self.hold_for(None, emotion, level);
    }

    /// Like [`hold`](Self::hold), for one of several reasons whose levels add up.
    pub fn hold_for(&mut self, reason: impl Into<Option<Tag>>, emotion: Emotion, level: Intensity) {
        let reason = reason.into();
        match (
            self.held
                .iter()
                .position(|held| held.emotion == emotion && held.reason == reason),
            level > Intensity::ZERO,
        ) {
            (Some(position), true) => self.held[position].level = level,
            (Some(position), false) => drop(self.held.remove(position)),
            (None, true) => self.held.push(Held {
                emotion,
                level,
                reason,
            }),
            (None, false) => {}
        }
    }

    /// Ends every signal and base level of the emotions that `keep` turns down.
    pub fn retain(&mut self, mut keep: impl FnMut(Emotion) -> bool) {
        self.signals.list.retain(|signal| keep(signal.emotion));
        self.held.retain(|held| keep(held.emotion));
    }

    /// The personality that it has been [given](crate::Temperament::set_personality) in place of its temperament's.
    #[inline]
    pub fn personality(&self) -> Option<BigFive> {
        Some(self.mood.individual.as_ref()?.personality)
    }

    /// Those that have a signal or a base level.
    pub(crate) fn emotions(&self) -> impl Iterator<Item = Emotion> {
        self.signals
            .list
            .iter()
            .map(|signal| signal.emotion)
            .chain(self.held.iter().map(|held| held.emotion))
    }

    #[inline]
    pub(crate) fn sum(&self, emotion: Emotion, now: GameTime) -> f32 {
        let held = self.held.iter().filter(|held| held.emotion == emotion);
        held.fold(self.signals.sum(emotion, now), |sum, held| {
            sum + held.level.get()
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Held {
    emotion: Emotion,
    level: Intensity,
    reason: Option<Tag>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    #[serde(deserialize_with = "Format::<2>::number")]
    format: u32,
    signals: Vec<Signal>,
    held: SmallVec<[Held; 2]>,
    /// In tangent space.
    mood: [f32; 3],
    pushed_at: GameTime,
    tag: Tag,
    stress: Option<Box<StressState>>,
    #[serde(default, skip_serializing_if = "Added::is_empty")]
    added: Added,
}

/// What format 2 added.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Added {
    contributions: Vec<Contribution>,
    /// With its rest, in tangent space.
    personality: Option<(BigFive, [f32; 3])>,
}

impl Added {
    fn is_empty(&self) -> bool {
        self.contributions.is_empty() && self.personality.is_none()
    }
}

impl<'de> Deserialize<'de> for Feelings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(Grown::new(deserializer, &[7]))?
            .try_into()
            .map_err(D::Error::custom)
    }
}

impl From<Feelings> for Saved {
    fn from(
        Feelings {
            signals,
            held,
            mood,
            stress,
        }: Feelings,
    ) -> Self {
        let added = Added {
            contributions: mood.contributions,
            personality: mood
                .individual
                .map(|own| (own.personality, own.rest().raw())),
        };
        Self {
            format: if added.is_empty() { 1 } else { 2 },
            signals: signals.list,
            held,
            mood: mood.point.raw(),
            pushed_at: mood.at,
            tag: mood.tag,
            stress,
            added,
        }
    }
}

impl TryFrom<Saved> for Feelings {
    type Error = &'static str;

    fn try_from(saved: Saved) -> Result<Self, Self::Error> {
        if !saved.signals.iter().all(Signal::is_sound) {
            return Err("a saved emotion signal is damaged");
        }
        if saved
            .stress
            .as_ref()
            .is_some_and(|stress| !stress.is_sound())
        {
            return Err("the saved stress is damaged");
        }
        let point = Tangent::from_raw(saved.mood)
            .filter(|_| saved.added.contributions.iter().all(Contribution::is_sound))
            .ok_or("the saved mood is outside the mood space")?;
        let individual = saved.added.personality.map(|(personality, rest)| {
            let rest = Tangent::from_raw(rest)
                .filter(|_| personality.resting_mood(Convention::default()).is_ok());
            rest.map(|rest| Box::new(Individual::new(personality, rest)))
                .ok_or("the saved personality is damaged")
        });
        Ok(Self {
            signals: Signals::new(saved.signals),
            held: saved.held,
            stress: saved.stress,
            mood: MoodState {
                point,
                contributions: saved.added.contributions,
                individual: individual.transpose()?,
                at: saved.pushed_at,
                tag: saved.tag,
            },
        })
    }
}
