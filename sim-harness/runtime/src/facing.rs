//! Which way someone looks.

use serde::{Deserialize, Serialize};

/// A direction along the ground. East is towards more `x`, and north towards less `y`, as on a map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f32; 2]", into = "[f32; 2]")]
pub struct Facing([f32; 2]);

impl Facing {
    /// Up on a map. It is the default.
    pub const NORTH: Self = Self([0.0, -1.0]);
    /// To the right on a map.
    pub const EAST: Self = Self([1.0, 0.0]);
    /// Down on a map.
    pub const SOUTH: Self = Self([0.0, 1.0]);
    /// To the left on a map.
    pub const WEST: Self = Self([-1.0, 0.0]);

    /// The direction of a vector of any length; `None` if it has none.
    #[inline]
    pub fn along(x: f32, y: f32) -> Option<Self> {
        let length = (x * x + y * y).sqrt();
        (length > 1e-6 && length.is_finite()).then(|| Self([x / length, y / length]))
    }

    /// The cosine of the angle between the two.
    pub(crate) fn agreement(self, other: Self) -> f32 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1]
    }
}

impl Default for Facing {
    fn default() -> Self {
        Self::NORTH
    }
}

/// A vector of length 1.
impl From<Facing> for [f32; 2] {
    fn from(facing: Facing) -> Self {
        facing.0
    }
}

/// From a vector of length 1, which is kept to the bit.
impl TryFrom<[f32; 2]> for Facing {
    type Error = &'static str;

    fn try_from([x, y]: [f32; 2]) -> Result<Self, Self::Error> {
        let is_unit = (x * x + y * y - 1.0).abs() < 1e-3;
        is_unit
            .then_some(Self([x, y]))
            .ok_or("a facing has the length 1")
    }
}
