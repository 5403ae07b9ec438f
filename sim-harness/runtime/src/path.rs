//! Following a route over a grid, cell by cell.

use std::time::Duration;

use affect_core::{AreaId, Place};
use hashbrown::HashSet;
use pathfind::{Cell, Change, Grid, Search};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::ids::{EntityId, ZoneId};
use crate::search_budget::Allowance;

/// What an action is directed at. Saves hold it as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "SavedAim")]
pub enum Aim {
    Entity(EntityId),
    Zone(ZoneId),
    Place(Place),
}

/// With the forms that saves of format 1 have.
#[derive(Deserialize)]
#[serde(rename = "Aim")]
enum SavedAim {
    #[serde(alias = "Piece")]
    Entity(EntityId),
    Zone(ZoneId),
    Place(Place),
    Cell(Cell),
}

impl From<SavedAim> for Aim {
    fn from(saved: SavedAim) -> Self {
        match saved {
            SavedAim::Entity(entity) => Self::Entity(entity),
            SavedAim::Zone(zone) => Self::Zone(zone),
            SavedAim::Place(place) => Self::Place(place),
            SavedAim::Cell(cell) => Self::Place(cell.place(AreaId::default())),
        }
    }
}

impl Aim {
    pub fn entity(self) -> Option<EntityId> {
        match self {
            Self::Entity(entity) => Some(entity),
            Self::Zone(_) | Self::Place(_) => None,
        }
    }
}

/// Where one character is going.
#[derive(Clone, Debug, Default)]
pub struct PathFollower {
    /// Where it stands, which others learn once all have decided.
    pub cell: Cell,
    /// The steps ahead, the next one last. Most routes fit in place, which spares every tick a cache miss.
    route: SmallVec<[Step; 36]>,
    plan: Option<PlannedRoute>,
    /// Length already walked towards the next cell.
    stride: f32,
    /// A tick's walking is spent once, however many actions ask for it.
    pub(crate) has_walked: bool,
    pub is_crouching: bool,
    /// The tick since which it has waited for its turn to search.
    pub waiting: Option<u64>,
    /// It has asked for a search in this tick.
    has_asked: bool,
    /// It stands until a watcher has passed.
    pub(crate) is_holding: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct PlannedRoute {
    pub aim: Aim,
    /// Where the aim was.
    pub towards: Cell,
    pub made: Duration,
}

/// From a cell to one of the eight round it, which are counted row by row.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Step(u8);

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
pub struct RouteScratch {
    pub search: Search,
    /// Each cell with the position of the one before it, and how many steps away it is.
    flood: Vec<(Cell, usize, f32)>,
    flooded: HashSet<Cell>,
}

/// There is no way to go on.
#[derive(Debug)]
pub struct Stuck;

crate::stored! {
    pub struct SavedPathFollower for PathFollower {
        cell: Cell,
        route: SmallVec<[Step; 36]>,
        plan => Option<SavedRoute>,
        stride: f32,
        has_walked: bool,
        is_crouching: bool,
        waiting: Option<u64>,
        has_asked: bool,
        #[serde(default)]
        is_holding: bool,
    }

    pub struct SavedRoute for PlannedRoute {
        aim: Aim,
        towards: Cell,
        made: Duration,
    }
}

impl PathFollower {
    pub fn at(cell: Cell) -> Self {
        Self {
            cell,
            ..Self::default()
        }
    }

    /// It has been put on `cell`. Unless it was there already, its route is over.
    pub fn relocate(&mut self, cell: Cell) {
        if std::mem::replace(&mut self.cell, cell) != cell {
            self.stop();
        }
    }

    /// `None` while it flees or stands.
    #[inline]
    pub fn plan(&self) -> Option<PlannedRoute> {
        self.plan
    }

    /// The cells still to go through.
    #[inline]
    pub fn ahead(&self) -> impl ExactSizeIterator<Item = Cell> {
        let mut cell = self.cell;
        self.route.iter().rev().map(move |step| {
            cell = step.after(cell);
            cell
        })
    }

    /// Takes the route through `cells`, of which the first is its own.
    pub fn follow(&mut self, cells: &[Cell], plan: PlannedRoute) {
        let steps = cells.windows(2).map(|pair| Step::between(pair[0], pair[1]));
        self.route.clear();
        self.route.extend(steps.rev());
        self.plan = Some(plan);
    }

