//! Walking towards a goal or away from a threat: when to search for a route, and under which costs.

use std::time::Duration;

use affect_core::Place;
use affect_trace::Fact;
use affect_trace::line::{Detour, Route, Waiting};
use pathfind::{Blend, Cell, Grid, Query, Terrain, Wait};

use crate::path::{Aim, PathFollower, PlannedRoute, Stuck};
use crate::turn::Turn;

/// Diagonal neighbours are this close, and nobody else is.
pub const NEXT_TO: f32 = 1.5;

/// Where one who is at `from` is once it stands on `cell`: at the same height, and in its centre unless it is there already.
#[inline]
pub fn on_cell(from: Place, cell: Cell) -> Place {
    match Cell::at(from) == cell {
        true => from,
        false => cell.place(from.area()).with_z(from.z()).unwrap_or(from),
    }
}

/// Nobody can be asked to stand nearer to a place than on its cell.
#[inline]
pub fn is_same_spot(a: Place, b: Place) -> bool {
    Cell::at(a) == Cell::at(b) && a.area() == b.area() && (a.z() - b.z()).abs() < 1.0
}

/// How someone walks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gait {
    /// Cells a second.
    pub speed: f32,
    /// How often it looks for a better route.
    pub replan: Option<Duration>,
    /// Whether it hurries and crouches where it is exposed.
    pub sneaks: bool,
    /// Whether it waits for watchers to pass.
    pub is_wary: bool,
    /// Whether it has costs of its own, so that its routes are worth explaining.
    pub has_routes: bool,
}

/// One character's route, and all that it needs for one turn.
#[allow(missing_debug_implementations)]
pub struct Walk<'a, 't, 'c> {
    pub turn: &'a mut Turn<'t>,
    pub grid: &'a Grid,
    pub gait: Gait,
    pub costs: &'a dyn Fn() -> Blend<'c>,
    pub name: &'a dyn Fn(Aim) -> String,
}

