//! How the options of a utility selector are scored.

use affect_core::{Curve, EmotionView, Intensity};

use crate::blackboard::Blackboard;
use crate::threshold::Gauge;

#[derive(Clone, Debug)]
pub(crate) struct Utility {
    /// By how much another option must beat the running one.
    pub(crate) margin: f32,
    pub(crate) options: Box<[Scoring]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Scoring {
    pub(crate) node: u16,
    pub(crate) weight: f32,
    pub(crate) considerations: Box<[Consideration]>,
    /// Whether it runs to its end once chosen.
    pub(crate) commits: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Consideration {
    pub(crate) gauge: Gauge,
    /// The readings that count as 0 and as 1. They differ.
    pub(crate) range: [f64; 2],
    pub(crate) curve: Curve,
    pub(crate) inverted: bool,
}

impl Scoring {
    /// The weight times every consideration. One with nothing to read makes it 0.
    pub(crate) fn score(&self, feelings: &dyn EmotionView, blackboard: &Blackboard) -> f32 {
        let response = |consideration: &Consideration| {
            let reading = consideration.gauge.read(feelings, blackboard)?;
            let [zero, one] = consideration.range;
            let input = Intensity::clamped(((reading - zero) / (one - zero)) as f32);
            let height = consideration.curve.at(input).get();
            Some(if consideration.inverted {
                1.0 - height
            } else {
                height
            })
        };
        let each = self.considerations.iter();
        each.fold(self.weight, |score, consideration| {
            score * response(consideration).unwrap_or(0.0)
        })
    }
}
