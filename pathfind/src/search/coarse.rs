//! Search over blocks of cells that are larger the farther they are from the start and from obstacles.
//!
//! A block is wholly open and joined to another by a real step, so blocks connect exactly as cells do.

use super::aim::{Aim, Several};
use super::frontier::Stop;
use super::nodes::{Node, Nodes};
use crate::costs::{Patch, SIDE};
use crate::topology::step_towards;
use crate::{Cell, Costs, Grid};

/// The blocks found so far, each known by its top left cell.
#[derive(Clone, Default)]
pub(super) struct Coarse {
    pub(super) nodes: Nodes<Crossing>,
    partition: Partition,
}

/// The step by which a block was entered.
#[derive(Clone, Copy, Default)]
pub(super) struct Crossing {
    from: Cell,
    to: Cell,
    block: Block,
}

#[derive(Clone, Copy, Default)]
struct Block {
    corner: Cell,
    size: i32,
    /// The mean multiplier.
    price: f32,
}

/// The patches that have been cut into blocks.
#[derive(Clone, Default)]
struct Partition {
    start: Cell,
    fine_radius: i64,
    least: f32,
    patches: Vec<CutPatch>,
    /// Where each patch is in `patches`, if that one agrees.
    slots: Vec<u32>,
}

#[derive(Clone)]
struct CutPatch {
    /// A block's top left cell holds the block's mean.
    prices: Patch,
    sizes: [[u8; SIDE]; SIDE],
}

impl Coarse {
    pub(super) fn reset(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        least: f32,
        start: Cell,
        fine_radius: u32,
        estimate: f64,
    ) {
        let partition = &mut self.partition;
        (partition.start, partition.fine_radius, partition.least) =
            (start, fine_radius.into(), least);
        partition.patches.clear();
        let count =
            (grid.width() as usize).div_ceil(SIDE) * (grid.height() as usize).div_ceil(SIDE);
        partition.slots.resize(count.max(partition.slots.len()), 0);
        let block = partition.block(grid, costs, start);
        self.nodes.reset(
            grid,
            block.corner,
            Crossing {
                from: start,
                to: start,
                block,
            },
            estimate,
            4.0 * f64::from(block.price),
        );
    }

    /// Expands blocks until one with a goal comes up or there have been `limit` expansions in all.
    pub(super) fn advance(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        aim: &Several<'_>,
        limit: u64,
    ) -> Stop {
        loop {
            let holds_goal =
                |node: &Node<Crossing>| aim.has_goal_within(node.cell, node.arrival.block.last());
            let (parent, node) = match self.nodes.close_next(holds_goal, limit) {
                Ok(closed) => closed,
                Err(stop) => return stop,
            };
            let here = node.arrival.block;
            let mut cross = |from: Cell, (dx, dy): (i32, i32)| {
                if grid.moves.mask(from) >> step_towards(dx, dy) & 1 == 0 {
                    return 1;
                }
                let to = from.offset(dx, dy);
                let block = self.partition.block(grid, costs, to);
                let cost = grid.topology().distance(here.centre(), block.centre())
                    * f64::from(here.price + block.price)
                    / 2.0;
                let next = Node {
                    cell: block.corner,
                    spent: node.spent + cost,
                    parent,
                    arrival: Crossing { from, to, block },
                };
                self.nodes
                    .offer(grid, next, |_| aim.estimate(block.centre()));
                block.size
            };
            let (first, last) = (here.corner, here.last());
            let (top_right, bottom_left) = (Cell::new(last.x, first.y), Cell::new(first.x, last.y));
            for (from, (dx, dy)) in [
                (first, (0, -1)),
                (first, (-1, 0)),
                (top_right, (1, 0)),
                (bottom_left, (0, 1)),
            ] {
                let mut along = 0;
                while along < here.size {
                    along += cross(from.offset(along * dy * dy, along * dx * dx), (dx, dy));
                }
            }
            for (from, step) in [
                (first, (-1, -1)),
                (top_right, (1, -1)),
                (bottom_left, (-1, 1)),
                (last, (1, 1)),
            ] {
                cross(from, step);
            }
        }
    }

