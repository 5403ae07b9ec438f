//! Fatigue: Silverman's equation 1.3 in continuous time, with a share for each reservoir.

use serde::{Deserialize, Serialize};

use super::{Recovery, ReservoirSpec};
use crate::{GameTime, KeyPath, Name, Problems, Table, Tag};

pub(super) const HEAVIEST: f32 = 1e9;

#[derive(Clone, Debug)]
pub(super) struct Reservoir {
    pub(super) name: Name,
    tolerance: f64,
    threshold: f32,
    /// Fatigue per period under an endless load (w / I).
    fastest: f64,
    period: f64,
    recovers: Recovery,
    /// The share that a period of recovery leaves.
    kept: f64,
}

/// One reservoir of one character, as of `at`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Drain {
    pub(super) reservoir: Tag,
    pub(super) load: f32,
    pub(super) spent: f64,
    pub(super) at: GameTime,
}

impl Drain {
    pub(super) fn is_sound(&self) -> bool {
        (0.0..=HEAVIEST).contains(&self.load) && (0.0..=1.0).contains(&self.spent)
    }
}

impl Reservoir {
    pub(super) fn compile_all(
        specs: &Table<ReservoirSpec>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Vec<Self> {
        let specs = specs.checked(path, problems);
        let compile = |(name, spec, path): &(&Name, &ReservoirSpec, KeyPath)| {
            let mut number =
                |key: &str, value: f32, range| problems.within(&path.key(key), value, range);
            let tolerance = number("tolerance", spec.tolerance.unwrap_or(1.0), 0.001..=HEAVIEST);
            let threshold = number("threshold", spec.threshold, 0.0..=HEAVIEST);
            let weight = number("weight", spec.weight.unwrap_or(1.0), 0.0..=100.0);
            let recovery = number("recovery", spec.recovery.unwrap_or(0.1), 0.0..=1.0);

            Self {
                name: (*name).clone(),
                tolerance: tolerance.into(),
                threshold,
                fastest: f64::from(weight) / specs.len() as f64,
                period: problems.within(
                    &path.key("period"),
                    spec.period.unwrap_or(60.0),
                    0.001..=1e9,
                ),
                recovers: spec.recovers,
                kept: 1.0 - f64::from(recovery),
            }
        };
        specs.iter().map(compile).collect()
    }

    /// What it adds to fatigue at `now`, from 0 to 1.
    pub(super) fn spent(&self, drain: &Drain, is_resting: bool, now: GameTime) -> f64 {
        let periods = now.since(drain.at).as_secs_f64() / self.period;
        let is_loaded = drain.load > self.threshold;
        let is_recovering = match self.recovers {
            Recovery::Unloaded => !is_loaded,
            Recovery::Resting => is_resting,
            Recovery::Refilled => false,
        };
        if is_recovering {
            drain.spent * libm::pow(self.kept, periods)
        } else if is_loaded {
            let load = f64::from(drain.load);
            (drain.spent + periods * self.fastest * load / (load + self.tolerance)).min(1.0)
        } else {
            drain.spent
        }
    }
}
