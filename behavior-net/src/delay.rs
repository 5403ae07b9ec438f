//! How long effects take: as written, and as a character has found.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Longer delays count as this many seconds, the most that a spec can give.
const LONGEST: f64 = 1e9;

/// The interval in which an effect should come true, counted from the start of its behavior.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delay {
    /// In seconds, like `reach`.
    pub(crate) middle: f64,
    /// Half the interval's width. A learned one may reach below zero.
    pub(crate) reach: f64,
}

impl Delay {
    pub(crate) fn between(earliest: Duration, latest: Duration) -> Self {
        let (earliest, latest) = (earliest.as_secs_f64(), latest.as_secs_f64());
        Self {
            middle: (earliest + latest) / 2.0,
            reach: (latest - earliest) / 2.0,
        }
    }

    /// The start of the interval (I_l).
    pub fn earliest(self) -> Duration {
        self.at(-1.0)
    }

    /// The end of the interval (I_u).
    pub fn latest(self) -> Duration {
        self.at(1.0)
    }

    /// The point at `position`, from −1 at the start to 1 at the end.
    pub(crate) fn at(self, position: f64) -> Duration {
        Duration::from_secs_f64((self.middle + position * self.reach).max(0.0))
    }
}

/// The delays that a character has seen for one effect, summed up by Welford's method.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Samples {
    pub(crate) effect: u32,
    count: u32,
    mean: f64,
    variance: f64,
}

impl Samples {
    pub(crate) fn none(effect: u32) -> Self {
        Self {
            effect,
            count: 0,
            mean: 0.0,
            variance: 0.0,
        }
    }

    pub(crate) fn add(&mut self, delay: Duration) {
        self.count = self.count.saturating_add(1);
        let (seconds, count) = (delay.as_secs_f64().min(LONGEST), f64::from(self.count));
        let surprise = seconds - self.mean;
        self.mean += surprise / count;
        self.variance += (surprise * (seconds - self.mean) - self.variance) / count;
    }

    /// The interval that holds the next delay 95 times in 100. One sample gives none.
    pub(crate) fn interval(&self) -> Option<Delay> {
        let count = f64::from(self.count);
        (self.count >= 2).then(|| Delay {
            middle: self.mean,
            reach: student(self.count - 1) * (self.variance * (count + 1.0) / (count - 1.0)).sqrt(),
        })
    }

    pub(crate) fn is_sound(&self) -> bool {
        (0.0..=LONGEST).contains(&self.mean) && (0.0..=LONGEST * LONGEST).contains(&self.variance)
    }
}

/// The 97.5th percentile of Student's t, for at least one degree of freedom.
fn student(freedom: u32) -> f64 {
    const FIRST: [f64; 4] = [12.7062, 4.3027, 3.1824, 2.7764];
    /// The Cornish–Fisher series in 1 / freedom, highest power first.
    const SERIES: [f64; 5] = [1.5895, 2.5558, 2.8225, 2.3723, 1.959_964];
    FIRST.get(freedom as usize - 1).copied().unwrap_or_else(|| {
        let step = 1.0 / f64::from(freedom);
        SERIES.iter().fold(0.0, |sum, term| sum * step + term)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_match_the_printed_table() {
        for (freedom, printed) in [(5, 2.571), (10, 2.228), (14, 2.145), (120, 1.980)] {
            assert!((student(freedom) - printed).abs() < 1e-3);
        }
    }
}
