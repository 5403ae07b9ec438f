//! The curve through which a behavior passes activation on (σ).

use crate::spec::SigmoidShape;

/// Activation below this counts as none, so that what fades ends, and never turns subnormal and slow.
pub(crate) const FAINTEST: f32 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Sigmoid {
    /// The normalized curve as a ratio of polynomials, which vectorises:
    /// x·odd(x²) / (even(x²) + lean·x·odd(x²)).
    Rational {
        odd: [f32; 4],
        even: [f32; 4],
        lean: f32,
    },
    /// The normalized curve as scale·m / (m + offset), where m = e^(gain·x) − 1.
    Steep {
        gain: f32,
        scale: f32,
        offset: f32,
    },
    Printed {
        gain: f32,
        midpoint: f32,
    },
}

impl Sigmoid {
    pub(crate) fn new(shape: SigmoidShape, gain: f32, midpoint: f32) -> Self {
        /// Up to here the ratio is right to about five digits.
        const GENTLE: f32 = 5.0;
        /// Lambert's continued fraction for tanh, cut after seven terms.
        const TANH_ODD: [f64; 4] = [135_135.0, 17_325.0, 378.0, 1.0];
        const TANH_EVEN: [f64; 4] = [135_135.0, 62_370.0, 3_150.0, 28.0];

        if shape == SigmoidShape::Printed {
            return Self::Printed { gain, midpoint };
        }
        let offset = 1.0 + libm::exp(f64::from(gain) * f64::from(midpoint));
        let scale = 1.0 + offset / libm::expm1(gain.into());
        if gain > GENTLE {
            let (scale, offset) = (scale as f32, offset as f32);
            return Self::Steep {
                gain,
                scale,
                offset,
            };
        }
        // With t = tanh(gain·x / 2), m is 2t / (1 − t).
        let half = f64::from(gain) / 2.0;
        let in_x = |terms: [f64; 4], factor: f64| {
            std::array::from_fn(|n| (factor * terms[n] * libm::pow(half, 2.0 * n as f64)) as f32)
        };
        Self::Rational {
            odd: in_x(TANH_ODD, 2.0 * scale * half),
            even: in_x(TANH_EVEN, offset),
            lean: ((2.0 - offset) / (2.0 * scale)) as f32,
        }
    }

    /// Sets each of `outputs` to the curve at its input, which lies from −1 to 1.
    pub(crate) fn apply(self, inputs: &[f32], outputs: &mut [f32]) {
        let pairs = inputs.iter().zip(outputs);
        let wanted = |x: f32| if x > FAINTEST { x } else { 0.0 };
        match self {
            Self::Rational { odd, even, lean } => pairs.for_each(|(&x, output)| {
                let x = wanted(x);
                let square = x * x;
                let at = |[a, b, c, d]: [f32; 4]| a + square * (b + square * (c + square * d));
                let above = x * at(odd);
                *output = above / (at(even) + lean * above);
            }),
            Self::Steep {
                gain,
                scale,
                offset,
            } => pairs.for_each(|(&x, output)| {
                let grown = libm::expm1f(gain * wanted(x));
                *output = scale * grown / (grown + offset);
            }),
            Self::Printed { gain, midpoint } => pairs.for_each(|(&x, output)| {
                *output = 1.0 / (1.0 + libm::expf(gain * (midpoint - x)));
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_curves_match_the_formula_at_every_setting() {
        let inputs: Vec<f32> = (-10..=1000).map(|step| step as f32 / 1000.0).collect();
        let mut outputs = inputs.clone();
        for gain in [0.1, 1.0, 3.0, 5.0, 5.1, 20.0, 50.0] {
            for midpoint in [0.0, 0.3, 0.55, 1.0] {
                Sigmoid::new(SigmoidShape::Normalized, gain, midpoint).apply(&inputs, &mut outputs);
                let printed =
                    |x: f32| 1.0 / (1.0 + libm::exp(f64::from(gain) * f64::from(midpoint - x)));
                for (&x, &output) in inputs.iter().zip(&outputs) {
                    let right = (printed(x) - printed(0.0)) / (printed(1.0) - printed(0.0));
                    let error = (f64::from(output) - right.max(0.0)).abs();
                    assert!(error < 2e-5, "{error} at {x}, {gain}, {midpoint}");
                }
            }
        }
    }
}
