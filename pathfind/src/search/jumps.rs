//! Jump-point search, for eight neighbours and one cost everywhere.
//!
//! It follows only routes that take diagonal steps first and turn at corners. Straight runs are
//! scanned a word at a time, and only corners enter the queue.

use super::aim::{Aim, Square};
use super::frontier::Stop;
use super::queue::Queue;
use crate::grid::Lines;
use crate::topology::{STEPS, each_bit, step_towards};
use crate::{Cell, Grid};

/// The corners found so far. Costs are plain lengths.
#[derive(Clone, Default)]
pub(super) struct Jumps {
    pub(super) expansions: u64,
    /// The expanded corner nearest the goal, and its estimate.
    pub(super) closest: (Cell, f64),
    corners: Vec<Corner>,
    /// Where each cell is in `corners`. A slot counts only if that corner agrees, so none needs clearing.
    slots: Vec<u32>,
    queue: Queue,
}

#[derive(Clone, Copy)]
struct Corner {
    cell: Cell,
    /// Negated once final.
    spent: f64,
    parent: u32,
    /// The straight step by which it was reached; none for the start.
    heading: (i8, i8),
}

/// The expansion of one corner.
struct Scan<'a> {
    jumps: &'a mut Jumps,
    grid: &'a Grid,
    goal: Cell,
    aim: Square,
    parent: u32,
}

impl Jumps {
    /// How far apart corners tend to be.
    const STRIDE: f64 = 16.0;

    pub(super) fn reset(&mut self, grid: &Grid, start: Cell, estimate: f64) {
        let cells = grid.width() as usize * grid.height() as usize;
        if self.slots.len() < cells {
            self.slots = vec![0; cells];
        }
        self.slots[grid.moves.index(start)] = 0;
        self.corners.clear();
        self.corners.push(Corner {
            cell: start,
            spent: 0.0,
            parent: u32::MAX,
            heading: (0, 0),
        });
        self.queue.reset(Self::STRIDE);
        self.queue.push(estimate, 0);
        (self.expansions, self.closest) = (0, (start, estimate));
    }

    /// Expands corners until the goal comes up or there have been `limit` expansions in all.
    pub(super) fn advance(&mut self, grid: &Grid, goal: Cell, aim: Square, limit: u64) -> Stop {
        while self.expansions < limit {
            let Some((key, parent)) = self
                .queue
                .pop(|slot| self.corners[slot as usize].spent.is_sign_positive())
            else {
                return Stop::Exhausted;
            };
            let corner = self.corners[parent as usize];
            if corner.cell == goal {
                return Stop::Goal(goal);
            }
            self.corners[parent as usize].spent = -corner.spent;
            self.expansions += 1;
            if key - corner.spent < self.closest.1 {
                self.closest = (corner.cell, key - corner.spent);
            }
            Scan {
                jumps: self,
                grid,
                goal,
                aim,
                parent,
            }
            .expand(corner);
        }
        Stop::Budget
    }

    /// Replaces `cells` with the way from the start to the corner at `end`.
    pub(super) fn trace(&self, grid: &Grid, end: Cell, cells: &mut Vec<Cell>) {
        let mut corner = &self.corners[self.slots[grid.moves.index(end)] as usize];
        cells.clear();
        while let Some(parent) = self.corners.get(corner.parent as usize) {
            let (dx, dy) = (corner.cell.x - parent.cell.x, corner.cell.y - parent.cell.y);
            let along = |step: i32| {
                parent.cell.offset(
                    dx.signum() * step.min(dx.abs()),
                    dy.signum() * step.min(dy.abs()),
                )
            };
            cells.extend((1..dx.abs().max(dy.abs()) + 1).rev().map(along));
            corner = parent;
        }
        cells.push(corner.cell);
        cells.reverse();
    }
}