    /// Takes a short route away from all `threats`, by choice to a cell that `is_safe`.
    pub fn flee(
        &mut self,
        grid: &Grid,
        threats: &[Cell],
        is_safe: impl Fn(Cell) -> bool,
        scratch: &mut RouteScratch,
    ) {
        const LOOKS_AT: usize = 400;
        /// In cells of distance from the nearest threat: what a step costs, and what safety is worth.
        const STEP: f32 = 0.2;
        const SAFETY: f32 = 4.0;
        let here = self.cell;
        let RouteScratch { flood, flooded, .. } = scratch;
        let clearance = |cell| {
            threats
                .iter()
                .map(|&threat| grid.topology().range(cell, threat))
                .fold(f32::INFINITY, f32::min)
        };
        // It will not brush past a threat, and so can be cornered.
        let berth = clearance(here).min(2.0);
        flood.clear();
        flooded.clear();
        flood.push((here, 0, 0.0));
        flooded.insert(here);
        let (mut best, mut best_score, mut next) = (0, f32::NEG_INFINITY, 0);
        while let Some(&(cell, _, steps)) = flood.get(next).filter(|_| next < LOOKS_AT) {
            let score = clearance(cell) - STEP * steps;
            // Lines of sight are dear, so only a cell that safety would make the best is asked about.
            let is_safe = score + SAFETY > best_score && is_safe(cell);
            let score = score + if is_safe { SAFETY } else { 0.0 };
            if score > best_score {
                (best, best_score) = (next, score);
            }
            let onward = grid
                .neighbours(cell)
                .filter(|&onward| clearance(onward) >= berth && flooded.insert(onward));
            flood.extend(onward.map(|onward| (onward, next, steps + 1.0)));
            next += 1;
        }
        self.stop();
        while best != 0 {
            let (cell, before, _) = flood[best];
            self.route.push(Step::between(flood[before].0, cell));
            best = before;
        }
    }

    #[inline]
    pub fn stop(&mut self) {
        self.route.clear();
        self.plan = None;
    }

    /// Its own cell, and those ahead.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        [self.cell].into_iter().chain(self.ahead())
    }

    pub(crate) fn is_spoiled_by(&self, change: &Change<'_>) -> bool {
        let goal = self
            .plan
            .map(|plan| plan.towards)
            .or_else(|| self.ahead().last());
        goal.is_some_and(|goal| change.spoils(self.cells(), goal))
    }

    /// Whether `who`, whose this is, may search now. If not, it waits its turn.
    #[inline]
    pub(crate) fn may_search(&mut self, who: EntityId, allowance: &mut Allowance) -> bool {
        self.has_asked = true;
        allowance.grants(who, &mut self.waiting)
    }

    /// Walks for this tick, or until it `is_done`. `pace` gives the length of a tick's walk from a cell, and whether it crouches.
    pub fn advance(
        &mut self,
        grid: &Grid,
        pace: impl FnOnce(Cell) -> (f32, bool),
        is_done: impl Fn(Cell) -> bool,
    ) -> Result<(), Stuck> {
        if self.route.is_empty() {
            return Err(Stuck);
        }
        let mut stride = 0.0;
        if !std::mem::replace(&mut self.has_walked, true) {
            (stride, self.is_crouching) = pace(self.cell);
        }
        self.walk(grid, stride, is_done)
    }

    /// How much is left to walk until it `is_done`, or else to the end.
    pub(crate) fn length_until(&self, grid: &Grid, is_done: impl Fn(Cell) -> bool) -> f32 {
        let (mut length, mut cell) = (-self.stride, self.cell);
        for next in self.ahead() {
            length += step_length(grid, std::mem::replace(&mut cell, next), next);
            if is_done(next) {
                break;
            }
        }
        length - SLACK
    }

    #[inline]
    pub(crate) fn walk(
        &mut self,
        grid: &Grid,
        stride: f32,
        is_done: impl Fn(Cell) -> bool,
    ) -> Result<(), Stuck> {
        self.stride += stride;
        while let Some(next) = self.route.last().map(|step| step.after(self.cell)) {
            // The route was saved, and the map has been edited since.
            if !grid.is_open(next) {
                self.stop();
                return Err(Stuck);
            }
            let length = step_length(grid, self.cell, next);
            if self.stride < length - SLACK {
                return Ok(());
            }
            self.stride -= length;
            self.cell = next;
            self.route.pop();
            if is_done(next) {
                break;
            }
        }
        // What is left of this tick is not saved up for a later dash.
        self.stride = self.stride.min(0.5);
        Ok(())
    }

    /// If it has stopped waiting for a search without getting one, says since when it had.
    #[inline]
    pub fn end_tick(&mut self) -> Option<u64> {
        if !std::mem::take(&mut self.has_walked) {
            (self.stride, self.is_crouching) = (0.0, false);
        }
        let has_asked = std::mem::take(&mut self.has_asked);
        self.waiting.take_if(|_| !has_asked)
    }
}

/// Ten ticks of a tenth of a cell must make a cell.
const SLACK: f32 = 1e-4;

#[inline]
fn step_length(grid: &Grid, from: Cell, to: Cell) -> f32 {
    let length = grid.topology().distance(from, to) as f32;
    let multiplier = |cell| grid.ground(cell).multiplier();
    match grid.has_plain_terrain() {
        true => length,
        false => length * multiplier(from).midpoint(multiplier(to)),
    }
}

impl SavedPathFollower {
    pub(crate) fn is_sound(&self) -> bool {
        self.route.iter().all(|step| step.0 < 9) && self.stride.is_finite()
    }
}
