//! Game time in ticks, and whose turn it is in each.

use std::ops::Range;
use std::time::Duration;

use affect_core::Calendar;

use crate::ids::{EntityId, Id};

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub tick: Duration,
    /// Each character takes its turn in one of so many ticks.
    pub stagger: u32,
    /// How many ticks have been played.
    pub ticks: u64,
    /// When the latest began.
    pub now: Duration,
    pub calendar: Option<Calendar>,
}

impl Clock {
    /// When the next tick begins.
    pub fn next(&self) -> Duration {
        match self.ticks {
            0 => Duration::ZERO,
            _ => self.now.saturating_add(self.tick),
        }
    }

    /// The time from one turn of a character to its next.
    #[inline]
    pub fn turn(&self) -> Duration {
        self.tick * self.stagger
    }

    /// Those of `slots` whose turn it is in the tick that is being played.
    #[inline]
    pub(crate) fn due(&self, slots: Range<usize>) -> impl Iterator<Item = EntityId> + use<> {
        let stagger = self.stagger as usize;
        let phase = (self.ticks % u64::from(self.stagger)) as usize;
        let first = slots.start + (phase + stagger - slots.start % stagger) % stagger;
        (first..slots.end).step_by(stagger).map(EntityId::at)
    }
}
