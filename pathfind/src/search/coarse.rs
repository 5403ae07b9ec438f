//! The first pass of a multi-resolution search: A* over blocks, from the goals back to the start.

use super::aim::Aim;
use super::blocks::{BlockId, Blocks};
use super::queue::{NARROW, Queue};
use crate::costs::{SIDE, confine};
use crate::{Cell, Costs, Grid};

#[derive(Clone, Default)]
pub(super) struct Coarse {
    pub(super) expansions: u64,
    blocks: Blocks,
    /// One for each block.
    visits: Vec<Visit>,
    generation: u64,
    least: f32,
    /// Its items are the blocks' centres.
    queue: Queue,
}

/// What one search knows of a block.
#[derive(Clone, Copy, Default)]
struct Visit {
    generation: u64,
    /// The multiplier at its centre, times its mean terrain.
    price: f64,
    /// From here to a goal. Negated once final.
    remaining: f64,
    /// Where that is measured from: the centre, or a goal.
    anchor: Cell,
    /// The next block on the way there.
    onward: Option<BlockId>,
}

impl Coarse {
    /// `to_start` estimates the cost of getting to the start.
    pub(super) fn reset(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        least: f32,
        goals: &[Cell],
        to_start: &impl Aim,
    ) {
        self.blocks.fit(grid);
        (self.generation, self.expansions, self.least) = (self.generation + 1, 0, least);
        for (position, &goal) in goals.iter().enumerate() {
            let id = self.blocks.holding(grid, goal);
            let visit = self.visit(costs, id);
            let price = visit.price;
            (visit.remaining, visit.anchor) = (0.0, goal);
            if position == 0 {
                self.queue.reset(price * SIDE as f64 * NARROW);
            }
            self.queue.push(
                to_start.estimate(goal),
                self.blocks.all[id as usize].centre.pack(),
            );
        }
    }

    /// Expands blocks until that of `start` comes up, and says whether it has, within `limit` expansions in all.
    pub(super) fn advance(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        start: Cell,
        to_start: &impl Aim,
        limit: u64,
    ) -> bool {
        let last = self.blocks.holding(grid, start);
        self.blocks.neighbours(grid, last);
        while self.expansions < limit {
            let block = |item| self.blocks.known(Cell::unpack(item)).unwrap_or_default();
            let is_open = |item| {
                self.visits[block(item) as usize]
                    .remaining
                    .is_sign_positive()
            };
            let next = self
                .queue
                .pop(is_open, |_| false)
                .map(|(_, item)| block(item));
            let Some(id) = next.filter(|&id| id != last) else {
                return true;
            };
            let here = self.visits[id as usize];
            self.visits[id as usize].remaining = -here.remaining;
            self.expansions += 1;
            for link in self.blocks.neighbours(grid, id) {
                let there = self.visit(costs, self.blocks.links[link as usize]);
                let centre = there.anchor;
                let remaining = here.remaining
                    + grid.topology().distance(centre, here.anchor) * (here.price + there.price)
                        / 2.0;
                if remaining < there.remaining {
                    (there.remaining, there.onward) = (remaining, Some(id));
                    self.queue
                        .push(remaining + to_start.estimate(centre), centre.pack());
                }
            }
        }
        false
    }

    /// A cell of each patch on the way from `start` to a goal. Where that crosses a corner, a patch beside it counts too.
    pub(super) fn corridor(&self, start: Cell) -> impl Iterator<Item = Cell> {
        let chain = std::iter::successors(self.blocks.known(start), |&id| {
            self.visits[id as usize].onward
        });
        let mut last = start;
        chain.flat_map(move |id| {
            let next = self.blocks.all[id as usize].centre;
            let last = std::mem::replace(&mut last, next);
            [next, Cell::new(next.x, last.y)]
                .into_iter()
                .chain(self.blocks.alternatives(id))
        })
    }

    #[inline(always)]
    fn visit(&mut self, costs: &dyn Costs, id: BlockId) -> &mut Visit {
        if self
            .visits
            .get(id as usize)
            .is_none_or(|visit| visit.generation != self.generation)
        {
            self.price(costs, id);
        }
        &mut self.visits[id as usize]
    }

    #[inline(never)]
    fn price(&mut self, costs: &dyn Costs, id: BlockId) {
        let block = &self.blocks.all[id as usize];
        self.visits.resize(
            self.visits.len().max(self.blocks.all.len()),
            Visit::default(),
        );
        self.visits[id as usize] = Visit {
            generation: self.generation,
            price: f64::from(confine(costs.multiplier(block.centre), self.least) * block.terrain),
            remaining: f64::INFINITY,
            anchor: block.centre,
            onward: None,
        };
    }
}
