//! When an `expect` line is looked at, and how it comes out, in any world.

use std::time::Duration;

use affect_core::{KeyPath, Problems, seconds};
use serde::{Deserialize, Serialize};

use crate::keys::exactly_one;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// Not decided yet; when a run is cut short, skipped.
    #[default]
    Open,
    Met(Duration),
    Unmet(Duration),
}

/// An expectation apart from its condition.
#[derive(Clone, Copy, Debug)]
pub struct Watch {
    pub(crate) mode: Mode,
    pub(crate) from: Duration,
    pub(crate) by: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Sometime,
    Always,
    Never,
    Finally,
}

impl Watch {
    /// From `sometime`, `always`, `never` and `finally`, and `from` and `by`. With it come the condition and its path.
    pub fn compile<'a, Condition>(
        [sometime, always, never, finally]: [&'a Option<Condition>; 4],
        [from, by]: [Option<f64>; 2],
        path: &KeyPath,
        problems: &mut Problems,
    ) -> (Self, Option<&'a Condition>, KeyPath) {
        let modes = [
            ("sometime", Mode::Sometime, sometime),
            ("always", Mode::Always, always),
            ("never", Mode::Never, never),
            ("finally", Mode::Finally, finally),
        ];
        exactly_one(
            &modes.map(|(key, _, condition)| (key, condition.is_some())),
            "an expectation",
            path,
            problems,
        );
        let (key, mode, condition) = modes
            .into_iter()
            .find(|(.., condition)| condition.is_some())
            .unwrap_or(modes[0]);
        let mut time =
            |written: Option<f64>, key| problems.check(&path.key(key), seconds(written?));
        let (from, by) = (time(from, "from").unwrap_or_default(), time(by, "by"));
        if by.is_some_and(|by| by < from) {
            problems.add(&path.key("by"), "`by` is before `from`");
        }
        (Self { mode, from, by }, condition.as_ref(), path.key(key))
    }

    /// The verdict after the `tick` that began at `now`. `anyone` says whether one of those asked gives an answer.
    pub fn verdict(
        self,
        now: Duration,
        tick: Duration,
        is_last_tick: bool,
        anyone: impl Fn(bool) -> bool,
    ) -> Verdict {
        let next = now + tick;
        let is_due = is_last_tick || self.by.is_some_and(|by| next > by);
        let is_watching = next > self.from || self.mode == Mode::Finally;
        let anyone = |answer| is_watching && anyone(answer);
        match self.mode {
            Mode::Sometime if anyone(true) => Verdict::Met(now),
            Mode::Finally if is_due && anyone(true) => Verdict::Met(now),
            Mode::Always if anyone(false) => Verdict::Unmet(now),
            Mode::Never if anyone(true) => Verdict::Unmet(now),
            _ if !is_due => Verdict::Open,
            Mode::Sometime | Mode::Finally => Verdict::Unmet(now),
            Mode::Always | Mode::Never => Verdict::Met(now),
        }
    }
}
