//! What a search finds.

use crate::{Cell, Topology};

/// A walk from a start towards a goal, each cell one step from the last.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub(crate) cells: Vec<Cell>,
    pub(crate) outcome: Outcome,
    pub(crate) expansions: u64,
    length: f64,
    cost: f64,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The route ends at a goal.
    Reached,
    /// No goal can be reached. The route ends as near to one as is possible,
    /// or at its start if the query was [all or nothing](crate::Query::all_or_nothing).
    #[default]
    Blocked,
    /// The budget ran out. The route ends at the most promising cell so far,
    /// and the search can be [resumed](crate::Search::resume).
    Pending,
}

impl Route {
    /// Whether the route ends at a goal.
    pub fn reached(&self) -> bool {
        self.outcome == Outcome::Reached
    }

    /// How the search ended.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The cells in walking order, the start included.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The sum of the steps' lengths.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The sum over the steps of length times the mean multiplier of the two cells.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// How many nodes the search has expanded since it started.
    pub fn expansions(&self) -> u64 {
        self.expansions
    }

    /// Works out length and cost from the cells, which all have one multiplier.
    pub(crate) fn measure_uniform(&mut self, topology: Topology, price: f32) {
        let steps = self.cells.iter().zip(self.cells.iter().skip(1));
        let slanted: u32 = steps
            .clone()
            .map(|(&a, &b)| u32::from(is_slanted(a, b)))
            .sum();
        self.length =
            f64::from(steps.len() as u32 - slanted) + f64::from(slanted) * slant(topology);
        self.cost = self.length * f64::from(price);
    }

    /// Works out length and cost from the cells.
    #[inline]
    pub(crate) fn measure(&mut self, topology: Topology, price: impl Fn(Cell) -> f32) {
        let lengths = [1.0, slant(topology)];
        let (mut length, mut twice_cost) = (0.0, 0.0);
        let mut priced = self
            .cells
            .iter()
            .map(|&cell| (cell, f64::from(price(cell))));
        if let Some(mut last) = priced.next() {
            for next in priced {
                let step = lengths[usize::from(is_slanted(last.0, next.0))];
                length += step;
                twice_cost += step * (last.1 + next.1);
                last = next;
            }
        }
        (self.length, self.cost) = (length, twice_cost / 2.0);
    }
}

#[inline]
fn is_slanted(a: Cell, b: Cell) -> bool {
    (a.x != b.x) & (a.y != b.y)
}

/// The length of a step that changes both column and row.
fn slant(topology: Topology) -> f64 {
    match topology.is_hex() {
        true => 1.0,
        false => topology.distance(Cell::new(0, 0), Cell::new(1, 1)),
    }
}