    /// Replaces `cells` with a plain walk through the blocks from the start to where the search stopped.
    pub(super) fn trace(&self, grid: &Grid, stop: Stop, cells: &mut Vec<Cell>) {
        cells.clear();
        let mut exit = None;
        for Crossing { from, to, block } in self.nodes.lineage(grid, stop).map(|node| node.arrival)
        {
            let is_inside = |cell: &Cell| {
                (block.corner.x..=block.last().x).contains(&cell.x)
                    && (block.corner.y..=block.last().y).contains(&cell.y)
            };
            let towards_entry = |&cell: &Cell| {
                let steps = grid
                    .neighbours(cell)
                    .filter(|next| cell != to && is_inside(next));
                steps.min_by_key(|&next| grid.topology().distance(next, to).to_bits())
            };
            cells.extend(std::iter::successors(exit.or(Some(to)), towards_entry));
            exit = Some(from);
        }
        cells.reverse();
    }
}

impl Block {
    fn centre(self) -> Cell {
        self.corner.offset(self.size / 2, self.size / 2)
    }

    fn last(self) -> Cell {
        self.corner.offset(self.size - 1, self.size - 1)
    }
}

impl Partition {
    /// The block that holds an open cell.
    #[inline]
    fn block(&mut self, grid: &Grid, costs: &dyn Costs, cell: Cell) -> Block {
        let aligned = |size: i32| Cell::new(cell.x & -size, cell.y & -size);
        let at = cell.y as usize / SIDE * (grid.width() as usize).div_ceil(SIDE)
            + cell.x as usize / SIDE;
        if self
            .patches
            .get(self.slots[at] as usize)
            .is_none_or(|patch| patch.prices.corner != aligned(SIDE as i32))
        {
            self.slots[at] = self.patches.len() as u32;
            self.patches
                .push(self.cut(grid, costs, aligned(SIDE as i32)));
        }
        let patch = &self.patches[self.slots[at] as usize];
        let size = patch.sizes[cell.y as usize % SIDE][cell.x as usize % SIDE].into();
        let corner = aligned(size);
        Block {
            corner,
            size,
            price: patch.prices.values[corner.y as usize % SIDE][corner.x as usize % SIDE],
        }
    }

    /// Merges cells into blocks of 2, those into blocks of 4, and those into one of 8, wherever that is allowed.
    #[inline(never)]
    fn cut(&self, grid: &Grid, costs: &dyn Costs, corner: Cell) -> CutPatch {
        let mut prices = Patch::priced(grid, costs, self.least, corner);
        let mut sizes = [[0; SIDE]; SIDE];
        for (dy, row) in (0..).zip(&mut sizes[..prices.rows]) {
            let open = !grid.solid.rows.ahead(corner.y + dy, corner.x);
            *row = std::array::from_fn(|dx| (open >> dx & 1) as u8);
        }
        for half in [1, 2, 4] {
            let size = 2 * half;
            for y in (0..SIDE).step_by(size) {
                for x in (0..SIDE).step_by(size) {
                    let quarters = [(x, y), (x + half, y), (x, y + half), (x + half, y + half)];
                    let gap =
                        |low: i32, start: i32| (low - start).max(start - (low + size as i32 - 1));
                    let gap = gap(corner.x + x as i32, self.start.x)
                        .max(gap(corner.y + y as i32, self.start.y));
                    if i64::from(gap) > self.fine_radius * half as i64
                        && quarters
                            .iter()
                            .all(|&(x, y)| usize::from(sizes[y][x]) == half)
                    {
                        prices.values[y][x] = quarters
                            .iter()
                            .map(|&(x, y)| prices.values[y][x])
                            .sum::<f32>()
                            / 4.0;
                        sizes[y..y + size]
                            .iter_mut()
                            .for_each(|row| row[x..x + size].fill(size as u8));
                    }
                }
            }
        }
        CutPatch { prices, sizes }
    }
}
