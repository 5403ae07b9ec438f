//! Squares of 8 × 8 cells, in which sparse maps are stored and all layers are read.

use serde::{Deserialize, Serialize};

use crate::Cell;
use crate::costs::SIDE;

pub(super) type Block<T, const N: usize = SIDE> = [[T; N]; N];

/// Which tile of a grid: ten bits each of row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct TileId(u32);

impl TileId {
    /// For a cell of some grid.
    #[inline]
    pub(super) fn holding(cell: Cell) -> Self {
        Self(((cell.y as u32 / SIDE as u32) << 10) | (cell.x as u32 / SIDE as u32))
    }

    #[inline]
    pub(super) fn corner(self) -> Cell {
        Cell::new(
            (self.0 & 1023) as i32 * SIDE as i32,
            (self.0 >> 10 & 1023) as i32 * SIDE as i32,
        )
    }

    /// The cells, row by row.
    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        (0..(SIDE * SIDE) as i32)
            .map(move |at| self.corner().offset(at % SIDE as i32, at / SIDE as i32))
    }
}

/// Adds to `sums` what `value` makes of the cells of a tile from `corner` on: the whole tile, or one cell.
#[inline(never)]
pub(super) fn add_tile<T: Copy, const N: usize>(
    sums: &mut Block<f32, N>,
    corner: Cell,
    tile: &Block<T>,
    value: impl Fn(T) -> f32,
) {
    let first = match N {
        SIDE => 0,
        _ => corner.y as usize % SIDE * SIDE + corner.x as usize % SIDE,
    };
    // Inlined, or row by row, it is not vectorised.
    let stored = &tile.as_flattened()[first..];
    for (sum, &stored) in sums.as_flattened_mut().iter_mut().zip(stored) {
        *sum += value(stored);
    }
}

/// Adds to `sums` the `value` of each cell from `corner` on.
#[inline(always)]
pub(super) fn add_cells<const N: usize>(
    sums: &mut Block<f32, N>,
    corner: Cell,
    value: impl Fn(Cell) -> f32,
) {
    for (dy, sums) in (0..).zip(sums) {
        for (dx, sum) in (0..).zip(sums) {
            *sum += value(corner.offset(dx, dy));
        }
    }
}

/// The tiles of a map that hold anything, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Tiles<T>(pub(super) Vec<(TileId, Box<T>)>);

impl<T: Default> Tiles<T> {
    #[inline]
    pub(super) fn get(&self, id: TileId) -> Option<&T> {
        self.0
            .binary_search_by_key(&id, |tile| tile.0)
            .ok()
            .map(|at| &*self.0[at].1)
    }

    /// The tile `id`, made if need be. `hint` remembers where the last one was.
    #[inline]
    pub(super) fn entry(&mut self, id: TileId, hint: &mut usize) -> &mut T {
        if self.0.get(*hint).is_none_or(|tile| tile.0 != id) {
            *hint = self
                .0
                .binary_search_by_key(&id, |tile| tile.0)
                .unwrap_or_else(|at| {
                    self.0.insert(at, (id, Box::default()));
                    at
                });
        }
        &mut self.0[*hint].1
    }

    pub(super) fn is_sound(&self) -> bool {
        self.0.is_sorted_by(|a, b| a.0 < b.0)
    }
}
