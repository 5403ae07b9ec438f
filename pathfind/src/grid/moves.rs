//! The steps that can be taken from each cell.

use super::bits::Obstacles;
use crate::topology::{STEPS, each_bit, step_towards};
use crate::{Cell, Topology};

/// A mask of [`STEPS`] per cell, empty for a solid one.
#[derive(Clone)]
pub(crate) struct Moves {
    masks: Vec<u8>,
    width: usize,
}

impl Moves {
    pub(super) fn new(width: u32, height: u32) -> Self {
        Self {
            masks: vec![0; width as usize * height as usize],
            width: width as usize,
        }
    }

    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> usize {
        cell.y as usize * self.width + cell.x as usize
    }

    #[inline]
    pub(crate) fn mask(&self, cell: Cell) -> u8 {
        self.masks[self.index(cell)]
    }

    /// Whether one step leads from `from`, which is on the grid, to `to`.
    #[inline]
    pub(crate) fn allows(&self, from: Cell, to: Cell) -> bool {
        let (dx, dy) = (to.x.wrapping_sub(from.x), to.y.wrapping_sub(from.y));
        dx.unsigned_abs().max(dy.unsigned_abs()) == 1
            && self.mask(from) >> step_towards(dx, dy) & 1 == 1
    }

    #[inline]
    pub(crate) fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + Clone + use<> {
        steps_from(cell, self.mask(cell))
    }

    #[inline]
    pub(super) fn refresh(&mut self, cell: Cell, solid: &Obstacles, topology: Topology) {
        let [above, beside, below] = solid.rows.three_ahead(cell.y, cell.x - 1);
        let (above, beside, below) = (!above as u8 & 7, !beside as u8 & 7, !below as u8 & 7);
        let open = above | (beside & 1) << 3 | (beside & 4) << 2 | below << 5;
        let index = self.index(cell);
        self.masks[index] = if beside & 2 == 0 {
            0
        } else {
            topology.moves(open, cell)
        };
    }
}

#[inline]
pub(super) fn steps_from(cell: Cell, mask: u8) -> impl Iterator<Item = Cell> + Clone {
    each_bit(mask).map(move |step| cell.offset(STEPS[step].0, STEPS[step].1))
}
