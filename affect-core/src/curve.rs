//! Response curves from 0..1 to 0..1.

use serde::{Deserialize, Serialize};

use crate::{Intensity, KeyPath, OutOfRange, Problems};

/// A rising curve through (0, 0) and (1, 1): `"linear"`, `{ gamma = 2 }` or `{ sigmoid = { midpoint = 0.5, width = 0.1 } }`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum CurveSpec {
    /// The input itself.
    #[default]
    Linear,
    /// The input to this power, from 0.01 to 100. Above 1 the curve rises late, below 1 early.
    Gamma(f32),
    /// An S, rescaled to run from exactly 0 to exactly 1.
    Sigmoid {
        /// Where it is steepest (h), from 0 to 1.
        midpoint: f32,
        /// How gradual the rise is (s), from 0.001 to 10.
        width: f32,
    },
}

/// A rising curve through (0, 0) and (1, 1).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Curve(Shape);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Shape {
    #[default]
    Linear,
    Gamma(f32),
    Sigmoid {
        midpoint: f32,
        width: f32,
        low: f32,
        high: f32,
    },
}

impl Curve {
    /// Checks the numbers in `spec`.
    pub fn compile(spec: &CurveSpec) -> Result<Self, Problems> {
        let mut problems = Problems::new();
        let curve = match *spec {
            CurveSpec::Linear => Self(Shape::Linear),
            CurveSpec::Gamma(power) => {
                problems.check(
                    &KeyPath::root().key("gamma"),
                    OutOfRange::check(power, 0.01..=100.0),
                );
                Self(Shape::Gamma(power))
            }
            CurveSpec::Sigmoid { midpoint, width } => {
                let path = KeyPath::root().key("sigmoid");
                problems.check(&path.key("midpoint"), Intensity::new(midpoint));
                problems.check(&path.key("width"), OutOfRange::check(width, 0.001..=10.0));
                Self::sigmoid(midpoint, width)
            }
        };
        problems.finish(curve)
    }

    fn sigmoid(midpoint: f32, width: f32) -> Self {
        let [low, high] = [0.0, 1.0].map(|end| logistic(end, midpoint, width));
        Self(Shape::Sigmoid {
            midpoint,
            width,
            low,
            high,
        })
    }

    /// The curve's height at `input`.
    #[inline]
    pub fn at(&self, input: Intensity) -> Intensity {
        Intensity::clamped(match self.0 {
            Shape::Linear => input.get(),
            Shape::Gamma(power) => libm::powf(input.get(), power),
            Shape::Sigmoid {
                midpoint,
                width,
                low,
                high,
            } => (logistic(input.get(), midpoint, width) - low) / (high - low),
        })
    }
}

fn logistic(input: f32, midpoint: f32, width: f32) -> f32 {
    1.0 / (1.0 + libm::expf((midpoint - input) / width))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_curve_rises_from_exactly_zero_to_exactly_one() {
        let sigmoid = |midpoint, width| CurveSpec::Sigmoid { midpoint, width };
        for spec in [
            CurveSpec::Linear,
            CurveSpec::Gamma(0.01),
            CurveSpec::Gamma(3.0),
            sigmoid(0.5, 0.1),
            sigmoid(1.0, 0.001),
            sigmoid(0.0, 10.0),
        ] {
            let curve = Curve::compile(&spec).unwrap();
            let heights: Vec<f32> = (0..=50)
                .map(|step| curve.at(Intensity::clamped(step as f32 / 50.0)).get())
                .collect();
            assert_eq!((heights[0], heights[50]), (0.0, 1.0), "{spec:?}");
            assert!(heights.is_sorted(), "{spec:?}");
        }
    }
}
