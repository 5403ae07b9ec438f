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

/// How far ahead one out of focus looks for the end of its walk.
const FURTHEST: f32 = 1000.0;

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

    /// Walks at most a `stride` from `here`, or until it `has_arrived`. Says where it is then, and how far that was.
    pub(crate) fn advance(
        &mut self,
        mut here: Place,
        stride: f32,
        has_arrived: impl Fn(Place) -> bool,
    ) -> (Place, f32) {
        // The game has moved it.
        if here != self.at {
            return (here, 0.0);
        }
        let mut left = stride;
        while let Some(&next) = self
            .places
            .last()
            .filter(|_| left > 0.0 && !has_arrived(here))
        {
            // Short steps, so that it stops about where it comes within range.
            let step = here
                .distance(next)
                .map_or(0.0, |gap| gap.min(left).min(0.5));
            let from = std::mem::replace(&mut here, next);
            if step > 0.0 {
                here = from.towards(next, step);
            }
            // Very far from the origin, a short step is lost to rounding.
            left = if here == from && here != next {
                0.0
            } else {
                left - step
            };
            self.places.pop_if(|next| *next == here);
        }
        self.at = here;
        (here, stride - left)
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
        let (roster, here) = (self.roster, self.place());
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
        let speed = roster.kind(self.me).speed;
        let stride = match self.moved {
            Some(_) => 0.0,
            None => speed * roster.clock.turn().as_secs_f32(),
        };
        let (here, walked) = way.advance(here, stride, &has_arrived);
        self.state.perception.travelled += walked;
        (self.moved, self.state.path.cell) = (Some(here), Cell::at(here));
        if !has_arrived(here) {
            let has_news = |place| has_arrived(place) || roster.is_in_focus(place);
            self.keep_walking(speed, |_| way.clone().advance(here, FURTHEST, has_news).1);
        }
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