impl Walk<'_, '_, '_> {
    /// Walks for this turn, or until it `has_arrived`. `goal` is asked for the cell of `aim` when a route is planned.
    #[inline]
    pub fn towards(
        mut self,
        aim: Aim,
        goal: impl FnOnce() -> Cell,
        has_arrived: impl Fn(Cell) -> bool,
    ) -> Result<(), Stuck> {
        let (roster, path) = (self.turn.roster, &self.turn.state.path);
        let is_stale = |plan: PlannedRoute| {
            // A distant quarry has to move a good way before a new route pays.
            let drift = aim.entity().map_or(0.0, |entity| {
                self.grid
                    .topology()
                    .range(plan.towards, Cell::at(roster.entities[entity].place))
            });
            let is_old = self
                .gait
                .replan
                .is_some_and(|every| roster.clock.now >= plan.made.saturating_add(every));
            plan.aim != aim || is_old || drift > path.ahead().len() as f32 / 4.0
        };
        // A watcher's coming or going may make another way better.
        let is_outdated = || path.ahead().len() == 0 || self.wait().is_some() != path.is_holding;
        if path.plan().is_none_or(is_stale) || is_outdated() {
            if !self.may_search()? {
                return self.make_do(Some(aim), &has_arrived);
            }
            self.plan(aim, goal())?;
        }
        match self.turn.state.path.is_holding {
            true => Ok(()),
            false => self.advance(&has_arrived),
        }
    }

    #[inline]
    fn wait(&self) -> Option<Wait> {
        let costs = self.gait.is_wary.then(self.costs)?;
        costs.wait(self.turn.state.path.cells(), self.gait.speed)
    }

    /// Runs from `threats` for this turn, or until it `is_safe`.
    pub fn away_from(
        mut self,
        threats: &[Cell],
        is_safe: &dyn Fn(Cell) -> bool,
    ) -> Result<(), Stuck> {
        if !self.may_search()? {
            return self.make_do(None, is_safe);
        }
        self.turn
            .state
            .path
            .flee(self.grid, threats, is_safe, self.turn.routes);
        self.turn.state.path.is_holding = false;
        self.note_route(None, false, None, None);
        self.advance(is_safe)
    }

    /// Where it would run from `threats`, for a game that moves it. `None` if it is cornered.
    pub fn refuge(self, threats: &[Cell], is_safe: &dyn Fn(Cell) -> bool) -> Option<Cell> {
        let mut path = PathFollower::at(self.turn.state.path.cell);
        path.flee(self.grid, threats, is_safe, self.turn.routes);
        path.ahead().last()
    }

    fn may_search(&mut self) -> Result<bool, Stuck> {
        let turn = &mut *self.turn;
        match turn.place().area() == self.grid.area() {
            true => Ok(turn
                .state
                .path
                .may_search(turn.me, &mut turn.chunk.allowance)),
            false => Err(Stuck),
        }
    }

    /// Until its turn to search, it keeps to an old route with the same `aim`, or else stands.
    fn make_do(&mut self, aim: Option<Aim>, is_done: &dyn Fn(Cell) -> bool) -> Result<(), Stuck> {
        let path = &self.turn.state.path;
        if path.plan().map(|plan| plan.aim) == aim && path.ahead().len() > 0 && !path.is_holding {
            self.advance(is_done)
        } else {
            Ok(())
        }
    }

    fn plan(&mut self, aim: Aim, towards: Cell) -> Result<(), Stuck> {
        let (grid, costs, turn) = (self.grid, (self.costs)(), &mut *self.turn);
        let (search, path) = (&mut turn.routes.search, &mut turn.state.path);
        let query = Query::new(path.cell, towards);
        let route = search.find(grid, &costs, query).map_err(|_| Stuck)?;
        let (is_short, made) = (!route.reached(), turn.roster.clock.now);
        path.follow(route.cells(), PlannedRoute { aim, towards, made });
        let detour = (turn.log.is_listening() && self.gait.has_routes).then(|| {
            let shortest = search.find(grid, &Terrain, query);
            Detour::new(
                &costs,
                &Vec::from_iter(path.cells()),
                shortest.map_or(&[], |route| route.cells()),
            )
        });
        let wait = self.wait();
        self.turn.state.path.is_holding = wait.is_some();
        self.note_route(Some(aim), is_short, detour, wait);
        Ok(())
    }

    fn note_route(
        &mut self,
        aim: Option<Aim>,
        is_short: bool,
        detour: Option<Detour>,
        wait: Option<Wait>,
    ) {
        let turn = &mut *self.turn;
        if detour.is_some() || turn.log.traces(turn.id) {
            let (target, cells) = (
                aim.map(|aim| (self.name)(aim).into()),
                turn.state.path.cells().collect(),
            );
            turn.log.note(turn.id, || {
                Fact::Routed(Box::new(Route {
                    target,
                    cells,
                    is_short,
                    detour,
                    waits: wait.and_then(|wait| {
                        Some(Waiting {
                            watcher: turn.roster.name(turn.roster.find(wait.watcher)?).into(),
                            seconds: wait.delay.as_secs_f64(),
                        })
                    }),
                    is_gridless: false,
                }))
            });
        }
    }

    fn advance(&mut self, is_done: &dyn Fn(Cell) -> bool) -> Result<(), Stuck> {
        if self.gait.speed == 0.0 {
            return Err(Stuck);
        }
        let (state, seconds) = (
            &mut *self.turn.state,
            self.turn.roster.clock.turn().as_secs_f32(),
        );
        let mut speed = self.gait.speed;
        let pace = |cell| {
            let gait = self.gait.sneaks.then(|| (self.costs)().gait(cell));
            speed *= gait.map_or(1.0, |gait| gait.speed);
            state.perception.travelled += speed * seconds;
            (speed * seconds, gait.is_some_and(|gait| gait.crouch))
        };
        state.path.advance(self.grid, pace, is_done)?;
        if state.turns.is_some() && !is_done(state.path.cell) {
            let (roster, here) = (self.turn.roster, self.turn.place());
            self.turn.keep_walking(speed, |state| {
                let has_news = |cell| is_done(cell) || roster.is_in_focus(on_cell(here, cell));
                state.path.length_until(self.grid, has_news)
            });
        }
        Ok(())
    }
}
