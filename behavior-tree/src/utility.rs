//! How the options of a utility selector are scored.

use affect_core::{Curve, Intensity};

use crate::script::Script;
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
    pub(crate) reading: Reading,
    /// The readings that count as 0 and as 1. They differ.
    pub(crate) range: [f64; 2],
    pub(crate) curve: Curve,
    pub(crate) inverted: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Reading {
    Gauge(Gauge),
    Expression(Script),
}

impl Scoring {
    /// The weight times every consideration. One with nothing to read makes it 0.
    pub(crate) fn score(&self, mut read: impl FnMut(&Reading) -> Option<f64>) -> f32 {
        let mut response = |consideration: &Consideration| {
            let reading = read(&consideration.reading)?;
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
