//! A* from cell to cell.

use super::aim::Aim;
use super::board::{Board, NO_STEP};
use super::queue::{NARROW, Queue};
use crate::topology::{STEPS, STRAIGHT_STEPS, each_bit};
use crate::{Cell, Costs, Grid};

/// The memory of a best-first search.
#[derive(Clone, Default)]
pub(super) struct Frontier {
    pub(super) board: Board,
    pub(super) queue: Queue,
    pub(super) expansions: u64,
    /// The expanded cell with the least estimate, and that estimate.
    pub(super) closest: (Cell, f64),
    /// Any step into or out of a cell this dear raises the key by a bucket's width or more. Nothing
    /// else in its bucket can then improve it or be improved by it, so it need not wait its turn.
    loose_price: f32,
}

/// What is known of how fast estimates fall along a route.
#[derive(Clone, Copy)]
pub(super) enum Descent {
    /// Before haste, by no more than the least multiplier per unit of length.
    Gentle,
    /// Hardly at all.
    Slight,
    /// Perhaps by all that a step costs, or there are goals to compare: cells must be taken in strict order.
    Any,
}

/// Why a search stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stop {
    Goal(Cell),
    Budget,
    Exhausted,
}

impl Stop {
    pub(super) fn goal(self) -> Option<Cell> {
        match self {
            Self::Goal(goal) => Some(goal),
            Self::Budget | Self::Exhausted => None,
        }
    }
}

impl Frontier {
    /// Starts afresh, with steps likely to cost what they do at `start`.
    pub(super) fn reset(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        least: f32,
        start: Cell,
        descent: Descent,
    ) {
        self.board.reset(grid, least);
        self.board.prepare(start, grid, costs);
        let (price, floor) = (
            self.board.prices[self.board.index(start)],
            least * grid.least_terrain(),
        );
        let narrow = price * NARROW as f32;
        let wide = ((price - floor) / 4.0).min(floor / 8.0);
        let (width, loose_price) = match descent {
            Descent::Gentle if wide > 2.0 * narrow => (wide, floor + 2.01 * wide),
            Descent::Slight => (floor.max(price / 64.0) * 0.9, 0.0),
            _ => (narrow, f32::INFINITY),
        };
        self.queue.reset(width.into());
        self.loose_price = loose_price;
        (self.expansions, self.closest) = (0, (start, f64::INFINITY));
    }

    /// Adds a cell to start from, at a cost that is not negative.
    pub(super) fn seed(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        cell: Cell,
        spent: f64,
        estimate: f64,
    ) {
        self.board.prepare(cell, grid, costs);
        let index = self.board.index(cell);
        (self.board.spent[index], self.board.arrivals[index]) = (spent, NO_STEP);
        self.queue.push(spent + estimate, cell.pack());
    }

    /// Makes the cost of the most promising open cell final, and returns the cell with that cost.
    #[inline(always)]
    pub(super) fn close_next(&mut self, aim: &impl Aim, limit: u64) -> Result<(Cell, f64), Stop> {
        if self.expansions >= limit {
            return Err(Stop::Budget);
        }
        let board = &mut self.board;
        let is_open = |item| board.spent[board.index(Cell::unpack(item))].is_sign_positive();
        let is_loose = |item| board.prices[board.index(Cell::unpack(item))] >= self.loose_price;
        let (key, item) = self.queue.pop(is_open, is_loose).ok_or(Stop::Exhausted)?;
        let cell = Cell::unpack(item);
        if aim.is_goal(cell) {
            return Err(Stop::Goal(cell));
        }
        let index = board.index(cell);
        let spent = board.spent[index];
        board.spent[index] = -spent;
        self.expansions += 1;
        if key - spent < self.closest.1 {
            self.closest = (cell, key - spent);
        }
        Ok((cell, spent))
    }

    /// As [`advance`](Self::advance) towards one goal, using the costs' landmarks if they have any.
    pub(super) fn seek(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        goal: Cell,
        plain: impl Aim + Copy,
        haste: f64,
        limit: u64,
    ) -> Stop {
        match costs
            .guided()
            .and_then(|guided| guided.aim(grid, goal, plain, haste))
        {
            Some(guided) => self.advance(grid, costs, &guided, haste, limit),
            None => self.advance(grid, costs, &plain, haste, limit),
        }
    }

    /// Expands cells until a goal comes up or there have been `limit` expansions in all.
    /// `haste` is what the aim multiplies its estimates by.
    pub(super) fn advance(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        aim: &impl Aim,
        haste: f64,
        limit: u64,
    ) -> Stop {
        let half_diagonal = grid.topology().diagonal() / 2.0;
        let half_lengths: [f64; 8] = std::array::from_fn(|step| {
            if STRAIGHT_STEPS >> step & 1 == 1 {
                0.5
            } else {
                half_diagonal
            }
        });
        loop {
            let (cell, spent) = match self.close_next(aim, limit) {
                Ok(closed) => closed,
                Err(stop) => return stop,
            };
            let board = &mut self.board;
            board.prepare_round(cell, grid, costs);
            let index = board.index(cell);
            let price = f64::from(board.prices[index]);
            let (prices, known) = (
                ring(&board.prices, index, board.stride),
                ring(&board.spent, index, board.stride),
            );
            // Trying all eight without a branch beats guessing which are open and which improve.
            let offers: [f64; 8] = std::array::from_fn(|step| {
                spent + (price + f64::from(prices[step])) * half_lengths[step]
            });
            let better = (0..8).fold(0, |mask, step| {
                mask | u8::from(offers[step] < known[step]) << step
            });
            // Most diagonal offers would soon be beaten from a cell beside the step, and leave a stale
            // entry in the queue. Charging that rival step with haste keeps the bound on excess cost.
            let rival = |side: usize, corner: usize| {
                known[side].abs()
                    + (f64::from(prices[side]) + f64::from(prices[corner])) * (0.5 * haste)
            };
            let beaten = |corner: usize, a: usize, b: usize| {
                u8::from((rival(a, corner) < offers[corner]) | (rival(b, corner) < offers[corner]))
                    << corner
            };
            let beaten = beaten(0, 1, 3) | beaten(2, 1, 4) | beaten(5, 3, 6) | beaten(7, 4, 6);
            for step in each_bit(better & !beaten & grid.moves.mask(cell)) {
                let next = cell.offset(STEPS[step].0, STEPS[step].1);
                let index = board.index(next);
                (board.spent[index], board.arrivals[index]) = (offers[step], step as u8);
                self.queue
                    .push(offers[step] + aim.estimate(next), next.pack());
            }
        }
    }
}

/// The eight values round `index`, in the order of [`STEPS`].
#[inline(always)]
fn ring<T: Copy>(values: &[T], index: usize, stride: usize) -> [T; 8] {
    let row = |centre: usize| &values[centre - 1..centre + 2];
    let (above, beside, below) = (row(index - stride), row(index), row(index + stride));
    [
        above[0], above[1], above[2], beside[0], beside[2], below[0], below[1], below[2],
    ]
}
