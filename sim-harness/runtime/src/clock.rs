//! Game time in ticks, and whose turn it is in each.

use std::time::Duration;

use affect_core::Calendar;

use crate::chunk::{CHUNK, Slots};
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
    /// Whether the latest has yet to end, and so to be counted.
    pub(crate) is_in_tick: bool,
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

    /// The tick that began at `now`.
    pub(crate) fn latest(&self) -> u64 {
        self.ticks.saturating_sub((!self.is_in_tick).into())
    }

    /// The time since `tick` began.
    pub(crate) fn since(&self, tick: u64) -> Duration {
        self.span(self.ticks.saturating_sub(tick))
    }

    /// When a `tick` that is still to come begins.
    pub(crate) fn time_of(&self, tick: u64) -> Duration {
        self.now
            .saturating_add(self.span(tick.saturating_sub(self.latest())))
    }

    /// How long so many `ticks` take.
    pub(crate) fn span(&self, ticks: u64) -> Duration {
        self.tick * u32::try_from(ticks).unwrap_or(u32::MAX)
    }

    /// The first tick that begins at `time` or later, from the one that is being played.
    pub(crate) fn tick_at(&self, time: Duration) -> u64 {
        let ahead = time
            .saturating_sub(self.now)
            .as_nanos()
            .div_ceil(self.tick.as_nanos().max(1));
        self.ticks.saturating_add(ahead.min(u32::MAX.into()) as u64)
    }

    /// The first tick in which `who` would take a turn at full detail, from this one on.
    #[inline]
    pub(crate) fn own_tick(&self, who: EntityId, from: u64) -> u64 {
        let stagger = u64::from(self.stagger);
        from + (who.position() as u64 + stagger - from % stagger) % stagger
    }

    /// Those of the chunk at `position` whose turn it is at full detail, in the tick that is being played.
    #[inline]
    pub(crate) fn due(&self, position: usize) -> Slots {
        let (stagger, start) = (self.stagger as usize, position * CHUNK);
        let phase = (self.ticks % u64::from(self.stagger)) as usize;
        Slots::every(stagger, (phase + stagger - start % stagger) % stagger)
    }
}
