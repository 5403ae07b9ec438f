//! Which cells are neighbours, and how far apart cells are.

use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};

use crate::Cell;

/// The shape of a grid's cells and the steps between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Topology {
    /// Squares, with straight steps only.
    Four,
    /// Squares, with diagonal steps of length √2 wherever both cells beside the step are open.
    #[default]
    Eight,
    /// Pointy-topped hexagons, with odd rows shifted half a cell to the right. Every step has length 1.
    #[serde(alias = "hex_odd_rows")]
    Hex,
    /// Pointy-topped hexagons, with even rows shifted half a cell to the right.
    HexEvenRows,
    /// Flat-topped hexagons, with odd columns shifted half a cell down.
    HexOddColumns,
    /// Flat-topped hexagons, with even columns shifted half a cell down.
    HexEvenColumns,
}

/// The eight steps, in the order of the bits of a move mask. Step `7 - i` undoes step `i`.
/// A hexagon's six neighbours are among them; which six depends on whether its line is shifted.
pub(crate) const STEPS: [(i32, i32); 8] = [
    (-1, -1),
    (0, -1),
    (1, -1),
    (-1, 0),
    (1, 0),
    (-1, 1),
    (0, 1),
    (1, 1),
];

/// Where a step is in [`STEPS`].
#[inline(always)]
pub(crate) const fn step_towards(dx: i32, dy: i32) -> usize {
    let with_centre = (3 * dy + dx + 4) as usize;
    with_centre - (with_centre > 4) as usize
}

pub(crate) const STRAIGHT_STEPS: u8 = 0b0101_1010;

/// The six directions of a hexagon in axial coordinates, in turning order.
pub(crate) const HEX_AXES: [(i32, i32); 6] = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)];

impl Topology {
    /// Whether the cells are hexagons, in any layout.
    #[inline]
    pub fn is_hex(self) -> bool {
        !matches!(self, Self::Four | Self::Eight)
    }

    /// The length of the shortest walk between two cells with nothing in the way:
    /// the Manhattan, octile or hexagonal distance.
    #[inline]
    pub fn distance(self, a: Cell, b: Cell) -> f64 {
        let (dx, dy) = (
            i64::from(a.x) - i64::from(b.x),
            i64::from(a.y) - i64::from(b.y),
        );
        match self {
            Self::Four => (dx.abs() + dy.abs()) as f64,
            Self::Eight => {
                let (long, short) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
                (long - short) as f64 + short as f64 * SQRT_2
            }
            _ => self.hex_steps(a, b) as f64,
        }
    }

    /// The distance that ranges and radii are measured in: Euclidean between squares, steps between hexagons.
    #[inline]
    pub fn range(self, a: Cell, b: Cell) -> f32 {
        if self.is_hex() {
            return self.hex_steps(a, b) as f32;
        }
        let (dx, dy) = (a.x as f32 - b.x as f32, a.y as f32 - b.y as f32);
        (dx * dx + dy * dy).sqrt()
    }

    /// Where to draw the centre of a cell, with neighbouring centres 1 apart.
    #[inline]
    pub fn centre(self, cell: Cell) -> (f32, f32) {
        const HEX_LINE: f32 = 0.866_025_4;
        let (x, y) = (cell.x as f32, cell.y as f32);
        let shift = 0.5 * f32::from(self.is_shifted(cell));
        match self {
            Self::Four | Self::Eight => (x, y),
            Self::Hex | Self::HexEvenRows => (x + shift, y * HEX_LINE),
            Self::HexOddColumns | Self::HexEvenColumns => (x * HEX_LINE, y + shift),
        }
    }

    /// Whether it is columns that are shifted, and not rows or nothing.
    #[inline]
    pub(crate) fn shifts_columns(self) -> bool {
        matches!(self, Self::HexOddColumns | Self::HexEvenColumns)
    }

    #[inline]
    pub(crate) fn is_shifted(self, cell: Cell) -> bool {
        match self {
            Self::Four | Self::Eight => false,
            Self::Hex => cell.y & 1 == 1,
            Self::HexEvenRows => cell.y & 1 == 0,
            Self::HexOddColumns => cell.x & 1 == 1,
            Self::HexEvenColumns => cell.x & 1 == 0,
        }
    }

    /// The steps allowed from `cell`, given which of the eight cells round it are open.
    #[inline]
    pub(crate) fn moves(self, open: u8, cell: Cell) -> u8 {
        match self {
            Self::Four => open & STRAIGHT_STEPS,
            Self::Eight => {
                let (north, west, east, south) =
                    (open >> 1 & 1, open >> 3 & 1, open >> 4 & 1, open >> 6 & 1);
                let corners =
                    north & west | (north & east) << 2 | (south & west) << 5 | (south & east) << 7;
                open & (STRAIGHT_STEPS | corners)
            }
            _ => {
                let corners = match (self.shifts_columns(), self.is_shifted(cell)) {
                    (false, false) => 0b0010_0001,
                    (false, true) => 0b1000_0100,
                    (true, false) => 0b0000_0101,
                    (true, true) => 0b1010_0000,
                };
                open & (STRAIGHT_STEPS | corners)
            }
        }
    }

    /// The length of a step that changes both column and row, as searches count it.
    /// Rounded to 24 bits, sums of it are exact, so that equally long routes tie.
    #[inline]
    pub(crate) fn diagonal(self) -> f64 {
        match self {
            Self::Four | Self::Eight => f64::from(std::f32::consts::SQRT_2),
            _ => 1.0,
        }
    }

    /// Coordinates in which a straight line has a constant step.
    #[inline]
    pub(crate) fn axial(self, cell: Cell) -> (i32, i32) {
        let (dx, dy) = self.shear(cell.into());
        (cell.x - dx, cell.y - dy)
    }

    #[inline]
    pub(crate) fn cell(self, (q, r): (i32, i32)) -> Cell {
        let (dx, dy) = self.shear((q, r));
        Cell::new(q + dx, r + dy)
    }

    /// How far a cell lies from its axial coordinates. It depends only on the coordinate that the two share.
    #[inline]
    fn shear(self, (x, y): (i32, i32)) -> (i32, i32) {
        match self {
            Self::Four | Self::Eight => (0, 0),
            Self::Hex => (y >> 1, 0),
            Self::HexEvenRows => (y - (y >> 1), 0),
            Self::HexOddColumns => (0, x >> 1),
            Self::HexEvenColumns => (0, x - (x >> 1)),
        }
    }

    #[inline]
    fn hex_steps(self, a: Cell, b: Cell) -> i64 {
        let axial = |cell: Cell| {
            let (dx, dy) = self.shear(cell.into());
            (
                i64::from(cell.x) - i64::from(dx),
                i64::from(cell.y) - i64::from(dy),
            )
        };
        let (a, b) = (axial(a), axial(b));
        let (dq, dr) = (a.0 - b.0, a.1 - b.1);
        dq.abs().max(dr.abs()).max((dq + dr).abs())
    }
}

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn each_bit(mut mask: u8) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize & 7);
        mask &= mask.wrapping_sub(1);
        bit
    })
}
