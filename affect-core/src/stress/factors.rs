//! The three factors of stress, and the rules that make one level of them.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::Combining;
use crate::Intensity;

/// What integrated stress is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StressFactors {
    /// Recent setbacks, together with the stressor pool (ES).
    pub events: Intensity,
    /// Time pressure (TP).
    pub time: Intensity,
    /// Effective fatigue (EF).
    pub fatigue: Intensity,
}

/// The pressure of a task that takes `ideal` to do well when `available` is left (equation 1.2).
///
/// ```
/// # use std::time::Duration;
/// let pressure = affect_core::time_pressure(Duration::from_secs(30), Duration::from_secs(20));
/// assert_eq!(pressure.get(), 0.6);
/// ```
pub fn time_pressure(ideal: Duration, available: Duration) -> Intensity {
    Intensity::clamped(ideal.div_duration_f64(ideal.saturating_add(available)) as f32)
}

impl Combining {
    /// Integrated stress (iSTRESS) by this rule. No factor lowers it by rising.
    pub fn combine(self, factors: StressFactors) -> Intensity {
        let StressFactors {
            events,
            time,
            fatigue,
        } = factors;
        let mut sorted = [events.get(), time.get(), on_common_scale(fatigue.get())];
        sorted.sort_unstable_by(f32::total_cmp);
        let [low, middle, high] = sorted;
        Intensity::clamped(match self {
            Self::Compound => {
                high + (1.0 - high) * (middle * middle * middle + low * low * low) / 3.0
            }
            Self::Strongest => high,
            Self::Mean => (low + middle + high) / 3.0,
        })
    }
}

/// In the paper's Figure 6, medium-high fatigue does what only a high level of the others does.
fn on_common_scale(fatigue: f32) -> f32 {
    match fatigue {
        ..=0.5 => fatigue,
        ..=0.6 => 0.5 + (fatigue - 0.5) * 2.25,
        ..=0.85 => 0.725 + (fatigue - 0.6) * 0.5,
        _ => fatigue,
    }
}

#[derive(Clone)]
pub(super) struct CustomRule(pub(super) Arc<dyn Fn(StressFactors) -> Intensity + Send + Sync>);

impl fmt::Debug for CustomRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CustomRule")
    }
}
