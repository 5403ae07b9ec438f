//! Sight between two cells.

use crate::topology::HEX_AXES;
use crate::{Cell, Grid, Topology};

impl Grid {
    /// Whether nothing opaque lies between the centres of two cells on the grid, at any distance.
    ///
    /// The answer is the same both ways round, and agrees with [`Isovist`](crate::Isovist). The two
    /// cells themselves never block. A line may graze obstacles on one side, but not on both, nor pass between two that touch at a corner.
    pub fn sees(&self, a: Cell, b: Cell) -> bool {
        if !self.contains(a) || !self.contains(b) {
            return false;
        }
        if self.topology().is_hex() {
            let is_clear = |cell| self.contains(cell) && !self.opaque.blocks(cell);
            return is_line_clear(self.topology(), a, b, is_clear);
        }
        // Most looks are short, and over open ground.
        let (left, width) = (a.x.min(b.x), a.x.abs_diff(b.x) + 1);
        let is_open = |y| self.opaque.rows.ahead(y, left).trailing_zeros() >= width;
        width <= 32 && (a.y.min(b.y)..a.y.max(b.y) + 1).all(is_open)
            || is_line_clear(Topology::Eight, a, b, |cell| !self.opaque.blocks(cell))
    }
}

/// Inlined, so that squares are spared the hexagons' arithmetic.
#[inline(always)]
fn is_line_clear(topology: Topology, a: Cell, b: Cell, is_clear: impl Fn(Cell) -> bool) -> bool {
    let (wedge, depth, across) = Wedge::towards(topology, a, b);
    let is_clear = |depth, across| is_clear(wedge.cell(depth, across));
    let has_corners = !topology.is_hex();
    // The line is at `column + remainder / (2 * depth) - 1/2` in each row.
    let (mut column, mut remainder) = (0, depth);
    // Where it runs just below and just above that. Each is `None` once it is blocked.
    let mut sides = [Some(0); 2];
    for row in 1..depth + 1 {
        remainder += 2 * across;
        if remainder >= 2 * depth {
            (column, remainder) = (column + 1, remainder - 2 * depth);
        }
        let is_one = remainder != 0 && sides[0] == sides[1];
        for (side, next) in [(1, column), (0, column - i32::from(remainder == 0))] {
            sides[side] = match sides[side] {
                _ if is_one && side == 0 => sides[1],
                Some(last) => {
                    let is_sealed = has_corners
                        && next != last
                        && !is_clear(row, last)
                        && !is_clear(row - 1, next);
                    (!is_sealed && (row == depth || is_clear(row, next))).then_some(next)
                }
                None => None,
            };
        }
        if sides == [None; 2] {
            return false;
        }
    }
    true
}

/// Coordinates for a slice of the view from a cell: row `depth` is that many steps out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wedge {
    topology: Topology,
    origin: (i32, i32),
    pub(super) outward: (i32, i32),
    sideways: (i32, i32),
}

impl Wedge {
    /// A quarter of the view among squares. Row `depth` runs from `-depth` to `depth`.
    pub(super) fn quadrant(origin: Cell, outward: (i32, i32)) -> Self {
        Self {
            topology: Topology::Eight,
            origin: origin.into(),
            outward,
            sideways: (outward.1.abs(), outward.0.abs()),
        }
    }

    /// A sixth of the view among hexagons. Row `depth` runs from 0 to `depth`.
    pub(super) fn sextant(topology: Topology, origin: Cell, side: usize) -> Self {
        Self {
            topology,
            origin: topology.axial(origin),
            outward: HEX_AXES[side],
            sideways: HEX_AXES[(side + 2) % 6],
        }
    }

    /// A wedge that holds `to`, with its row and a column from 0 to that.
    #[inline(always)]
    fn towards(topology: Topology, from: Cell, to: Cell) -> (Self, i32, i32) {
        let (origin, end) = (topology.axial(from), topology.axial(to));
        let (dx, dy) = (end.0 - origin.0, end.1 - origin.1);
        if topology.is_hex() {
            let cross = |a: (i32, i32), b: (i32, i32)| a.0 * b.1 - a.1 * b.0;
            let located = (0..6).map(|side| Self::sextant(topology, from, side));
            return located
                .map(|wedge| {
                    (
                        wedge,
                        cross((dx, dy), wedge.sideways),
                        cross(wedge.outward, (dx, dy)),
                    )
                })
                .find(|&(_, depth, across)| (0..=depth).contains(&across))
                .unwrap_or((Self::sextant(topology, from, 0), 0, 0));
        }
        let (along_x, along_y) = ((dx.signum(), 0), (0, dy.signum()));
        let (outward, sideways) = if dx.abs() >= dy.abs() {
            (along_x, along_y)
        } else {
            (along_y, along_x)
        };
        (
            Self {
                topology,
                origin,
                outward,
                sideways,
            },
            dx.abs().max(dy.abs()),
            dx.abs().min(dy.abs()),
        )
    }

    #[inline]
    pub(super) fn cell(&self, depth: i32, across: i32) -> Cell {
        self.topology.cell((
            self.origin.0 + self.outward.0 * depth + self.sideways.0 * across,
            self.origin.1 + self.outward.1 * depth + self.sideways.1 * across,
        ))
    }
}
