//! Risk, time and planning effort, and how they roll up from leaves (Johansson 2012, §4.2.4).

/// What running a node is expected to cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub(crate) risk: f32,
    pub(crate) time: [f32; 2],
    pub(crate) plan: f32,
}

impl Estimate {
    /// Nested repeats multiply; this keeps their totals, and every weight made from them, finite.
    const CEILING: f32 = 1e18;

    pub(crate) const ACTION: Self = Self {
        risk: 0.0,
        time: [0.0; 2],
        plan: 1.0,
    };

    /// The chance that something bad happens, from 0 to 1.
    pub fn risk(self) -> f32 {
        self.risk
    }

    /// The least and the most seconds that it takes.
    pub fn time(self) -> [f32; 2] {
        self.time
    }

    /// The planning effort; a plain action needs 1.
    pub fn plan(self) -> f32 {
        self.plan
    }

    pub(crate) fn pause(seconds: f32) -> Self {
        Self {
            time: [seconds; 2],
            ..Self::default()
        }
    }

    /// All of `parts`, one after another.
    pub(crate) fn in_turn(parts: &[Self]) -> Self {
        Self::all(parts, |a, b| a + b)
    }

    /// All of `parts`, side by side.
    pub(crate) fn at_once(parts: &[Self]) -> Self {
        Self::all(parts, f32::max)
    }

    /// One of `parts`, with no telling which.
    pub(crate) fn one_of(parts: &[Self]) -> Self {
        let mean = |of: fn(Self) -> f32| {
            parts.iter().copied().map(of).sum::<f32>() / parts.len().max(1) as f32
        };
        let bound = |end: usize, pick| {
            parts
                .iter()
                .map(|part| part.time[end])
                .reduce(pick)
                .unwrap_or(0.0)
        };
        Self {
            risk: mean(Self::risk),
            time: [
                bound(0, f32::min as fn(f32, f32) -> f32),
                bound(1, f32::max),
            ],
            plan: mean(Self::plan),
        }
    }

    /// The same as `count` copies in turn.
    pub(crate) fn times(self, count: f32) -> Self {
        let scaled = |amount: f32| (amount * count).min(Self::CEILING);
        Self {
            risk: 1.0 - libm::powf(1.0 - self.risk, count),
            time: self.time.map(scaled),
            plan: scaled(self.plan),
        }
    }

    pub(crate) fn cut_off_at(self, seconds: f32) -> Self {
        Self {
            time: self.time.map(|time| time.min(seconds)),
            ..self
        }
    }

    fn all(parts: &[Self], join_times: fn(f32, f32) -> f32) -> Self {
        parts.iter().fold(Self::default(), |sum, part| Self {
            // 1 − (1 − a)(1 − b), in a form that leaves a lone risk exactly as written.
            risk: (sum.risk + part.risk * (1.0 - sum.risk)).min(1.0),
            time: [0, 1].map(|end| join_times(sum.time[end], part.time[end])),
            plan: sum.plan + part.plan,
        })
    }
}
