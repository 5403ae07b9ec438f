//! Game time as state keeps it.

use std::f64::consts::LN_2;
use std::ops::Add;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::OutOfRange;

/// A moment of game time, in whole nanoseconds since the game began.
///
/// Calls take the present as a [`Duration`] since that beginning; state keeps it in this smaller
/// form. Arithmetic saturates, after about 584 years.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
#[doc(hidden)]
pub struct GameTime(u64);

impl GameTime {
    /// When the game began.
    pub const START: Self = Self(0);

    /// The moment this many nanoseconds into the game.
    #[inline]
    pub const fn from_nanos(nanos: u64) -> Self {
        Self(nanos)
    }

    /// Nanoseconds since the game began.
    #[inline]
    pub const fn as_nanos(self) -> u64 {
        self.0
    }

    /// The time from `earlier` to this moment, or zero if `earlier` is later.
    #[inline]
    pub const fn since(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(earlier.0))
    }
}

impl From<Duration> for GameTime {
    #[inline]
    fn from(elapsed: Duration) -> Self {
        Self(
            elapsed
                .as_secs()
                .saturating_mul(1_000_000_000)
                .saturating_add(elapsed.subsec_nanos() as u64),
        )
    }
}

impl From<GameTime> for Duration {
    #[inline]
    fn from(moment: GameTime) -> Self {
        Self::from_nanos(moment.0)
    }
}

impl Add<Duration> for GameTime {
    type Output = Self;

    #[inline]
    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(Self::from(span).0))
    }
}

/// The time in which something fades by half. It may be endless.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct HalfLife {
    /// Half-lives in a nanosecond.
    rate: f64,
}

impl HalfLife {
    /// Nothing ever fades.
    pub const ENDLESS: Self = Self { rate: 0.0 };

    /// The half-life that a spec gives in seconds, from a thousandth to a billion.
    pub fn from_seconds(value: f64) -> Result<Self, OutOfRange> {
        OutOfRange::check(value, 0.001..=1e9).map(|value| Self { rate: 1e-9 / value })
    }

    /// This half-life, so many times longer.
    pub(crate) fn times(self, factor: f32) -> Self {
        Self {
            rate: self.rate / f64::from(factor),
        }
    }

    /// The share that is left at `now` of what there was at `since`.
    #[inline]
    pub fn left(self, since: GameTime, now: GameTime) -> f32 {
        // A span that fits a signed number, which 292 years do, converts faster.
        let half_lives = now.0.saturating_sub(since.0).min(i64::MAX as u64) as f64 * self.rate;
        if half_lives > 0.25 {
            return libm::exp2f(-half_lives as f32);
        }
        // Most spans are short, and then the series of e⁻ˣ is as exact and faster.
        let x = half_lives * LN_2;
        let square = x * x;
        let tail = (1.0 / 24.0 - x * (1.0 / 120.0)) + square * (1.0 / 720.0);
        ((1.0 - x) + square * (0.5 - x * (1.0 / 6.0)) + square * square * tail) as f32
    }
}

/// The length of time that a spec gives in seconds, from 0 to a billion (about 31 years).
#[doc(hidden)]
pub fn seconds(value: f64) -> Result<Duration, OutOfRange> {
    // `abs` turns −0 into 0.
    OutOfRange::check(value, 0.0..=1e9).map(|value| Duration::from_secs_f64(value.abs()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimal_seconds_are_exact_and_bad_ones_refused() {
        assert_eq!(seconds(0.1).unwrap() * 30, Duration::from_secs(3));
        assert!(
            [f64::NAN, -1.0, f64::INFINITY]
                .iter()
                .all(|&bad| seconds(bad).is_err())
        );
    }

    #[test]
    fn what_is_left_agrees_with_libm_to_rounding_and_never_grows() {
        let half_life = HalfLife::from_seconds(100.0).unwrap();
        let left = |millis| half_life.left(GameTime::START, Duration::from_millis(millis).into());
        assert_eq!((left(0), left(100_000)), (1.0, 0.5));
        for millis in 1..100_000 {
            let error = f64::from(left(millis)) - libm::exp2(millis as f64 / -1e5);
            assert!(error.abs() < f64::from(f32::EPSILON) / 2.0, "{millis}");
            assert!(left(millis) < left(millis - 1), "{millis}");
        }
    }

    #[test]
    fn time_saturates_at_both_ends() {
        let end = GameTime::from(Duration::MAX);
        assert_eq!(end + Duration::MAX, end);
        assert_eq!(GameTime::START.since(end), Duration::ZERO);
    }
}
