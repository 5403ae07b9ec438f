//! Tangent space, tan(u·π/2), where composing moods is plain addition.
//!
//! Both maps are polynomials fitted to within `f32` rounding. They give the same bits everywhere,
//! since they fuse no operations, and do the three axes at once.
//!
//! What runs at every event works in place and out of line. Inlined, its lanes get split and take twice the instructions.

use std::ops::Add;

use crate::lanes::Lanes;

/// The furthest from 0 that a coordinate goes; the tangent of 1 is infinite.
const EDGE: f32 = 0.99;

/// The tangent of [`EDGE`], as [`tangent`] gives it.
const BOUND: f32 = 63.656_803;

/// A point of the mood space, mapped to tangent space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tangent(Lanes);

impl Tangent {
    #[inline]
    pub(crate) fn of(point: Lanes) -> Self {
        Self(point.map(|u| tangent(within(u, EDGE))))
    }

    /// The point with these tangent coordinates, if they are within the bound.
    pub(crate) fn from_raw(raw: [f32; 3]) -> Option<Self> {
        raw.iter()
            .all(|lane| lane.abs() <= BOUND)
            .then_some(Self(Lanes::new(raw)))
    }

    pub(crate) fn lanes(self) -> Lanes {
        self.0
    }

    #[inline]
    pub(crate) fn raw(self) -> [f32; 3] {
        self.0.axes()
    }

    #[inline]
    pub(crate) fn point(self) -> Lanes {
        #[inline(never)]
        fn in_place(lanes: &mut Lanes) {
            *lanes = lanes.map(|t| within(arctangent(t), EDGE));
        }
        let mut lanes = self.0;
        in_place(&mut lanes);
        lanes
    }

    /// Composes it with a `share` of the point `push`.
    #[inline(never)]
    pub(crate) fn compose(&mut self, push: &Lanes, share: f32) {
        *self = *self + Self::of(*push * share);
    }

    /// Moves it by `push`, up to the bound.
    #[inline(never)]
    pub(crate) fn advance(&mut self, push: &Self) {
        *self = (*self + *push).bounded();
    }

    #[inline]
    pub(crate) fn bounded(self) -> Self {
        Self(self.0.map(|t| within(t, BOUND)))
    }

    /// Leaves only a `share` of the way from `rest` to it.
    #[inline(never)]
    pub(crate) fn fade(&mut self, rest: &Self, share: f32) {
        self.0 = rest.0 + (self.0 - rest.0) * share;
    }

    #[inline]
    pub(crate) fn length(self) -> f32 {
        self.0.squared_length().sqrt()
    }
}

impl From<Lanes> for Tangent {
    fn from(coordinates: Lanes) -> Self {
        Self(coordinates)
    }
}

impl Add for Tangent {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// No lane is ever NaN. `clamp` and `max` allow for one, which takes more instructions.
#[inline]
fn within(lane: f32, bound: f32) -> f32 {
    let lane = if lane > -bound { lane } else { -bound };
    if lane < bound { lane } else { bound }
}

/// tan(u·π/2). Dividing out the poles at ±1 leaves a curve that a short polynomial fits.
#[inline]
fn tangent(u: f32) -> f32 {
    let z = u * u;
    let tail =
        -0.278_865_58 + z * (-0.016_866_272 + z * (-0.001_590_339_8 + z * -0.000_234_491_47));
    u * (std::f32::consts::FRAC_PI_2 + z * tail) / ((1.0 - u) * (1.0 + u))
}

/// atan(t)·2/π, folded into |t| ≤ 1.
#[inline]
fn arctangent(t: f32) -> f32 {
    let size = t.abs();
    let r = if size < 1.0 { size } else { 1.0 } / if size > 1.0 { size } else { 1.0 };
    let z = r * r;
    let high = 0.063_064_17 + z * (-0.037_794_27 + z * (0.015_384_674 + z * -0.002_972_233_3));
    let low =
        std::f32::consts::FRAC_2_PI + z * (-0.212_197_84 + z * (0.127_128_1 + z * -0.089_232_355));
    let angle = r * (low + (z * z) * (z * z) * high);
    f32::copysign(if size > 1.0 { 1.0 - angle } else { angle }, t)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn the_polynomials_agree_with_libm_to_rounding() {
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
