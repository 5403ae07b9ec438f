//! Finding routes: checks a query, picks the method, and turns what it finds into a [`Route`].

mod aim;
mod blocks;
mod board;
mod coarse;
mod distances;
mod frontier;
mod jumps;
mod landmarks;
mod nodes;
mod query;
mod queue;
mod straighten;

use std::fmt;

use affect_core::OutOfRange;
use aim::{Aim, Several, Square};
use coarse::Coarse;
pub use distances::DistanceMap;
use frontier::{Descent, Frontier, Stop};
use jumps::Jumps;
pub use landmarks::{Guided, Landmarks};
pub use query::{Expansions, Query};
pub(crate) use queue::{NARROW, Queue};
use straighten::straighten;

use crate::costs::{SIDE, least_of, price};
use crate::grid::Fingerprint;
use crate::{Cell, Costs, Error, Grid, Outcome, Route, Topology};

/// The working memory of searches. Keep one per thread and use it for any grids and characters:
/// once warm it allocates nothing, and no search is affected by those before it.
#[derive(Clone, Default)]
pub struct Search {
    frontier: Frontier,
    jumps: Jumps,
    coarse: Coarse,
    route: Route,
    /// The reachable goals, sorted, or else the cell that stands in for them.
    goals: Vec<Cell>,
    task: Option<Task>,
}

/// What a paused search needs in order to go on.
#[derive(Clone, Copy)]
struct Task {
    grid: Fingerprint,
    start: Cell,
    method: Method,
    /// The least multiplier of the cost source.
    least: f32,
    /// What estimates are multiplied by.
    haste: f64,
    /// What getting to one of the goals will mean.
    ending: Outcome,
}

#[derive(Clone, Copy)]
enum Method {
    Steps,
    Jumps,
    Blocks {
        fine_radius: u32,
    },
    /// Steps within a chain of blocks. Nearly all of it is explored in any case, so estimates only say which cell is nearest.
    Corridor,
}

pub(crate) const EXCESSES: std::ops::RangeInclusive<f32> = 0.0..=100.0;

/// Of cells that promise the same total, this favours the one nearest the goal.
pub(crate) const TIE_BREAK: f64 = 1.0 + 1.0 / (1_u64 << 32) as f64;

impl Search {
    /// Empty working memory. It grows to fit the largest grid searched.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the cheapest route that `query` asks for.
    ///
    /// Of equally cheap routes over open ground, it takes one within a cell of the straight line.
    ///
    /// A solid or unreachable goal is no error: the route then leads to the
    /// nearest reachable cell. A solid start, or any cell off the grid, is one.
    pub fn find(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        query: Query<'_>,
    ) -> Result<&Route, Error> {
        self.task = None;
        let start = query.start;
        grid.check(start)?;
        query
            .goals()
            .iter()
            .try_for_each(|&goal| grid.check(goal))?;
        if !grid.is_open(start) {
            return Err(Error::SolidStart(start));
        }
        let excess = OutOfRange::check(query.excess.unwrap_or_else(|| costs.excess()), EXCESSES)?;
        let ending = self.choose_goals(grid, &query);
        let is_uniform =
            grid.topology() == Topology::Eight && grid.has_uniform_terrain() && costs.is_uniform();
        // Over a few blocks the gain is nothing, and the error greatest.
        let is_far = |&goal: &Cell| grid.topology().distance(start, goal) > 3.0 * SIDE as f64;
        let method = match query.fine_radius {
            _ if is_uniform && self.goals.len() == 1 => Method::Jumps,
            Some(fine_radius) if self.goals.iter().all(is_far) => Method::Blocks { fine_radius },
            _ => Method::Steps,
        };
        if !matches!(method, Method::Jumps) {
            self.frontier.board.check_room(grid)?;
        }
        let haste = (1.0 + f64::from(excess)) * TIE_BREAK;
        self.begin(
            grid,
            costs,
            Task {
                grid: grid.fingerprints.movement,
                start,
                method,
                least: least_of(costs),
                haste,
                ending,
            },
        );
        self.route.outcome = Outcome::Pending;
        self.resume(grid, costs, query.budget)
    }

