//! The cost from every cell to the nearest of some sources, for approaching them or fleeing.

use affect_core::OutOfRange;

use super::Search;
use super::aim::Everywhere;
use super::frontier::Descent;
use crate::costs::{least_of, value_at};
use crate::topology::STEPS;
use crate::{Cell, Costs, Error, Grid};

/// A height for each cell that a source can reach, and the best step down from it.
/// One map guides any number of characters, at a look-up a step.
#[derive(Clone, Debug)]
pub struct DistanceMap {
    width: usize,
    /// Infinite where no source can be reached.
    values: Vec<f64>,
    /// The step by which the flood arrived.
    arrivals: Vec<u8>,
}

impl DistanceMap {
    /// The cost of the cheapest route to any of `sources`, where it is 0. Solid sources are ignored.
    pub fn towards(
        search: &mut Search,
        grid: &Grid,
        costs: &dyn Costs,
        sources: &[Cell],
    ) -> Result<Self, Error> {
        sources.iter().try_for_each(|&source| grid.check(source))?;
        Ok(Self::flood(
            search,
            grid,
            costs,
            sources.iter().map(|&source| (source, 0.0)),
        ))
    }

    /// A map that leads away from `threats`, and prefers an open way out to a near dead end.
    ///
    /// A character walks to the cell where `boldness` times the cost from the threats, less the cost
    /// of getting there, is greatest. `boldness` is from 1 to 100; about 1.2 seldom passes close to a threat.
    pub fn away_from(
        search: &mut Search,
        grid: &Grid,
        costs: &dyn Costs,
        threats: &[Cell],
        boldness: f32,
    ) -> Result<Self, Error> {
        let boldness = f64::from(OutOfRange::check(boldness, 1.0..=100.0)?);
        let towards = Self::towards(search, grid, costs, threats)?;
        let reached = grid
            .cells()
            .filter_map(|cell| Some((cell, towards.value(cell)?)));
        let farthest = reached.clone().map(|(_, cost)| cost).fold(0.0, f64::max);
        // The nudge keeps a character moving where a step gains exactly what it costs.
        let gain = boldness + 1e-6;
        Ok(Self::flood(
            search,
            grid,
            costs,
            reached.map(|(cell, cost)| (cell, (farthest - cost) * gain)),
        ))
    }

    /// The height of a cell, if a source can be reached from it.
    #[inline]
    pub fn value(&self, cell: Cell) -> Option<f64> {
        value_at(&self.values, self.width, cell).filter(|value| value.is_finite())
    }

    /// The next cell on the best way down, or `None` at the bottom and where no source can be reached.
    #[inline]
    pub fn downhill(&self, cell: Cell) -> Option<Cell> {
        let (dx, dy) = STEPS.get(usize::from(value_at(&self.arrivals, self.width, cell)?))?;
        Some(cell.offset(-dx, -dy))
    }

    /// The cells from `start` to the bottom, both included.
    pub fn descend(&self, start: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(start), |&cell| self.downhill(cell))
    }

    /// Dijkstra's algorithm from cells of the grid that start at the given heights.
    pub(super) fn flood(
        search: &mut Search,
        grid: &Grid,
        costs: &dyn Costs,
        seeds: impl Iterator<Item = (Cell, f64)>,
    ) -> Self {
        search.task = None;
        let frontier = &mut search.frontier;
        let mut seeds = seeds.filter(|&(cell, _)| grid.is_open(cell)).peekable();
        frontier.reset(
            grid,
            costs,
            least_of(costs),
            seeds.peek().map_or(Cell::new(0, 0), |seed| seed.0),
            Descent::Gentle,
        );
        seeds.for_each(|(cell, height)| frontier.seed(grid, costs, cell, height, 0.0));
        frontier.advance(grid, costs, &Everywhere, 1.0, u64::MAX);
        let (values, arrivals) = grid
            .cells()
            .map(|cell| frontier.board.settled(cell))
            .unzip();
        Self {
            width: grid.width() as usize,
            values,
            arrivals,
        }
    }
}
