//! Episodic memory: what one memory holds, how it fades, and how it is asked for.

mod backstory;
mod query;
mod settings;
mod store;
mod strongest;

use std::time::Duration;

use affect_core::{Emotion, GameTime, Intensity, Valence};
use serde::{Deserialize, Serialize};

pub(crate) use backstory::Backstory;
pub use backstory::BackstorySpec;
pub use query::Query;
pub(crate) use settings::Remembering;
pub use settings::{EcphorySpec, MemorySpec};
pub(crate) use store::Memories;
pub(crate) use strongest::Strongest;

use crate::Event;

/// One remembered event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub(crate) is_pinned: bool,
    pub(crate) importance: Intensity,
    /// The time in which its retention falls to 1/e (S), counted from `learned`.
    pub(crate) lasts: GameTime,
    pub(crate) learned: GameTime,
    pub(crate) event: Event,
    pub(crate) at: GameTime,
    pub(crate) emotions: Strongest,
    pub(crate) valence: Valence,
    pub(crate) credence: Intensity,
    /// What reliving it in safety has left of its force.
    pub(crate) vividness: Intensity,
    pub(crate) recalled: GameTime,
}

impl Memory {
    /// What happened, with who did it and where, as far as that is known.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// When it happened.
    pub fn at(&self) -> Duration {
        self.at.into()
    }

    /// How much it mattered.
    pub fn importance(&self) -> Intensity {
        self.importance
    }

    /// The strongest emotions of the moment, strongest first.
    pub fn emotions(&self) -> &[(Emotion, Intensity)] {
        self.emotions.as_slice()
    }

    /// How far it is believed: 1 for what was perceived, less for hearsay.
    pub fn credence(&self) -> Intensity {
        self.credence
    }

    /// Whether it is safe from being forgotten.
    pub fn is_pinned(&self) -> bool {
        self.is_pinned
    }

    /// How much of it is left at `now`: e^(−age/S), or 1 while it is pinned.
    pub fn retention(&self, now: Duration) -> Intensity {
        self.retention_at(now.into())
    }

    /// Importance times retention. The weakest memory is the first to make room.
    pub fn strength(&self, now: Duration) -> Intensity {
        self.strength_at(now.into())
    }

    /// How pleasant its place seems at `now`; below 0 it is dreaded.
    pub fn charge(&self, now: Duration) -> Valence {
        Valence::clamped(self.valence.get() * self.vividness.get() * self.retention(now).get())
    }

    /// Its age over S.
    #[inline]
    fn wear(&self, now: GameTime) -> f32 {
        let age = now.as_nanos().saturating_sub(self.learned.as_nanos());
        age as f32 / self.lasts.as_nanos().max(1) as f32
    }

    fn retention_at(&self, now: GameTime) -> Intensity {
        match self.is_pinned {
            true => Intensity::FULL,
            false => Intensity::clamped(libm::expf(-self.wear(now))),
        }
    }

    fn strength_at(&self, now: GameTime) -> Intensity {
        Intensity::clamped(self.importance.get() * self.retention_at(now).get())
    }
}
