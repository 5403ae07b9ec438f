//! Tangent space, tan(u·π/2), where composing moods is plain addition.
//!
//! Both maps are polynomials fitted to within `f32` rounding. They give the same bits everywhere,
//! and with a fourth, idle lane the compiler does the three axes at once.

use std::array;
use std::ops::Add;

/// The furthest from 0 that a coordinate goes; the tangent of 1 is infinite.
pub(crate) const EDGE: f32 = 0.99;

/// The tangent of [`EDGE`].
const BOUND: f32 = tangent(EDGE);

/// A point of the mood space, mapped to tangent space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tangent([f32; 4]);

impl Tangent {
    #[inline]
    pub(crate) fn of([p, a, d]: [f32; 3]) -> Self {
        Self([p, a, d, 0.0].map(|coordinate| tangent(coordinate.clamp(-EDGE, EDGE))))
    }

    /// The point with these tangent coordinates, if they are within the bound.
    pub(crate) fn from_raw([p, a, d]: [f32; 3]) -> Option<Self> {
        Some(Self([p, a, d, 0.0])).filter(|raw| raw.bounded() == *raw)
    }

    pub(crate) fn raw(self) -> [f32; 3] {
        [self.0[0], self.0[1], self.0[2]]
    }

    #[inline]
    pub(crate) fn coordinates(self) -> [f32; 3] {
        Self(self.0.map(|lane| arctangent(lane).clamp(-EDGE, EDGE))).raw()
    }

    #[inline]
    pub(crate) fn bounded(self) -> Self {
        Self(self.0.map(|lane| lane.clamp(-BOUND, BOUND)))
    }

    /// The point that is left when only `share` of the way from `rest` to this one remains.
    #[inline]
    pub(crate) fn faded(self, rest: Self, share: f32) -> Self {
        Self(array::from_fn(|lane| {
            rest.0[lane] + (self.0[lane] - rest.0[lane]) * share
        }))
    }

    #[inline]
    pub(crate) fn length(self) -> f32 {
        self.0.iter().map(|lane| lane * lane).sum::<f32>().sqrt()
    }
}

impl Add for Tangent {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(array::from_fn(|lane| self.0[lane] + other.0[lane]))
    }
}

/// tan(u·π/2). Dividing out the poles at ±1 leaves a curve that a short polynomial fits.
#[inline]
const fn tangent(u: f32) -> f32 {
    let z = u * u;
    let tail =
        -0.278_865_58 + z * (-0.016_866_272 + z * (-0.001_590_339_8 + z * -0.000_234_491_47));
    u * (std::f32::consts::FRAC_PI_2 + z * tail) / ((1.0 - u) * (1.0 + u))
}

/// atan(t)·2/π, folded into |t| ≤ 1.
#[inline]
fn arctangent(t: f32) -> f32 {
    let is_steep = t.abs() > 1.0;
    let r = if is_steep { 1.0 / t.abs() } else { t.abs() };
    let z = r * r;
    let high = 0.063_064_17 + z * (-0.037_794_27 + z * (0.015_384_674 + z * -0.002_972_233_3));
    let low =
        std::f32::consts::FRAC_2_PI + z * (-0.212_197_84 + z * (0.127_128_1 + z * -0.089_232_355));
    let angle = r * (low + (z * z) * (z * z) * high);
    if is_steep { 1.0 - angle } else { angle }.copysign(t)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn the_polynomials_agree_with_libm_to_rounding() {
        for step in -9900..=9900 {
            let u = step as f32 / 10_000.0;
            let exact = libm::tan(f64::from(u) * FRAC_PI_2);
            assert!(
                (f64::from(tangent(u)) - exact).abs() <= 5e-7 * exact.abs(),
                "tan at {u}"
            );
            assert!((arctangent(exact as f32) - u).abs() <= 3e-7, "atan at {u}");
        }
    }
}
