//! Routes and costs by a character's own feelings, for a game that moves it.

use affect_character::Outlook;
use affect_core::{ActorId, Place};
use pathfind::{Blend, Cell, Costs, FeltPlace, Grid, PlaceCosts, Query};

use super::Population;
use crate::error::Error;
use crate::walk::on_cell;

impl Population {
    /// The places that `who` would walk through to `to`, by its own costs. It ends as near as one can get, and is empty
    /// if the space finds no routes or `who` is off its level.
    pub fn route(&self, who: ActorId, to: Place) -> Result<Vec<Place>, Error> {
        let (from, outlook) = self.standpoint(who)?;
        Ok(
            match (self.roster.grid(), self.roster.space().navigator()) {
                (Some(grid), _) => self.route_by(grid, &outlook.costs(grid), from, to),
                (None, Some(navigator)) => navigator.route(from, to, &outlook.place_costs()),
                (None, None) => Vec::new(),
            },
        )
    }

    /// What a step at `place` costs `who`, as a multiple of its length.
    pub fn cost(&self, who: ActorId, place: Place) -> Result<f32, Error> {
        let (_, outlook) = self.standpoint(who)?;
        Ok(self.terrain(place)
            * match self.roster.flat_grid(place) {
                Some(grid) => outlook.costs(grid).multiplier(Cell::at(place)),
                None => outlook.place_costs().multiplier_at(place),
            })
    }

    /// The places that `who` dreads or loves now, the strongest first, for an engine's own navigation.
    pub fn felt_places(&self, who: ActorId) -> Result<Vec<FeltPlace>, Error> {
        let (_, outlook) = self.standpoint(who)?;
        let mut places = outlook.place_costs().felt_places();
        places.retain(|felt| self.roster.flat_grid(felt.place).is_none());
        if let Some(grid) = self
            .roster
            .grid()
            .filter(|_| !self.roster.space().has_heights())
        {
            places.extend(outlook.costs(grid).felt_places());
            places.sort_by(|a, b| {
                (b.multiplier - 1.0)
                    .abs()
                    .total_cmp(&(a.multiplier - 1.0).abs())
            });
        }
        Ok(places)
    }

    fn standpoint(&self, who: ActorId) -> Result<(Place, Outlook<'_>), Error> {
        let member = self.member(who)?;
        Ok((member.place(), member.outlook().ok_or(Error::NoMind(who))?))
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
    pub fn terrain(&self, place: Place) -> f32 {
        let grid = self
            .roster
            .grid()
            .filter(|grid| grid.area() == place.area());
        grid.map_or(1.0, |grid| grid.ground(Cell::at(place)).multiplier())
    }
}
