//! Routes and costs by a character's own feelings, for a game that moves it.

use affect_core::{ActorId, Place};
use pathfind::{Blend, Cell, Costs, Grid, Query};

use super::Population;
use crate::error::Error;
use crate::walk::on_cell;

impl Population {
    /// The places that `who` would walk through to `to`, by its own costs. It ends as near as one can get, and is empty
    /// if the space has no grid or `who` is not on it.
    pub fn route(&self, who: ActorId, to: Place) -> Result<Vec<Place>, Error> {
        let member = self.member(who)?;
        let outlook = member.outlook().ok_or(Error::NoMind(who))?;
        let route = |grid| self.route_by(grid, &outlook.costs(grid), member.place(), to);
        Ok(self.roster.grid().map(route).unwrap_or_default())
    }

    /// What a step at `place` costs `who`, as a multiple of its length. It is 1 if the space has no grid there.
    pub fn cost(&self, who: ActorId, place: Place) -> Result<f32, Error> {
        let outlook = self.member(who)?.outlook().ok_or(Error::NoMind(who))?;
        Ok(self
            .roster
            .grid()
            .map_or(1.0, |grid| Self::cost_by(grid, &outlook.costs(grid), place)))
    }

    #[doc(hidden)]
    pub fn route_by(&self, grid: &Grid, costs: &Blend<'_>, from: Place, to: Place) -> Vec<Place> {
        // One who cuts a corner may be just inside a wall.
        let start = grid
            .nearest_open(Cell::at(from))
            .filter(|_| [from.area(), to.area()] == [grid.area(); 2]);
        let route = self.workers.with_scratch(|scratch| {
            let route = scratch
                .routes
                .search
                .find(grid, costs, Query::new(start?, Cell::at(to)))
                .ok()?;
            let between = route
                .cells()
                .iter()
                .filter(|&&cell| cell != Cell::at(from) && cell != Cell::at(to));
            Some(
                between
                    .map(|&cell| on_cell(from, cell))
                    .chain(route.reached().then_some(to))
                    .collect(),
            )
        });
        route.unwrap_or_default()
    }

    #[doc(hidden)]
    pub fn cost_by(grid: &Grid, costs: &Blend<'_>, place: Place) -> f32 {
        let cell = Cell::at(place);
        match place.area() == grid.area() && grid.contains(cell) {
            true => grid.ground(cell).multiplier() * costs.multiplier(cell),
            false => 1.0,
        }
    }
}
