//! Tangent space, tan(u·π/2), where composing moods is plain addition.
//!
//! Both maps are polynomials fitted to within `f32` rounding. They give the same bits everywhere,
//! since they fuse no operations, and do the three axes at once.

use std::ops::Add;

use wide::f32x4;

/// The furthest from 0 that a coordinate goes; the tangent of 1 is infinite.
const EDGE: f32 = 0.99;

/// The tangent of [`EDGE`], as [`tangent`] gives it.
const BOUND: f32 = 63.656_803;

/// Pleasure, arousal and dominance side by side, and a fourth lane that is 0.
pub(crate) type Lanes = f32x4;

#[inline]
pub(crate) const fn lanes([p, a, d]: [f32; 3]) -> Lanes {
    f32x4::from_array([p, a, d, 0.0])
}

#[inline]
pub(crate) fn squared_length(lanes: Lanes) -> f32 {
    // Not `reduce_add`, whose order of sums depends on the processor.
    let [p, a, d, _] = (lanes * lanes).to_array();
    p + a + d
}

/// A point of the mood space, mapped to tangent space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tangent(Lanes);

impl Tangent {
    #[inline]
    pub(crate) fn of(point: Lanes) -> Self {
        Self(tangent(within(point, EDGE)))
    }

    /// The point with these tangent coordinates, if they are within the bound.
    pub(crate) fn from_raw(raw: [f32; 3]) -> Option<Self> {
        raw.iter()
            .all(|lane| lane.abs() <= BOUND)
            .then_some(Self(lanes(raw)))
    }

    #[inline]
    pub(crate) fn raw(self) -> [f32; 3] {
        let [p, a, d, _] = self.0.to_array();
        [p, a, d]
    }

    #[inline]
    pub(crate) fn point(self) -> Lanes {
        within(arctangent(self.0), EDGE)
    }

    #[inline]
    pub(crate) fn bounded(self) -> Self {
        Self(within(self.0, BOUND))
    }

    /// The point that is left when only `share` of the way from `rest` to this one remains.
    #[inline]
    pub(crate) fn faded(self, rest: Self, share: f32) -> Self {
        Self(rest.0 + (self.0 - rest.0) * share)
    }

    #[inline]
    pub(crate) fn length(self) -> f32 {
        squared_length(self.0).sqrt()
    }
}

impl Add for Tangent {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// No lane is ever NaN, so the fast comparisons agree on every processor.
#[inline]
fn within(lanes: Lanes, bound: f32) -> Lanes {
    lanes
        .fast_max(f32x4::splat(-bound))
        .fast_min(f32x4::splat(bound))
}

/// tan(u·π/2). Dividing out the poles at ±1 leaves a curve that a short polynomial fits.
#[inline]
fn tangent(u: Lanes) -> Lanes {
    let z = u * u;
    let tail =
        -0.278_865_58 + z * (-0.016_866_272 + z * (-0.001_590_339_8 + z * -0.000_234_491_47));
    u * (std::f32::consts::FRAC_PI_2 + z * tail) / ((1.0 - u) * (1.0 + u))
}

/// atan(t)·2/π, folded into |t| ≤ 1.
#[inline]
fn arctangent(t: Lanes) -> Lanes {
    let r = t.abs().fast_min(f32x4::ONE) / t.abs().fast_max(f32x4::ONE);
    let z = r * r;
    let high = 0.063_064_17 + z * (-0.037_794_27 + z * (0.015_384_674 + z * -0.002_972_233_3));
    let low =
        std::f32::consts::FRAC_2_PI + z * (-0.212_197_84 + z * (0.127_128_1 + z * -0.089_232_355));
    let angle = r * (low + (z * z) * (z * z) * high);
    t.abs()
        .simd_gt(f32x4::ONE)
        .select(1.0 - angle, angle)
        .copysign(t)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn the_polynomials_agree_with_libm_to_rounding() {
        let tangent = |u| tangent(f32x4::splat(u)).to_array()[0];
        let arctangent = |t| arctangent(f32x4::splat(t)).to_array()[0];
        assert_eq!(tangent(EDGE), BOUND);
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
