//! Walking: following a route cell by cell, and finding one towards a goal or away from a threat.

use std::time::Duration;

use hashbrown::HashSet;
use pathfind::{Blend, Cell, Query, Search, Terrain};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::ids::PieceId;
use super::log::Log;
use super::record::{Aim, Record, RouteChoice};
use super::searches::Allowance;
use super::stage::Stage;
use crate::Outlook;
use crate::trace::line::{Detour, Reach};

/// Where one character is going.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Legs {
    /// Where it stands, which the stage learns once all have decided.
    pub(super) cell: Cell,
    /// The steps ahead, the next one last. Most routes fit in place, which spares every tick a cache miss.
    route: SmallVec<[Step; 36]>,
    plan: Option<Plan>,
    /// Length already walked towards the next cell.
    stride: f32,
    /// A tick's walking is spent once, however many actions ask for it.
    has_walked: bool,
    pub(super) is_crouching: bool,
    /// The tick since which it has waited for its turn to search.
    pub(super) waiting: Option<u64>,
    /// It has asked for a search in this tick.
    has_asked: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Plan {
    aim: Aim,
    /// Where the aim was.
    towards: Cell,
    made: Duration,
}

/// From a cell to one of the eight round it, which are counted row by row.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Step(u8);

impl Step {
    fn between(from: Cell, to: Cell) -> Self {
        Self((3 * (to.y - from.y) + to.x - from.x + 4) as u8)
    }

    fn after(self, cell: Cell) -> Cell {
        Cell::new(
            cell.x + i32::from(self.0 % 3) - 1,
            cell.y + i32::from(self.0 / 3) - 1,
        )
    }
}

/// Working memory for finding routes.
#[derive(Debug, Default)]
pub(super) struct Wayfinder {
    search: Search,
    /// Each cell with the position of the one before it, and how many steps away it is.
    flood: Vec<(Cell, usize, f32)>,
    flooded: HashSet<Cell>,
}

/// One character's legs, and all that they need for one tick.
pub(super) struct Walk<'a, 'w> {
    pub(super) legs: &'a mut Legs,
    pub(super) wayfinder: &'a mut Wayfinder,
    pub(super) allowance: &'a mut Allowance<'w>,
    pub(super) log: &'a mut Log,
    pub(super) stage: &'a Stage<'a>,
    pub(super) outlook: &'a Outlook<'a>,
    pub(super) me: PieceId,
    pub(super) pace: f32,
}

/// There is no way to go on.
pub(super) struct Stuck;

impl Legs {
    /// Whether saved ones are on the map.
    pub(super) fn fits(&self, stage: &Stage<'_>) -> bool {
        let plan_fits = |Plan { aim, towards, made }| {
            stage.has_aim(aim)
                && stage.has_aim(Aim::Cell(towards))
                && u64::try_from(made.as_nanos()).is_ok()
        };
        stage.has_cell(self.cell)
            && self.route.iter().all(|step| step.0 < 9)
            && self.plan.is_none_or(plan_fits)
            && self.stride.is_finite()
    }

    pub(super) fn stop(&mut self) {
        self.route.clear();
        self.plan = None;
    }

    /// If it has stopped waiting for a search without getting one, says since when it had.
    pub(super) fn end_tick(&mut self) -> Option<u64> {
        if !std::mem::take(&mut self.has_walked) {
            (self.stride, self.is_crouching) = (0.0, false);
        }
        let has_asked = std::mem::take(&mut self.has_asked);
        self.waiting.take_if(|_| !has_asked)
    }
}

