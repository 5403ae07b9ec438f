//! Reading and changing the space that a population is in.

use std::any::Any;

use pathfind::{Cell, Change};

use super::Population;
use crate::agent::Agent;
use crate::space::Space;

impl Population {
    /// Its space, if that is an `S`.
    pub fn space<S: Space>(&self) -> Option<&S> {
        (self.roster.space() as &dyn Any).downcast_ref()
    }

    /// The same to change. Everyone plans their route again.
    pub fn space_mut<S: Space>(&mut self) -> Option<&mut S> {
        self.space_version += 1;
        self.roster
            .entities
            .ids()
            .for_each(|who| self.spoil_route(who));
        (&mut *self.roster.space as &mut dyn Any).downcast_mut()
    }

    /// Lets `change` alter these `cells` of its space's grid, as when a door shuts, if that space is an `S`.
    /// Only those plan again whose route is [spoiled](pathfind::Change::spoils).
    pub fn change_cells<S: Space, T>(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        change: impl FnOnce(&mut S) -> T,
    ) -> Option<T> {
        let result = change((&mut *self.roster.space as &mut dyn Any).downcast_mut()?);
        self.space_version += 1;
        let mut cells = cells.into_iter().peekable();
        if let Some(grid) = self.roster.grid().filter(|_| cells.peek().is_some()) {
            let change = Change::new(grid, cells);
            let is_spoiled = |agent: &Agent| agent.state.path.is_spoiled_by(&change);
            self.spoiled.extend(
                self.agents
                    .iter()
                    .filter(|(_, agent)| agent.as_ref().is_some_and(is_spoiled))
                    .map(|(who, _)| who),
            );
        }
        while let Some(who) = self.spoiled.pop() {
            self.spoil_route(who);
        }
        Some(result)
    }
}
