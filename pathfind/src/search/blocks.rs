//! A grid cut into blocks: the parts of each patch that are joined within it.
//!
//! Blocks are linked wherever a step joins them, so they connect exactly as cells do. They depend on the grid alone,
//! and are worked out where a search first goes and kept until the grid changes.

use std::ops::Range;

use crate::costs::SIDE;
use crate::grid::Fingerprint;
use crate::{Cell, Grid};

#[derive(Clone, Default)]
pub(super) struct Blocks {
    grid: Option<Fingerprint>,
    patches_per_row: usize,
    /// Where each patch is in `labels`, if it has been cut.
    slots: Vec<u32>,
    /// For each patch its first block, and how many blocks after that each open cell's is.
    labels: Vec<(BlockId, [u8; SIDE * SIDE])>,
    pub(super) all: Vec<Block>,
    pub(super) links: Vec<BlockId>,
}

/// It depends on the order in which patches were cut, so no result may.
pub(super) type BlockId = u32;

#[derive(Clone)]
pub(super) struct Block {
    /// A bit for each of its cells in the patch, row by row.
    cells: u64,
    /// The mean multiplier of their terrain.
    pub(super) terrain: f32,
    /// Its cell that is nearest the mean of them all.
    pub(super) centre: Cell,
    /// It is so strewn with obstacles that its centre says little of the way through it.
    is_cramped: bool,
    links: Option<Range<u32>>,
}

const UNCUT: u32 = u32::MAX;

impl Blocks {
    pub(super) fn fit(&mut self, grid: &Grid) {
        if self.grid.replace(grid.fingerprints.movement) != Some(grid.fingerprints.movement) {
            self.patches_per_row = (grid.width() as usize).div_ceil(SIDE);
            self.slots.clear();
            self.slots.resize(
                self.patches_per_row * (grid.height() as usize).div_ceil(SIDE),
                UNCUT,
            );
            self.labels.clear();
            self.all.clear();
            self.links.clear();
        }
    }

    /// The block of an open cell, if its patch has been cut.
    #[inline(always)]
    pub(super) fn known(&self, cell: Cell) -> Option<BlockId> {
        let (first, labels) = self.labels.get(self.slots[self.patch(cell)] as usize)?;
        Some(first + u32::from(labels[bit(cell)]))
    }

    /// The block of an open cell.
    #[inline]
    pub(super) fn holding(&mut self, grid: &Grid, cell: Cell) -> BlockId {
        if self.slots[self.patch(cell)] == UNCUT {
            self.cut(grid, corner(cell));
        }
        self.known(cell).unwrap_or_default()
    }

    /// Where in `links` the blocks next to this one are.
    #[inline]
    pub(super) fn neighbours(&mut self, grid: &Grid, id: BlockId) -> Range<u32> {
        const EDGES: u64 = 0xff81_8181_8181_81ff;
        let Block {
            cells,
            centre,
            links,
            ..
        } = self.all[id as usize].clone();
        links.unwrap_or_else(|| {
            let (first, patch) = (self.links.len(), corner(centre));
            let beyond =
                cells_in(patch, cells & EDGES).flat_map(|cell| grid.moves.neighbours(cell));
            for cell in beyond.filter(|&cell| corner(cell) != patch) {
                let other = self.holding(grid, cell);
                if !self.links[first..].contains(&other) {
                    self.links.push(other);
                }
            }
            self.all[id as usize]
                .links
                .insert(first as u32..self.links.len() as u32)
                .clone()
        })
    }

    /// The centres of the blocks next to one that is cramped. It must have been asked for its [neighbours](Self::neighbours).
    pub(super) fn alternatives(&self, id: BlockId) -> impl Iterator<Item = Cell> {
        let block = &self.all[id as usize];
        let links = block
            .links
            .clone()
            .filter(|_| block.is_cramped)
            .into_iter()
            .flatten();
        links.map(|link| self.all[self.links[link as usize] as usize].centre)
    }

    #[inline(always)]
    fn patch(&self, cell: Cell) -> usize {
        cell.y as usize / SIDE * self.patches_per_row + cell.x as usize / SIDE
    }

    #[inline(never)]
    fn cut(&mut self, grid: &Grid, patch: Cell) {
        let rows = (0..SIDE as i32).take_while(|dy| patch.y + dy < grid.height() as i32);
        let row = |dy| (!grid.solid.rows.ahead(patch.y + dy, patch.x) & 0xff) << (dy * SIDE as i32);
        let mut open: u64 = rows.map(row).sum();
        let (first, mut labels) = (self.all.len(), [0; SIDE * SIDE]);
        while open != 0 {
            let cells = flood(grid, patch, open & open.wrapping_neg());
            open &= !cells;
            let (count, members) = (cells.count_ones() as i32, cells_in(patch, cells));
            let sum = members
                .clone()
                .fold(Cell::default(), |sum, cell| sum.offset(cell.x, cell.y));
            let off_centre =
                |cell: &Cell| (cell.x * count - sum.x).abs() + (cell.y * count - sum.y).abs();
            members
                .clone()
                .for_each(|cell| labels[bit(cell)] = (self.all.len() - first) as u8);
            let steps: u32 = members
                .clone()
                .map(|cell| grid.moves.mask(cell).count_ones())
                .sum();
            let most_steps = grid.topology().moves(u8::MAX, patch).count_ones() * count as u32;
            self.all.push(Block {
                is_cramped: 3 * steps < 2 * most_steps,
                cells,
                terrain: members.clone().map(|cell| grid.terrain(cell)).sum::<f32>() / count as f32,
                centre: members.min_by_key(off_centre).unwrap_or(patch),
                links: None,
            });
        }
        let at = self.patch(patch);
        self.slots[at] = self.labels.len() as u32;
        self.labels.push((first as BlockId, labels));
    }
}

/// All that can be reached from `seed` without leaving the patch.
fn flood(grid: &Grid, patch: Cell, seed: u64) -> u64 {
    let (mut reached, mut fresh) = (seed, seed);
    while fresh != 0 {
        let next = cells_in(patch, fresh).flat_map(|cell| grid.moves.neighbours(cell));
        let next = next
            .filter(|&cell| corner(cell) == patch)
            .fold(0, |mask, cell| mask | 1 << bit(cell));
        (reached, fresh) = (reached | next, next & !reached);
    }
    reached
}

fn cells_in(patch: Cell, mut mask: u64) -> impl Iterator<Item = Cell> + Clone {
    std::iter::from_fn(move || {
        let bit = mask.trailing_zeros() as i32;
        mask &= mask.checked_sub(1)?;
        Some(patch.offset(bit % SIDE as i32, bit / SIDE as i32))
    })
}

/// The top left cell of the patch that holds `cell`.
#[inline(always)]
pub(super) fn corner(cell: Cell) -> Cell {
    Cell::new(cell.x & -(SIDE as i32), cell.y & -(SIDE as i32))
}

#[inline(always)]
fn bit(cell: Cell) -> usize {
    cell.y as usize % SIDE * SIDE + cell.x as usize % SIDE
}