    /// Goes on with a [pending](Outcome::Pending) search, or returns a finished one's route again.
    ///
    /// With the same costs it ends exactly as an unbroken search does. Changed costs apply to
    /// cells that it has not yet come near. A changed grid is an error: search again.
    pub fn resume(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        budget: Expansions,
    ) -> Result<&Route, Error> {
        let task = self
            .task
            .filter(|task| task.grid == grid.fingerprints.movement)
            .ok_or(Error::NothingToResume)?;
        if self.route.outcome != Outcome::Pending {
            return Ok(&self.route);
        }
        let stop = match task.method {
            Method::Steps | Method::Corridor => self.step(grid, costs, task, budget),
            Method::Jumps => self.jump(grid, costs, task, budget),
            Method::Blocks { fine_radius } => {
                self.cross_blocks(grid, costs, task, fine_radius, budget)
            }
        };
        self.route.outcome = match stop {
            Stop::Goal(_) => task.ending,
            Stop::Budget => Outcome::Pending,
            Stop::Exhausted => Outcome::Blocked,
        };
        Ok(&self.route)
    }

    /// Puts the start in the queue of the task's method.
    fn begin(&mut self, grid: &Grid, costs: &dyn Costs, task: Task) {
        let Task { start, least, .. } = task;
        let estimate = || task.aim(grid, &self.goals).estimate(start);
        match task.method {
            Method::Jumps => self
                .jumps
                .reset(grid, start, self.jump_aim().estimate(start)),
            Method::Blocks { .. } => {
                self.coarse
                    .reset(grid, costs, least, &self.goals, &task.aim(grid, &[start]))
            }
            Method::Corridor => {
                self.frontier
                    .reset(grid, costs, least, start, Descent::Slight);
                self.frontier.seed(grid, costs, start, 0.0, estimate());
            }
            Method::Steps => {
                let (goals, plain) = (&self.goals, task.aim(grid, &self.goals));
                let guided = costs
                    .guided()
                    .filter(|_| goals.len() == 1)
                    .and_then(|guided| guided.aim(grid, goals[0], plain, task.haste));
                let descent = if guided.is_none() && goals.len() == 1 {
                    Descent::Gentle
                } else {
                    Descent::Any
                };
                self.frontier.reset(grid, costs, least, start, descent);
                self.frontier.seed(
                    grid,
                    costs,
                    start,
                    0.0,
                    guided.map_or_else(estimate, |aim| aim.estimate(start)),
                );
            }
        }
        self.task = Some(task);
    }

    fn step(&mut self, grid: &Grid, costs: &dyn Costs, task: Task, budget: Expansions) -> Stop {
        let Self {
            frontier,
            route,
            goals,
            ..
        } = self;
        let (topology, limit) = (
            grid.topology(),
            frontier.expansions.saturating_add(budget.0),
        );
        let stop = match goals[..] {
            [goal] if topology.is_hex() => {
                frontier.seek(grid, costs, goal, task.aim(grid, goals), task.haste, limit)
            }
            [goal] => frontier.seek(
                grid,
                costs,
                goal,
                Square::new(goal, topology, task.rate(grid)),
                task.haste,
                limit,
            ),
            _ => frontier.advance(grid, costs, &task.aim(grid, goals), task.haste, limit),
        };
        let board = &mut frontier.board;
        board.trace(stop.goal().unwrap_or(frontier.closest.0), &mut route.cells);
        if stop != Stop::Budget {
            straighten(grid, &mut route.cells, |cell| {
                board.prepare(cell, grid, costs);
                board.prices[board.index(cell)]
            });
        }
        route.measure(topology, |cell| board.prices[board.index(cell)]);
        route.expansions = frontier.expansions;
        stop
    }

