//! What a search heads for, and its estimate of the cost still to pay.

use crate::{Cell, Topology};

pub(super) trait Aim {
    /// The heuristic (h).
    fn estimate(&self, cell: Cell) -> f64;

    fn is_goal(&self, cell: Cell) -> bool;
}

/// No goal, which makes A* Dijkstra's algorithm.
pub(super) struct Everywhere;

impl Aim for Everywhere {
    #[inline(always)]
    fn estimate(&self, _: Cell) -> f64 {
        0.0
    }

    #[inline(always)]
    fn is_goal(&self, _: Cell) -> bool {
        false
    }
}

/// One goal among squares.
#[derive(Clone, Copy)]
pub(super) struct Square {
    goal: Cell,
    per_long: f64,
    per_short: f64,
}

impl Square {
    /// `rate` is the estimate per unit of length.
    pub(super) fn new(goal: Cell, topology: Topology, rate: f64) -> Self {
        let per_short = if topology == Topology::Four {
            1.0
        } else {
            topology.diagonal() - 1.0
        };
        Self {
            goal,
            per_long: rate,
            per_short: per_short * rate,
        }
    }
}

impl Aim for Square {
    #[inline(always)]
    fn estimate(&self, cell: Cell) -> f64 {
        let (dx, dy) = ((cell.x - self.goal.x).abs(), (cell.y - self.goal.y).abs());
        f64::from(dx.max(dy)) * self.per_long + f64::from(dx.min(dy)) * self.per_short
    }

    #[inline(always)]
    fn is_goal(&self, cell: Cell) -> bool {
        cell == self.goal
    }
}

/// Any number of goals on any grid.
#[derive(Clone, Copy)]
pub(super) struct Several<'a> {
    /// Sorted.
    goals: &'a [Cell],
    /// A box round the goals, if they are too many to measure one by one.
    bounds: Option<[Cell; 2]>,
    topology: Topology,
    rate: f64,
}

impl<'a> Several<'a> {
    const MEASURED: usize = 16;

    pub(super) fn new(goals: &'a [Cell], topology: Topology, rate: f64) -> Self {
        let widen = |[low, high]: [Cell; 2], goal: &Cell| {
            [
                Cell::new(low.x.min(goal.x), low.y.min(goal.y)),
                Cell::new(high.x.max(goal.x), high.y.max(goal.y)),
            ]
        };
        let bounds =
            (goals.len() > Self::MEASURED).then(|| goals.iter().fold([goals[0]; 2], widen));
        Self {
            goals,
            bounds,
            topology,
            rate,
        }
    }
}

impl Aim for Several<'_> {
    #[inline]
    fn estimate(&self, cell: Cell) -> f64 {
        let to = |goal: Cell| match self.topology {
            hex if hex.is_hex() => hex.distance(cell, goal) * self.rate,
            square => Square::new(goal, square, self.rate).estimate(cell),
        };
        let Some([low, high]) = self.bounds else {
            return self
                .goals
                .iter()
                .map(|&goal| to(goal))
                .fold(f64::INFINITY, f64::min);
        };
        let edge = Cell::new(cell.x.clamp(low.x, high.x), cell.y.clamp(low.y, high.y));
        match self.topology {
            // The box's edge is jagged, but no step changes column or row by more than one.
            hex if hex.is_hex() => {
                f64::from((cell.x - edge.x).abs().max((cell.y - edge.y).abs())) * self.rate
            }
            _ => to(edge),
        }
    }

    #[inline]
    fn is_goal(&self, cell: Cell) -> bool {
        self.goals.binary_search(&cell).is_ok()
    }
}
