//! Jump-point search, for eight neighbours and one cost everywhere.
//!
//! It follows only routes that take diagonal steps first and turn at corners. Straight runs are
//! scanned a word at a time, and only corners enter the queue.

use super::aim::{Aim, Square};
use super::frontier::Stop;
use super::nodes::{Node, NodeId, Nodes};
use crate::grid::Lines;
use crate::topology::{STEPS, each_bit, step_towards};
use crate::{Cell, Grid, Topology};

/// The corners found so far. Costs are plain lengths.
#[derive(Clone, Default)]
pub(super) struct Jumps {
    pub(super) corners: Nodes<Heading>,
}

/// The straight step by which a corner was reached; none for the start.
type Heading = (i8, i8);

/// The expansion of one corner.
struct Scan<'a> {
    corners: &'a mut Nodes<Heading>,
    grid: &'a Grid,
    goal: Cell,
    aim: Square,
    parent: NodeId,
}

impl Jumps {
    /// How far apart corners tend to be.
    const STRIDE: f64 = 16.0;

    pub(super) fn reset(&mut self, grid: &Grid, start: Cell, estimate: f64) {
        self.corners
            .reset(grid, start, (0, 0), estimate, Self::STRIDE);
    }

    /// Expands corners until the goal comes up or there have been `limit` expansions in all.
    pub(super) fn advance(&mut self, grid: &Grid, goal: Cell, aim: Square, limit: u64) -> Stop {
        loop {
            match self.corners.close_next(|corner| corner.cell == goal, limit) {
                Ok((parent, corner)) => Scan {
                    corners: &mut self.corners,
                    grid,
                    goal,
                    aim,
                    parent,
                }
                .expand(corner),
                Err(stop) => return stop,
            }
        }
    }

    /// Replaces `cells` with the way from the start to where the search stopped.
    pub(super) fn trace(&self, grid: &Grid, stop: Stop, cells: &mut Vec<Cell>) {
        cells.clear();
        for from in self.corners.lineage(grid, stop).map(|corner| corner.cell) {
            let Some(&to) = cells.last() else {
                cells.push(from);
                continue;
            };
            let (dx, dy) = (to.x - from.x, to.y - from.y);
            let along = |step: i32| {
                from.offset(
                    dx.signum() * step.min(dx.abs()),
                    dy.signum() * step.min(dy.abs()),
                )
            };
            cells.extend((0..dx.abs().max(dy.abs())).rev().map(along));
        }
        cells.reverse();
    }
}

impl Scan<'_> {
    #[inline(always)]
    fn expand(
        &mut self,
        Node {
            cell,
            spent,
            arrival: heading,
            ..
        }: Node<Heading>,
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
            (cell, spent) = (cell.offset(DX, DY), spent + Topology::Eight.diagonal());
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
    fn offer(&mut self, cell: Cell, spent: f64, arrival: Heading) {
        let corner = Node {
            cell,
            spent,
            parent: self.parent,
            arrival,
        };
        self.corners
            .offer(self.grid, corner, |cell| self.aim.estimate(cell));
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