    fn jump(&mut self, grid: &Grid, costs: &dyn Costs, task: Task, budget: Expansions) -> Stop {
        let limit = self.jumps.corners.expansions.saturating_add(budget.0);
        let stop = self
            .jumps
            .advance(grid, self.goals[0], self.jump_aim(), limit);
        self.jumps.trace(grid, stop, &mut self.route.cells);
        straighten(grid, &mut self.route.cells, |_| 1.0);
        self.route
            .measure_uniform(grid.topology(), price(grid, costs, task.least, task.start));
        self.route.expansions = self.jumps.corners.expansions;
        stop
    }

    /// Its pruning relies on corners being reached by shortest routes, so it takes no excess.
    fn jump_aim(&self) -> Square {
        Square::new(self.goals[0], Topology::Eight, TIE_BREAK)
    }

    /// Finds a chain of blocks, and then goes on cell by cell within the patches that hold it.
    fn cross_blocks(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        task: Task,
        fine_radius: u32,
        budget: Expansions,
    ) -> Stop {
        let (limit, start) = (
            self.coarse.expansions.saturating_add(budget.0),
            [task.start],
        );
        if !self
            .coarse
            .advance(grid, costs, task.start, &task.aim(grid, &start), limit)
        {
            self.route.cells.clear();
            self.route.cells.push(task.start);
            self.route.measure_uniform(grid.topology(), 1.0);
            self.route.expansions = self.coarse.expansions;
            return Stop::Budget;
        }
        let task = Task {
            method: Method::Corridor,
            ..task
        };
        self.begin(grid, costs, task);
        let span = |at: i32, size: u32| {
            let [first, last] = [
                (at as u32).saturating_sub(fine_radius),
                (at as u32).saturating_add(fine_radius).min(size - 1),
            ];
            (first as i32 & -(SIDE as i32)..=last as i32).step_by(SIDE)
        };
        let near = span(task.start.y, grid.height())
            .flat_map(|y| span(task.start.x, grid.width()).map(move |x| Cell::new(x, y)));
        let board = &mut self.frontier.board;
        self.coarse
            .corridor(task.start)
            .chain(near)
            .for_each(|cell| board.prepare(cell, grid, costs));
        (board.is_fenced, self.frontier.expansions) = (true, self.coarse.expansions);
        self.step(
            grid,
            costs,
            task,
            Expansions(limit - self.coarse.expansions),
        )
    }

    /// Settles where to head, so that no search floods a region to learn that its goal is elsewhere.
    fn choose_goals(&mut self, grid: &Grid, query: &Query<'_>) -> Outcome {
        let start = query.start;
        self.goals.clear();
        self.goals.extend(
            query
                .goals()
                .iter()
                .filter(|&&goal| grid.connected(start, goal)),
        );
        self.goals.sort_unstable();
        if !self.goals.is_empty() {
            return Outcome::Reached;
        }
        let wanted = if query.approaches { query.goals() } else { &[] };
        let stand_ins = wanted
            .iter()
            .filter_map(|&goal| Some((grid.nearest_reachable(start, goal)?, goal)));
        let nearest =
            stand_ins.min_by_key(|&(cell, goal)| grid.topology().distance(cell, goal).to_bits());
        self.goals.push(nearest.map_or(start, |(cell, _)| cell));
        Outcome::Blocked
    }
}

impl Task {
    /// The estimate per unit of length.
    fn rate(&self, grid: &Grid) -> f64 {
        let least = f64::from(self.least * grid.least_terrain());
        match self.method {
            Method::Corridor => least / 16.0,
            _ => least * self.haste,
        }
    }

    fn aim<'a>(&self, grid: &Grid, goals: &'a [Cell]) -> Several<'a> {
        Several::new(goals, grid.topology(), self.rate(grid))
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("route", &self.route)
            .finish_non_exhaustive()
    }
}
