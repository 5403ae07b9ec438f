//! Time in a battle, which passes in whole steps.

use std::ops::{Add, AddAssign, RangeInclusive, Sub};
use std::time::Duration;

use affect_core::{KeyPath, Problems};
use serde::{Deserialize, Serialize};

/// A length of time, or the time since the start, in tenths of a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Steps(pub(crate) u64);

impl Steps {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const SECOND: Self = Self(10);

    /// A time as written, in seconds, which may be 0.
    pub(crate) fn moment(seconds: f64, path: &KeyPath, problems: &mut Problems) -> Self {
        Self::within(seconds, 0.0..=1e6, path, problems)
    }

    /// A time as written that must pass, so that nothing recurs for ever in one instant.
    pub(crate) fn period(seconds: f64, path: &KeyPath, problems: &mut Problems) -> Self {
        Self::within(seconds, 0.1..=1e6, path, problems)
    }

    pub(crate) fn within(
        seconds: f64,
        range: RangeInclusive<f64>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let steps = problems.within(path, seconds, range) * 10.0;
        if (steps - steps.round()).abs() > 1e-6 {
            problems.add(
                path,
                format_args!("a battle counts tenths of a second, so {seconds} must be rounded"),
            );
        }
        Self(steps.round() as u64)
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / 10.0
    }

    pub(crate) fn times(self, count: u64) -> Self {
        Self(self.0.saturating_mul(count))
    }

    /// To the nearest step, and at least one.
    pub(crate) fn scaled(self, factor: f32) -> Self {
        Self(((self.0 as f64 * f64::from(factor) + 0.5) as u64).max(1))
    }
}

impl From<Steps> for Duration {
    fn from(steps: Steps) -> Self {
        Self::from_millis(steps.0.saturating_mul(100))
    }
}

impl Add for Steps {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Steps {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// Never below zero.
impl Sub for Steps {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// To the step before.
impl From<Duration> for Steps {
    fn from(time: Duration) -> Self {
        Self(u64::try_from(time.as_millis() / 100).unwrap_or(u64::MAX))
    }
}
