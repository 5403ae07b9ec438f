//! Following a route off a grid, straight from place to place.

use affect_character::Outlook;
use affect_core::Place;
use affect_trace::Fact;
use affect_trace::line::Route;
use pathfind::{Cell, Terrain};
use serde::{Deserialize, Serialize};

use crate::path::Stuck;
use crate::space::Navigator;
use crate::turn::Turn;

/// Saves hold it as it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Way {
    /// Where its last step ended. If it is elsewhere, the game has moved it.
    at: Place,
    /// Where the goal was.
    towards: Place,
    /// The next one last.
    places: Vec<Place>,
}

impl Way {
    pub(crate) fn ahead(&self) -> impl Iterator<Item = Place> {
        self.places.iter().rev().copied()
    }

    fn serves(&self, here: Place, goal: Place) -> bool {
        // A distant quarry has to move a good way before a new route pays.
        let drift = self.towards.distance(goal).unwrap_or(f32::INFINITY);
        self.at == here && drift <= here.distance(goal).map_or(1.0, |gap| gap / 4.0)
    }
}

impl Turn<'_> {
    /// Walks for this turn, or until it `has_arrived`.
    pub(crate) fn walk_towards(
        &mut self,
        navigator: &dyn Navigator,
        outlook: &Outlook<'_>,
        goal: Place,
        name: impl FnOnce() -> String,
        has_arrived: impl Fn(Place) -> bool,
    ) -> Result<(), Stuck> {
        let (roster, mut here) = (self.roster, self.place());
        let mut way = match self
            .state
            .way
            .take()
            .filter(|way| way.serves(here, goal) && !way.places.is_empty())
        {
            Some(way) => way,
            None if !self
                .state
                .path
                .may_search(self.me, &mut self.chunk.allowance) =>
            {
                return Ok(());
            }
            None => self.plan_way(navigator, outlook, goal, name),
        };
        way.places
            .last()
            .filter(|_| way.places != [here])
            .ok_or(Stuck)?;
        let mut stride = match self.moved {
            Some(_) => 0.0,
            None => roster.kind(self.me).speed * roster.clock.turn().as_secs_f32(),
        };
        while let Some(&next) = way
            .places
            .last()
            .filter(|_| stride > 0.0 && !has_arrived(here))
        {
            // Short steps, so that it stops about where it comes within range.
            let step = here
                .distance(next)
                .map_or(0.0, |gap| gap.min(stride).min(0.5));
            here = if step > 0.0 {
                here.towards(next, step)
            } else {
                next
            };
            (stride, self.state.perception.travelled) =
                (stride - step, self.state.perception.travelled + step);
            way.places.pop_if(|next| *next == here);
        }
        (way.at, self.moved, self.state.path.cell) = (here, Some(here), Cell::at(here));
        self.state.way = Some(way);
        Ok(())
    }

    fn plan_way(
        &mut self,
        navigator: &dyn Navigator,
        outlook: &Outlook<'_>,
        goal: Place,
        name: impl FnOnce() -> String,
    ) -> Box<Way> {
        let (here, costs) = (self.place(), outlook.place_costs());
        let mut places = navigator.route(here, goal, &costs);
        if !places.is_empty() {
            self.log.note(self.id, || {
                let ways = [places.clone(), navigator.route(here, goal, &Terrain)];
                let [taken, shortest] = ways.map(|way| [vec![here], way].concat());
                Fact::Routed(Box::new(Route::between(
                    &name(),
                    goal,
                    &costs,
                    &taken,
                    &shortest,
                )))
            });
        }
        places.reverse();
        Box::new(Way {
            at: here,
            towards: goal,
            places,
        })
    }
}
