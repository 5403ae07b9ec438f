//! Positions on a grid.

use std::fmt;

use affect_core::{AreaId, Place};
use serde::{Deserialize, Serialize};

/// A column and a row, counted from the top left. It is stored as `[x, y]`, and may lie off a grid.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell that holds `place`.
    #[inline]
    pub fn at(place: Place) -> Self {
        // `floor` is a call on most targets, and this is asked for every line of sight. Adding 1.5 × 2⁵² leaves the
        // nearest whole number in the low bits, and the 2⁻³⁰ rounds halves up.
        const NUDGE: f64 = 1.0 / (1 << 30) as f64;
        const SHIFT: f64 = (3_u64 << 51) as f64;
        let nearest = |coordinate: f32| (f64::from(coordinate) + NUDGE + SHIFT).to_bits() as i32;
        Self::new(nearest(place.x()), nearest(place.y()))
    }

    /// The centre of this cell, as a place in `area`.
    #[inline]
    pub fn place(self, area: AreaId) -> Place {
        Place::whole(area, self.x, self.y)
    }

    #[inline]
    pub(crate) const fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    /// A cell of some grid in 32 bits, which sort row by row.
    #[inline]
    pub(crate) const fn pack(self) -> u32 {
        (self.y as u32) << 16 | self.x as u32
    }

    #[inline]
    pub(crate) const fn unpack(bits: u32) -> Self {
        Self::new((bits & 0xffff) as i32, (bits >> 16) as i32)
    }
}

impl From<(i32, i32)> for Cell {
    #[inline]
    fn from((x, y): (i32, i32)) -> Self {
        Self::new(x, y)
    }
}

impl From<Cell> for (i32, i32) {
    #[inline]
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}
