//! Walking towards a goal or away from a threat: when to search for a route, and under which costs.

use affect_character::Outlook;
use affect_runtime::{Aim, Allowance, EntityId, PathFollower, PlannedRoute, RouteScratch, Stuck};
use affect_trace::line::{Detour, Route};
use affect_trace::{Fact, Log};
use pathfind::{Blend, Cell, Query, Terrain};

use super::state::WorldState;

/// One character's route, and all that it needs for one tick.
pub(crate) struct Walk<'a, 'w> {
    pub(crate) path: &'a mut PathFollower,
    pub(crate) routes: &'a mut RouteScratch,
    pub(crate) allowance: &'a mut Allowance<'w>,
    pub(crate) log: &'a mut Log,
    pub(crate) state: &'a WorldState<'a>,
    pub(crate) outlook: &'a Outlook<'a>,
    pub(crate) me: EntityId,
    pub(crate) pace: f32,
}

impl<'a> Walk<'a, '_> {
    /// Walks for this tick, or until it `has_arrived`.
    pub(crate) fn towards(
        mut self,
        aim: Aim,
        has_arrived: impl Fn(Cell) -> bool,
    ) -> Result<(), Stuck> {
        let (state, here) = (self.state, self.path.cell);
        let is_stale = |plan: PlannedRoute| {
            // A distant quarry has to move a good way before a new route pays.
            let drift = aim.entity().map_or(0.0, |entity| {
                state.range(plan.towards, state.entities[entity].cell)
            });
            let is_old = state
                .kind(self.me)
                .replan
                .is_some_and(|every| state.now >= plan.made + every);
            plan.aim != aim || is_old || drift > self.path.ahead().len() as f32 / 4.0
        };
        if self.path.plan().is_none_or(is_stale) || self.path.ahead().len() == 0 {
            if !self.path.may_search(self.me, self.allowance) {
                return self.make_do(Some(aim), has_arrived);
            }
            let towards = match aim {
                Aim::Entity(entity) => state.entities[entity].cell,
                Aim::Zone(zone) => state.scene.zones[zone].area.entrance(here, &state.grid),
                Aim::Cell(cell) => cell,
            };
            self.plan(aim, towards)?;
        }
        self.advance(has_arrived)
    }

    /// Runs from `threat` for this tick, or until it `is_safe`.
    pub(crate) fn away_from(
        mut self,
        threat: Cell,
        is_safe: impl Fn(Cell) -> bool,
    ) -> Result<(), Stuck> {
        if !self.path.may_search(self.me, self.allowance) {
            return self.make_do(None, is_safe);
        }
        self.path
            .flee(&self.state.grid, threat, &is_safe, self.routes);
        self.note_route(None, false, None);
        self.advance(is_safe)
    }

    /// Until its turn to search, it keeps to an old route with the same `aim`, or else stands.
    fn make_do(&mut self, aim: Option<Aim>, is_done: impl Fn(Cell) -> bool) -> Result<(), Stuck> {
        if self.path.plan().map(|plan| plan.aim) == aim && self.path.ahead().len() > 0 {
            self.advance(is_done)
        } else {
            Ok(())
        }
    }

    fn plan(&mut self, aim: Aim, towards: Cell) -> Result<(), Stuck> {
        let (grid, costs, query) = (&*self.state.grid, self.costs(), || {
            Query::new(self.path.cell, towards)
        });
        let (search, shortest) = (&mut self.routes.search, query());
        let route = search.find(grid, &costs, query()).map_err(|_| Stuck)?;
        let (is_short, made) = (!route.reached(), self.state.now);
        self.path
            .follow(route.cells(), PlannedRoute { aim, towards, made });
        let detour = (self.log.is_listening() && self.state.kind(self.me).has_routes).then(|| {
            let shortest = search.find(grid, &Terrain, shortest);
            Detour::new(
                &costs,
                &cells_of(self.path),
                shortest.map_or(&[], |route| route.cells()),
            )
        });
        self.note_route(Some(aim), is_short, detour);
        Ok(())
    }

    fn note_route(&mut self, aim: Option<Aim>, is_short: bool, detour: Option<Detour>) {
        if detour.is_some() || self.log.traces(self.me) {
            let (target, cells) = (
                aim.map(|aim| self.state.aim_name(aim).into()),
                cells_of(self.path),
            );
            self.log.note(self.me, || {
                Fact::Routed(Box::new(Route {
                    target,
                    cells,
                    is_short,
                    detour,
                }))
            });
        }
    }

    fn advance(&mut self, is_done: impl Fn(Cell) -> bool) -> Result<(), Stuck> {
        let (state, kind) = (self.state, self.state.kind(self.me));
        if kind.speed == 0.0 {
            return Err(Stuck);
        }
        let pace = |cell| {
            let gait = kind
                .sneaks
                .then(|| state.costs(self.me, self.outlook).gait(cell));
            let speed = kind.speed * self.pace * gait.map_or(1.0, |gait| gait.speed);
            (
                speed * state.scene.tick.as_secs_f32(),
                gait.is_some_and(|gait| gait.crouch),
            )
        };
        self.path.advance(&state.grid, pace, is_done)
    }

    fn costs(&self) -> Blend<'a> {
        self.state.costs(self.me, self.outlook)
    }
}

fn cells_of(path: &PathFollower) -> Vec<Cell> {
    [path.cell].into_iter().chain(path.ahead()).collect()
}
