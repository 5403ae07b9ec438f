//! Finding routes: checks a query, picks the method, and turns what it finds into a [`Route`].

mod aim;
mod board;
mod distances;
mod frontier;
mod jumps;
mod query;
mod queue;

use std::fmt;

use affect_core::OutOfRange;
use aim::{Aim, Several, Square};
pub use distances::DistanceMap;
use frontier::{Frontier, Stop};
use jumps::Jumps;
pub use query::{Expansions, Query};

use crate::costs::{least_of, price};
use crate::grid::Fingerprint;
use crate::{Cell, Costs, Error, Grid, Outcome, Route, Topology};

/// The working memory of searches. Keep one per thread and use it for any grids and characters:
/// once warm it allocates nothing, and no search is affected by those before it.
#[derive(Clone, Default)]
pub struct Search {
    frontier: Frontier,
    jumps: Jumps,
    route: Route,
    /// The reachable goals, sorted, or else the cell that stands in for them.
    goals: Vec<Cell>,
    task: Option<Task>,
}

/// What a paused search needs in order to go on.
#[derive(Clone, Copy)]
struct Task {
    grid: Fingerprint,
    method: Method,
    /// What getting to one of the goals will mean.
    ending: Outcome,
}

#[derive(Clone, Copy)]
enum Method {
    /// A*, with this estimate per unit of length.
    Steps { rate: f64 },
    /// Jump-point search, with every cell at this multiplier.
    Jumps { aim: Square, price: f32 },
}

pub(crate) const EXCESSES: std::ops::RangeInclusive<f32> = 0.0..=100.0;

/// Of cells that promise the same total, this favours the one nearest the goal.
const TIE_BREAK: f64 = 1.0 + 1.0 / (1_u64 << 32) as f64;

impl Search {
    /// Empty working memory. It grows to fit the largest grid searched.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the cheapest route that `query` asks for.
    ///
    /// A solid or unreachable goal is no error: the route then leads to the
    /// [nearest reachable cell](Grid::nearest_reachable). A solid start, or any cell off the grid, is one.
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
        let method = self.begin(grid, costs, start, (1.0 + f64::from(excess)) * TIE_BREAK);
        self.task = Some(Task {
            grid: grid.fingerprints.movement,
            method,
            ending,
        });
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
        let Self {
            frontier,
            jumps,
            route,
            goals,
            ..
        } = self;
        let topology = grid.topology();
        let stop = match task.method {
            Method::Jumps { aim, price } => {
                let stop = jumps.advance(
                    grid,
                    goals[0],
                    aim,
                    jumps.expansions.saturating_add(budget.0),
                );
                jumps.trace(
                    grid,
                    stop.goal().unwrap_or(jumps.closest.0),
                    &mut route.cells,
                );
                route.measure_uniform(topology, price);
                route.expansions = jumps.expansions;
                stop
            }
            Method::Steps { rate } => {
                let limit = frontier.expansions.saturating_add(budget.0);
                let stop = match goals[..] {
                    [goal] if topology != Topology::Hex => {
                        frontier.advance(grid, costs, &Square::new(goal, topology, rate), limit)
                    }
                    _ => frontier.advance(grid, costs, &Several::new(goals, topology, rate), limit),
                };
                let board = &frontier.board;
                board.trace(stop.goal().unwrap_or(frontier.closest.0), &mut route.cells);
                route.measure(topology, |cell| board.prices[board.index(cell)]);
                route.expansions = frontier.expansions;
                stop
            }
        };
        route.outcome = match stop {
            Stop::Goal(_) => task.ending,
            Stop::Budget => Outcome::Pending,
            Stop::Exhausted => Outcome::Blocked,
        };
        Ok(route)
    }

    /// Picks the fastest method that applies and puts the start in its queue. Estimates are multiplied by `haste`.
    fn begin(&mut self, grid: &Grid, costs: &dyn Costs, start: Cell, haste: f64) -> Method {
        let (least, topology) = (least_of(costs), grid.topology());
        if let [goal] = self.goals[..]
            && topology == Topology::Eight
            && grid.has_uniform_terrain()
            && costs.is_uniform()
        {
            // Its pruning relies on corners being reached by shortest routes, so it is never hasty.
            let aim = Square::new(goal, topology, TIE_BREAK);
            self.jumps.reset(grid, start, aim.estimate(start));
            return Method::Jumps {
                aim,
                price: price(grid, costs, least, start),
            };
        }
        let rate = f64::from(least * grid.least_terrain()) * haste;
        let estimate = Several::new(&self.goals, topology, rate).estimate(start);
        self.frontier.reset(grid, costs, least, start);
        self.frontier.seed(grid, costs, start, 0.0, estimate);
        Method::Steps { rate }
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
            return Outcome::Arrived;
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

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("route", &self.route)
            .finish_non_exhaustive()
    }
}
