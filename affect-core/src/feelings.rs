//! One character's emotional state, and its saved form.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::mood::MoodState;
use crate::signal::{Signal, Signals};
use crate::tangent::Tangent;
use crate::{Emotion, Format, GameTime, Intensity, Tag};

/// One character's signals and mood. A [`Temperament`](crate::Temperament) makes, changes and reads it.
///
/// Nothing in it needs a tick: it holds what happened and when, and decay is worked out on reading.
/// It goes through any serde format, and fits any temperament, edited ones included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Feelings {
    pub(crate) signals: Signals,
    pub(crate) held: SmallVec<[(Emotion, Intensity); 2]>,
    pub(crate) mood: MoodState,
}

impl Feelings {
    /// Gives `emotion` a steady base level, which signals add to, until it is held at another.
    /// This suits needs such as hunger, which the game itself keeps count of.
    pub fn hold(&mut self, emotion: Emotion, level: Intensity) {
        match self.held.iter_mut().find(|(known, _)| *known == emotion) {
            Some((_, held)) => *held = level,
            None => self.held.push((emotion, level)),
        }
    }

    /// Ends every signal and base level of the emotions that `keep` turns down.
    pub fn retain(&mut self, mut keep: impl FnMut(Emotion) -> bool) {
        self.signals.0.retain(|signal| keep(signal.emotion));
        self.held.retain(|(emotion, _)| keep(*emotion));
    }

    #[inline]
    pub(crate) fn sum(&self, emotion: Emotion, now: GameTime) -> f32 {
        let held = self
            .held
            .iter()
            .find(|(known, _)| *known == emotion)
            .map_or(0.0, |(_, level)| level.get());
        held + self.signals.sum(emotion, now)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: Format<1>,
    signals: Vec<Signal>,
    held: SmallVec<[(Emotion, Intensity); 2]>,
    /// In tangent space.
    mood: [f32; 3],
    pushed_at: GameTime,
    tag: Tag,
}

impl From<Feelings> for Saved {
    fn from(
        Feelings {
            signals,
            held,
            mood,
        }: Feelings,
    ) -> Self {
        Self {
            format: Format,
            signals: signals.0,
            held,
            mood: mood.point.raw(),
            pushed_at: mood.at,
            tag: mood.tag,
        }
    }
}

impl TryFrom<Saved> for Feelings {
    type Error = &'static str;

    fn try_from(saved: Saved) -> Result<Self, Self::Error> {
        if !saved.signals.iter().all(Signal::is_sound) {
            return Err("a saved emotion signal is damaged");
        }
        let point =
            Tangent::from_raw(saved.mood).ok_or("the saved mood is outside the mood space")?;
        Ok(Self {
            signals: Signals(saved.signals),
            held: saved.held,
            mood: MoodState {
                point,
                at: saved.pushed_at,
                tag: saved.tag,
            },
        })
    }
}
