//! What one cell is made of.

use std::ops::RangeInclusive;

use affect_core::OutOfRange;

/// The multipliers that terrain and cost sources may have.
pub(crate) const MULTIPLIERS: RangeInclusive<f32> = 1e-6..=1e9;

/// Whether a cell can be entered, at what cost, and whether it can be seen through.
///
/// ```
/// # use pathfind::Ground;
/// let water = Ground::SOLID.clear();
/// let bush = Ground::OPEN.with_multiplier(3.0)?.opaque();
/// # Ok::<(), pathfind::affect_core::OutOfRange>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    pub(crate) multiplier: f32,
    pub(crate) solid: bool,
    pub(crate) opaque: bool,
}

impl Ground {
    /// Plain floor: multiplier 1, blocking nothing.
    pub const OPEN: Self = Self {
        multiplier: 1.0,
        solid: false,
        opaque: false,
    };
    /// A wall, blocking both movement and sight.
    pub const SOLID: Self = Self {
        multiplier: 1.0,
        solid: true,
        opaque: true,
    };

    /// This ground, costing `multiplier` per unit of length: from 10⁻⁶ to 10⁹.
    pub fn with_multiplier(self, multiplier: f32) -> Result<Self, OutOfRange> {
        OutOfRange::check(multiplier, MULTIPLIERS).map(|multiplier| Self { multiplier, ..self })
    }

    /// This ground, blocking sight.
    #[must_use]
    pub const fn opaque(self) -> Self {
        Self {
            opaque: true,
            ..self
        }
    }

    /// This ground, not blocking sight.
    #[must_use]
    pub const fn clear(self) -> Self {
        Self {
            opaque: false,
            ..self
        }
    }

    /// The cost per unit of length.
    pub const fn multiplier(self) -> f32 {
        self.multiplier
    }

    /// Whether it blocks movement.
    pub const fn is_solid(self) -> bool {
        self.solid
    }

    /// Whether it blocks sight.
    pub const fn is_opaque(self) -> bool {
        self.opaque
    }
}

impl Default for Ground {
    fn default() -> Self {
        Self::OPEN
    }
}