impl Scan<'_> {
    #[inline(always)]
    fn expand(
        &mut self,
        Corner {
            cell,
            spent,
            heading,
            ..
        }: Corner,
    ) {
        let (dx, dy) = (i32::from(heading.0), i32::from(heading.1));
        let mut wanted = u8::MAX;
        if heading != (0, 0) {
            wanted = 1 << step_towards(dx, dy);
            for (sx, sy) in [(dy, dx), (-dy, -dx)] {
                let turns = 1 << step_towards(sx, sy) | 1 << step_towards(dx + sx, dy + sy);
                wanted |= turns * u8::from(self.grid.solid.blocks(cell.offset(sx - dx, sy - dy)));
            }
        }
        for step in each_bit(wanted & self.grid.moves.mask(cell)) {
            match STEPS[step] {
                (-1, -1) => self.diagonal::<-1, -1>(cell, spent),
                (1, -1) => self.diagonal::<1, -1>(cell, spent),
                (-1, 1) => self.diagonal::<-1, 1>(cell, spent),
                (1, 1) => self.diagonal::<1, 1>(cell, spent),
                (-1, _) => self.straight::<-1, 0>(cell, spent),
                (1, _) => self.straight::<1, 0>(cell, spent),
                (_, -1) => self.straight::<0, -1>(cell, spent),
                _ => self.straight::<0, 1>(cell, spent),
            }
        }
    }

    fn diagonal<const DX: i32, const DY: i32>(&mut self, mut cell: Cell, mut spent: f64) {
        while self.grid.moves.mask(cell) >> step_towards(DX, DY) & 1 == 1 {
            (cell, spent) = (
                cell.offset(DX, DY),
                spent + crate::Topology::Eight.diagonal(),
            );
            if cell == self.goal {
                return self.offer(cell, spent, (0, 0));
            }
            self.straight::<DX, 0>(cell, spent);
            self.straight::<0, DY>(cell, spent);
        }
    }

    #[inline(always)]
    fn straight<const DX: i32, const DY: i32>(&mut self, cell: Cell, spent: f64) {
        let (goal, solid) = (self.goal, &self.grid.solid);
        let (lines, line, at, is_in_line, to_goal) = if DY == 0 {
            (
                &solid.rows,
                cell.y,
                cell.x,
                goal.y == cell.y,
                (goal.x - cell.x) * DX,
            )
        } else {
            (
                &solid.columns,
                cell.x,
                cell.y,
                goal.x == cell.x,
                (goal.y - cell.y) * DY,
            )
        };
        let (distance, is_wall) = run(lines, line, at, DX + DY);
        if is_in_line && (1..distance).contains(&to_goal) {
            self.offer(goal, spent + f64::from(to_goal), (0, 0));
        } else if !is_wall {
            self.offer(
                cell.offset(DX * distance, DY * distance),
                spent + f64::from(distance),
                (DX as i8, DY as i8),
            );
        }
    }

    #[inline(never)]
    fn offer(&mut self, cell: Cell, spent: f64, heading: (i8, i8)) {
        let Jumps {
            corners,
            slots,
            queue,
            ..
        } = self.jumps;
        let corner = Corner {
            cell,
            spent,
            parent: self.parent,
            heading,
        };
        let slot = &mut slots[self.grid.moves.index(cell)];
        match corners
            .get_mut(*slot as usize)
            .filter(|known| known.cell == cell)
        {
            Some(known) if known.spent <= spent => return,
            Some(known) => *known = corner,
            None => {
                *slot = corners.len() as u32;
                corners.push(corner);
            }
        }
        queue.push(spent + self.aim.estimate(cell), *slot);
    }
}

/// How far along a line the next wall or corner is, and whether it is a wall.
/// A corner is where a side opens after being blocked.
#[inline(always)]
fn run(lines: &Lines, line: i32, from: i32, sign: i32) -> (i32, bool) {
    let mut gone = 0;
    loop {
        let (stop, wall);
        if sign > 0 {
            let [left, own, right] = lines.three_ahead(line, from + gone);
            stop = (own | left << 1 & !left | right << 1 & !right).trailing_zeros();
            wall = own.wrapping_shr(stop) & 1;
        } else {
            let [left, own, right] = lines.three_behind(line, from - gone);
            stop = (own | left >> 1 & !left | right >> 1 & !right).leading_zeros();
            wall = own.wrapping_shl(stop) >> 63;
        }
        if (stop as i32) < Lines::WINDOW {
            return (gone + stop as i32, wall == 1);
        }
        gone += Lines::WINDOW - 1;
    }
}
