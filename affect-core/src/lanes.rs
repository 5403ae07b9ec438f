//! Pleasure, arousal and dominance side by side, in a form that compiles to vector instructions.

use std::ops::{Add, Mul, Sub};

/// The fourth lane is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(16))]
pub(crate) struct Lanes([f32; 4]);

impl Lanes {
    pub(crate) const ZERO: Self = Self([0.0; 4]);

    #[inline]
    pub(crate) const fn new([p, a, d]: [f32; 3]) -> Self {
        Self([p, a, d, 0.0])
    }

    #[inline]
    pub(crate) fn axes(self) -> [f32; 3] {
        let [p, a, d, _] = self.0;
        [p, a, d]
    }

    #[inline]
    pub(crate) fn squared_length(self) -> f32 {
        self.dot(self)
    }

    #[inline]
    pub(crate) fn dot(self, other: Self) -> f32 {
        let [p, a, d] = self.zip(other, |a, b| a * b).axes();
        p + a + d
    }

    #[inline(always)]
    pub(crate) fn map(self, each: impl Fn(f32) -> f32) -> Self {
        self.zip(self, |lane, _| each(lane))
    }

    /// Written out, since `array::map` is not always inlined.
    #[inline(always)]
    fn zip(self, other: Self, each: impl Fn(f32, f32) -> f32) -> Self {
        let (a, b) = (self.0, other.0);
        Self([
            each(a[0], b[0]),
            each(a[1], b[1]),
            each(a[2], b[2]),
            each(a[3], b[3]),
        ])
    }
}

impl Add for Lanes {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }
}

impl Mul<f32> for Lanes {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        self.map(|lane| lane * factor)
    }
}
