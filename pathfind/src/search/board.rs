//! What a search knows about each cell, set up a patch at a time as the search arrives.

use super::blocks::corner;
use crate::costs::{Patch, SIDE};
use crate::topology::STEPS;
use crate::{Cell, Costs, Error, Grid};

/// Flat arrays over a grid, with a margin so that any cell's eight neighbours can be read.
#[derive(Clone, Default)]
pub(super) struct Board {
    /// The cheapest known cost from the start (g). It is negated once final, so nothing improves on it.
    pub(super) spent: Vec<f64>,
    pub(super) prices: Vec<f32>,
    /// The step by which each cell was reached, or [`NO_STEP`].
    pub(super) arrivals: Vec<u8>,
    pub(super) stride: usize,
    /// The search in which each patch, and each crossing of four patches, was last set up.
    stamps: Vec<[u32; 2]>,
    stamps_per_row: usize,
    generation: u32,
    least: f32,
    /// Whether patches not yet set up are out of bounds.
    pub(super) is_fenced: bool,
}

pub(super) const NO_STEP: u8 = 8;
const PATCH: usize = 0;
const CROSSING: usize = 1;

impl Board {
    /// Asks for what a large grid will take, as an allocation that fails would end the process.
    pub(super) fn check_room(&self, grid: &Grid) -> Result<(), Error> {
        // The three arrays, and a little for the queue and the route.
        const BYTES_A_CELL: usize = 14;
        let cells = grid.width() as usize * grid.height() as usize;
        let mut trial = Vec::<u8>::new();
        if cells > self.spent.len().max(1 << 22)
            && trial.try_reserve_exact(cells * BYTES_A_CELL).is_err()
        {
            return Err(Error::Memory {
                megabytes: cells * BYTES_A_CELL / 1_000_000,
            });
        }
        std::hint::black_box(&trial);
        Ok(())
    }

    /// Forgets the last search, in constant time unless the grid is the largest so far.
    pub(super) fn reset(&mut self, grid: &Grid, least: f32) {
        let [columns, rows] =
            [grid.width(), grid.height()].map(|side| (side as usize).div_ceil(SIDE) + 1);
        (self.stride, self.stamps_per_row, self.least) = (columns * SIDE, columns, least);
        let cells = self.stride * rows * SIDE;
        if self.spent.len() < cells {
            // Fresh zeros cost no memory until they are written.
            (self.spent, self.prices, self.arrivals) =
                (vec![0.0; cells], vec![0.0; cells], vec![0; cells]);
        }
        if self.stamps.len() < columns * rows || self.generation == u32::MAX {
            (self.stamps, self.generation) = (vec![[0; 2]; columns * rows], 0);
        }
        (self.generation, self.is_fenced) = (self.generation + 1, false);
    }

    #[inline(always)]
    pub(super) fn index(&self, cell: Cell) -> usize {
        (cell.y as usize + 1) * self.stride + cell.x as usize + SIDE
    }

    /// Sets up `cell` and its neighbours. They all lie in the four patches round the nearest crossing.
    #[inline(always)]
    pub(super) fn prepare_round(&mut self, cell: Cell, grid: &Grid, costs: &dyn Costs) {
        let [column, row] = [cell.x, cell.y].map(|at| (at as usize + SIDE / 2) / SIDE);
        if self.stamps[row * self.stamps_per_row + column][CROSSING] != self.generation {
            self.prepare_crossing(column, row, grid, costs);
        }
    }

    #[inline(never)]
    fn prepare_crossing(&mut self, column: usize, row: usize, grid: &Grid, costs: &dyn Costs) {
        self.stamps[row * self.stamps_per_row + column][CROSSING] = self.generation;
        for (dx, dy) in [(-1, -1), (0, -1), (-1, 0), (0, 0)] {
            let corner = Cell::new(
                (column as i32 + dx) * SIDE as i32,
                (row as i32 + dy) * SIDE as i32,
            );
            if grid.contains(corner) {
                self.prepare(corner, grid, costs);
            }
        }
    }

    /// Sets up the patch that holds `cell`.
    #[inline]
    pub(super) fn prepare(&mut self, cell: Cell, grid: &Grid, costs: &dyn Costs) {
        let at = self.patch_index(cell);
        if std::mem::replace(&mut self.stamps[at][PATCH], self.generation) == self.generation {
            return;
        }
        let corner = corner(cell);
        if self.is_fenced {
            let first = self.index(corner);
            return (0..SIDE).for_each(|dy| {
                self.spent[first + dy * self.stride..][..SIDE].fill(f64::NEG_INFINITY);
                self.prices[first + dy * self.stride..][..SIDE].fill(f32::INFINITY);
            });
        }
        let patch = Patch::priced(grid, costs, self.least, corner);
        for (dy, row) in patch.values.iter().enumerate() {
            let index = self.index(corner) + dy * self.stride;
            self.prices[index..index + SIDE].copy_from_slice(row);
            self.spent[index..index + SIDE].fill(f64::INFINITY);
        }
    }

    /// The final cost of a cell and the step that reached it, or infinity and [`NO_STEP`].
    #[inline]
    pub(super) fn settled(&self, cell: Cell) -> (f64, u8) {
        let index = self.index(cell);
        let is_set_up = self.stamps[self.patch_index(cell)][PATCH] == self.generation;
        if is_set_up && self.spent[index].is_sign_negative() {
            (-self.spent[index], self.arrivals[index])
        } else {
            (f64::INFINITY, NO_STEP)
        }
    }

    #[inline]
    fn patch_index(&self, cell: Cell) -> usize {
        cell.y as usize / SIDE * self.stamps_per_row + cell.x as usize / SIDE
    }

    /// Replaces `cells` with the way from the start to `end`.
    pub(super) fn trace(&self, end: Cell, cells: &mut Vec<Cell>) {
        let previous = |&cell: &Cell| {
            let (dx, dy) = STEPS.get(usize::from(self.arrivals[self.index(cell)]))?;
            Some(cell.offset(-dx, -dy))
        };
        cells.clear();
        cells.extend(std::iter::successors(Some(end), previous));
        cells.reverse();
    }
}