impl<'a> Walk<'a, '_> {
    /// Walks for this tick, or until it `has_arrived`.
    pub(super) fn towards(
        mut self,
        aim: Aim,
        has_arrived: impl Fn(Cell) -> bool,
    ) -> Result<(), Stuck> {
        let (stage, here) = (self.stage, self.legs.cell);
        let is_stale = |plan: Plan| {
            // A distant quarry has to move a good way before a new route pays.
            let drift = aim.piece().map_or(0.0, |piece| {
                stage.range(plan.towards, stage.pieces[piece].cell)
            });
            let is_old = stage
                .kind(self.me)
                .replan
                .is_some_and(|every| stage.now >= plan.made + every);
            plan.aim != aim || is_old || drift > self.legs.route.len() as f32 / 4.0
        };
        if self.legs.plan.is_none_or(is_stale) || self.next_step().is_none() {
            if !self.may_search() {
                return self.make_do(Some(aim), has_arrived);
            }
            let towards = match aim {
                Aim::Piece(piece) => stage.pieces[piece].cell,
                Aim::Zone(zone) => stage.scene.zones[zone].area.entrance(here, &stage.grid),
                Aim::Cell(cell) => cell,
            };
            self.plan(aim, towards)?;
        }
        self.advance(has_arrived)
    }

    /// Runs from `threat` for this tick, or until it `is_safe`.
    pub(super) fn away_from(
        mut self,
        threat: Cell,
        is_safe: impl Fn(Cell) -> bool,
    ) -> Result<(), Stuck> {
        const LOOKS_AT: usize = 400;
        /// In cells of distance from the threat: what a step costs, and what safety is worth.
        const STEP: f32 = 0.2;
        const SAFETY: f32 = 4.0;
        if !self.may_search() {
            return self.make_do(None, is_safe);
        }
        let (stage, here) = (self.stage, self.legs.cell);
        let Wayfinder { flood, flooded, .. } = &mut *self.wayfinder;
        // It will not brush past the threat, and so can be cornered.
        let berth = stage.range(here, threat).min(2.0);
        flood.clear();
        flooded.clear();
        flood.push((here, 0, 0.0));
        flooded.insert(here);
        let (mut best, mut best_score, mut next) = (0, f32::NEG_INFINITY, 0);
        while let Some(&(cell, _, steps)) = flood.get(next).filter(|_| next < LOOKS_AT) {
            let score = stage.range(cell, threat) - STEP * steps;
            // Lines of sight are dear, so only a cell that safety would make the best is asked about.
            let is_safe = score + SAFETY > best_score && is_safe(cell);
            let score = score + if is_safe { SAFETY } else { 0.0 };
            if score > best_score {
                (best, best_score) = (next, score);
            }
            let onward = stage
                .grid
                .neighbours(cell)
                .filter(|&onward| stage.range(onward, threat) >= berth && flooded.insert(onward));
            flood.extend(onward.map(|onward| (onward, next, steps + 1.0)));
            next += 1;
        }
        self.legs.stop();
        while best != 0 {
            let (cell, before, _) = flood[best];
            self.legs.route.push(Step::between(flood[before].0, cell));
            best = before;
        }
        self.note_route(None, Reach::Whole);
        self.advance(is_safe)
    }

    fn may_search(&mut self) -> bool {
        self.legs.has_asked = true;
        self.allowance.grants(self.me, &mut self.legs.waiting)
    }

    /// Until its turn to search, it keeps to an old route with the same `aim`, or else stands.
    fn make_do(&mut self, aim: Option<Aim>, is_done: impl Fn(Cell) -> bool) -> Result<(), Stuck> {
        if self.legs.plan.map(|plan| plan.aim) == aim && self.next_step().is_some() {
            self.advance(is_done)
        } else {
            Ok(())
        }
    }

    fn plan(&mut self, aim: Aim, towards: Cell) -> Result<(), Stuck> {
        let (grid, query) = (&*self.stage.grid, || Query::new(self.legs.cell, towards));
        let costs = self.costs();
        let search = &mut self.wayfinder.search;
        let route = search.find(grid, &costs, query()).map_err(|_| Stuck)?;
        let (cells, reach) = (
            route.cells(),
            if route.reached() {
                Reach::Whole
            } else {
                Reach::Short
            },
        );
        let start = self.legs.cell;
        self.legs.route.clear();
        let steps = cells.windows(2).map(|pair| Step::between(pair[0], pair[1]));
        self.legs.route.extend(steps.rev());
        self.legs.plan = Some(Plan {
            aim,
            towards,
            made: self.stage.now,
        });
        if self.log.is_listening() && self.stage.kind(self.me).has_routes {
            let cells = cells.to_vec();
            let shortest = search.find(grid, &Terrain, Query::new(start, towards));
            let detour = Detour::new(&costs, &cells, shortest.map_or(&[], |route| route.cells()));
            self.log.note(|| Record::Routed {
                who: self.me,
                choice: Box::new(RouteChoice {
                    aim,
                    cells,
                    reach,
                    detour,
                }),
            });
        } else {
            self.note_route(Some(aim), reach);
        }
        Ok(())
    }

    fn note_route(&mut self, aim: Option<Aim>, reach: Reach) {
        if self.log.is_following(self.me) {
            let ahead = self
                .legs
                .route
                .iter()
                .rev()
                .scan(self.legs.cell, |cell, step| {
                    *cell = step.after(*cell);
                    Some(*cell)
                });
            let cells = [self.legs.cell].into_iter().chain(ahead).collect();
            self.log.note(|| Record::Planned {
                who: self.me,
                aim,
                cells,
                reach,
            });
        }
    }

    fn costs(&self) -> Blend<'a> {
        self.stage.costs(self.me, self.outlook)
    }

    /// The next cell, unless the route has run out. A change to the map ends every route.
    fn next_step(&self) -> Option<Cell> {
        Some(self.legs.route.last()?.after(self.legs.cell))
    }

    fn advance(&mut self, is_done: impl Fn(Cell) -> bool) -> Result<(), Stuck> {
        let (grid, kind) = (&self.stage.grid, self.stage.kind(self.me));
        self.next_step().filter(|_| kind.speed > 0.0).ok_or(Stuck)?;
        if !std::mem::replace(&mut self.legs.has_walked, true) {
            let gait = kind.sneaks.then(|| self.costs().gait(self.legs.cell));
            self.legs.is_crouching = gait.is_some_and(|gait| gait.crouch);
            self.legs.stride += kind.speed
                * self.pace
                * gait.map_or(1.0, |gait| gait.speed)
                * self.stage.scene.tick.as_secs_f32();
        }
        while let Some(next) = self.next_step() {
            // Only a damaged save holds such a route.
            if !grid.is_open(next) {
                self.legs.stop();
                return Err(Stuck);
            }
            let slowness = grid
                .ground(self.legs.cell)
                .multiplier()
                .midpoint(grid.ground(next).multiplier());
            let length = grid.topology().distance(self.legs.cell, next) as f32 * slowness;
            // Ten ticks of a tenth of a cell must make a cell.
            if self.legs.stride < length - 1e-4 {
                return Ok(());
            }
            self.legs.stride -= length;
            self.legs.cell = next;
            self.legs.route.pop();
            if is_done(next) {
                break;
            }
        }
        // What is left of this tick is not saved up for a later dash.
        self.legs.stride = self.legs.stride.min(0.5);
        Ok(())
    }
}
