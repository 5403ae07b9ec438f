//! A* on a graph.

use std::fmt;
use std::hint::black_box;

use affect_core::OutOfRange;

use super::{Graph, Node};
use crate::costs::confine;
use crate::place_costs::{self, between, least_of};
use crate::search::{EXCESSES, NARROW, Queue, TIE_BREAK};
use crate::{Error, Expansions, Explanation, Outcome, PlaceCosts, Query};

/// The working memory of searches on graphs. Keep one per thread and use it for any of them:
/// once warm it allocates nothing, and no search is affected by those before it.
#[derive(Clone, Default)]
pub struct GraphSearch {
    /// All but those that were `met` are [unmet](Visit::UNMET).
    visits: Vec<Visit>,
    /// In order, from the start on.
    met: Vec<Node>,
    queue: Queue,
    /// The nodes that are being expanded, and some of their edges.
    batch: Vec<(Node, Visit)>,
    edges: Vec<Edge>,
    /// Sorted.
    goals: Vec<Node>,
    task: Option<Task>,
    route: GraphRoute,
}

#[derive(Clone, Copy)]
struct Task {
    node_count: u32,
    start: Node,
    least: f32,
    /// What the graph's estimates are multiplied by.
    rate: f64,
    /// A little more than the width of the queue's buckets.
    bucket: f64,
    /// The sum of its budgets.
    allowed: u64,
    is_exact: bool,
    approaches: bool,
    /// The expanded node with the least estimate, and that estimate.
    closest: (Node, f32),
    /// The cheapest goal that has come up, and its cost.
    best: Option<(Node, f64)>,
}

/// What one search knows of a node.
#[derive(Clone, Copy)]
struct Visit {
    /// The cheapest known cost from the start, negated once the node is expanded.
    spent: f64,
    parent: Node,
    /// That of the edge from the parent.
    length: f32,
    price: f32,
    estimate: f32,
}

#[derive(Clone, Copy)]
struct Edge {
    /// A position in the batch.
    from: u32,
    to: Node,
    length: f32,
}

impl Visit {
    const UNMET: Self = Self {
        spent: f64::INFINITY,
        parent: Node(0),
        length: 0.0,
        price: 0.0,
        estimate: 0.0,
    };
}

/// A walk along a graph's edges from a start towards a goal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphRoute {
    nodes: Vec<Node>,
    /// Of the edge into each node.
    lengths: Vec<f32>,
    outcome: Outcome,
    cost: f64,
    expansions: u64,
}

/// More goals than this are not measured one by one.
const MEASURED: usize = 16;
/// An estimate that is infinite counts as this.
const FARTHEST: f32 = 1e9;

impl GraphSearch {
    /// Empty working memory. It grows to 28 bytes for each node of the largest graph searched.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the cheapest route that `query` asks for. An edge costs its length times the mean multiplier along it.
    ///
    /// If no goal can be reached, it explores all that can, and the route leads to the node that lies nearest to a goal.
    pub fn find(
        &mut self,
        graph: &impl Graph,
        costs: &(impl PlaceCosts + ?Sized),
        query: Query<'_, Node>,
    ) -> Result<&GraphRoute, Error> {
        self.task = None;
        let (start, node_count, least) = (query.start, graph.node_count(), least_of(costs));
        query
            .goals()
            .iter()
            .chain([&start])
            .try_for_each(|&node| check(node, node_count))?;
        let excess = OutOfRange::check(
            query.excess.unwrap_or_else(|| costs.allowed_excess()),
            EXCESSES,
        )?;
        self.goals.clear();
        self.goals.extend(query.goals());
        self.goals.sort_unstable();
        self.met
            .drain(..)
            .for_each(|node| self.visits[node.0 as usize].spent = f64::INFINITY);
        if self.visits.len() < node_count as usize {
            self.visits.resize(node_count as usize, Visit::UNMET);
        }
        let first = self.meet(graph, costs, least, start);
        (self.visits[start.0 as usize].spent, self.route.expansions) = (0.0, 0);
        let step = graph
            .edges(start)
            .map(|(_, length)| length)
            .find(|length| length.is_normal());
        let bucket = f64::from(step.map_or(1.0, f32::abs) * first.price) * NARROW * 3.0;
        self.queue.reset(bucket);
        let rate = f64::from(least) * (1.0 + f64::from(excess)) * TIE_BREAK;
        self.queue.push(f64::from(first.estimate) * rate, start.0);
        self.task = Some(Task {
            node_count,
            start,
            least,
            rate,
            bucket: 1.01 * bucket,
            allowed: 0,
            best: None,
            is_exact: excess == 0.0,
            approaches: query.approaches,
            closest: (start, first.estimate),
        });
        self.route.outcome = Outcome::Pending;
        self.resume(graph, costs, query.budget)
    }

    /// Goes on with a [pending](Outcome::Pending) search, or returns a finished one's route again.
    /// After a change to the graph, search again: only a new number of nodes is noticed.
    pub fn resume(
        &mut self,
        graph: &impl Graph,
        costs: &(impl PlaceCosts + ?Sized),
        budget: Expansions,
    ) -> Result<&GraphRoute, Error> {
        let task = self
            .task
            .take()
            .filter(|task| task.node_count == graph.node_count());
        let mut task = task.ok_or(Error::NothingToResume)?;
        if self.route.outcome == Outcome::Pending {
            let (outcome, end) = self.advance(graph, costs, &mut task, budget)?;
            self.trace(task.start, end, outcome);
        }
        self.task = Some(task);
        Ok(&self.route)
    }

    #[inline]
    fn advance(
        &mut self,
        graph: &impl Graph,
        costs: &(impl PlaceCosts + ?Sized),
        task: &mut Task,
        budget: Expansions,
    ) -> Result<(Outcome, Node), Error> {
        task.allowed = task.allowed.saturating_add(budget.0);
        loop {
            // A large graph is mostly out of the cache, and several nodes can wait for memory as quickly as one.
            // Whatever that takes out of turn is taken up again, which only an exact search does.
            let size = 1 + (self.route.expansions / 128).min(15) * u64::from(task.is_exact);
            if self.route.expansions + size > task.allowed {
                return Ok((Outcome::Pending, task.closest.0));
            }
            self.batch.clear();
            while self.batch.len() < size as usize
                && let Some((key, item)) = self.queue.pop(
                    |item| self.visits[item as usize].spent.is_sign_positive(),
                    |_| task.is_exact,
                )
            {
                let (node, visit) = (Node(item), &mut self.visits[item as usize]);
                if self.goals.binary_search(&node).is_ok() {
                    let (goal, spent) = task
                        .best
                        .filter(|best| best.1 <= visit.spent)
                        .unwrap_or((node, visit.spent));
                    task.best = Some((goal, spent));
                    // A bucket is not sorted, so all that could beat this way have had their turn only in a later one.
                    let safe = spent + task.bucket * f64::from(task.is_exact);
                    if self.batch.is_empty() && key >= safe {
                        return Ok((Outcome::Reached, goal));
                    }
                    self.queue.push(key.max(safe), item);
                    if self.batch.is_empty() {
                        continue;
                    }
                    break;
                }
                self.batch.push((node, *visit));
                visit.spent = -visit.spent;
                if visit.estimate < task.closest.1 {
                    task.closest = (node, visit.estimate);
                }
            }
            if self.batch.is_empty() {
                let nearest = self.nearest(graph).filter(|_| task.approaches);
                return Ok((Outcome::Blocked, nearest.unwrap_or(task.start)));
            }
            self.route.expansions += self.batch.len() as u64;
            for at in 0..self.gather(graph, task)? {
                self.relax(graph, costs, task, self.edges[at]);
            }
        }
    }

    /// Lists the batch's edges that may improve on what is known, and says how many there are.
    #[inline(always)]
    fn gather(&mut self, graph: &impl Graph, task: &Task) -> Result<usize, Error> {
        // Reading ahead, in a loop of its own, lets the waits overlap.
        self.batch
            .iter()
            .for_each(|&(node, _)| _ = black_box(graph.edges(node).next()));
        let mut count = 0;
        for (from, &(node, here)) in (0..).zip(&self.batch) {
            for (to, length) in graph.edges(node) {
                check(to, task.node_count)?;
                if length.is_nan() || length < 0.0 {
                    return Err(Error::Length {
                        from: node,
                        to,
                        length,
                    });
                }
                match self.edges.get_mut(count) {
                    Some(edge) => *edge = Edge { from, to, length },
                    None => self.edges.push(Edge { from, to, length }),
                }
                // This cannot be predicted, so it is no branch.
                count += usize::from(
                    here.spent + f64::from(length) * f64::from(task.least)
                        < self.visits[to.0 as usize].spent.abs(),
                );
            }
        }
        self.edges[..count]
            .iter()
            .for_each(|edge| _ = black_box(graph.place(edge.to).x()));
        Ok(count)
    }

    #[inline(always)]
    fn relax(
        &mut self,
        graph: &impl Graph,
        costs: &(impl PlaceCosts + ?Sized),
        task: &Task,
        Edge { from, to, length }: Edge,
    ) {
        let ((node, here), mut there) = (self.batch[from as usize], self.visits[to.0 as usize]);
        if there.spent == f64::INFINITY {
            there = self.meet(graph, costs, task.least, to);
        }
        let mut price = (here.price + there.price) / 2.0;
        if length > costs.spacing() {
            let inner = between(graph.place(node), graph.place(to), length, costs.spacing());
            let parts = inner.len() as f32 + 1.0;
            price = inner.fold(price, |sum, place| {
                sum + confine(costs.multiplier_at(place), task.least)
            }) / parts;
        }
        let spent = here.spent + f64::from(length) * f64::from(price);
        if spent < there.spent || task.is_exact && spent < -there.spent * (1.0 - 1e-9) {
            self.visits[to.0 as usize] = Visit {
                spent,
                parent: node,
                length,
                ..there
            };
            self.queue
                .push(spent + f64::from(there.estimate) * task.rate, to.0);
        }
    }

    #[inline(always)]
    fn meet(
        &mut self,
        graph: &impl Graph,
        costs: &(impl PlaceCosts + ?Sized),
        least: f32,
        node: Node,
    ) -> Visit {
        let estimate = match &self.goals[..] {
            &[goal] => graph.estimate(node, goal).min(FARTHEST),
            goals if goals.len() > MEASURED => 0.0,
            goals => goals
                .iter()
                .fold(FARTHEST, |best, &goal| best.min(graph.estimate(node, goal))),
        };
        let price = confine(costs.multiplier_at(graph.place(node)), least);
        self.met.push(node);
        self.visits[node.0 as usize] = Visit {
            price,
            estimate: estimate.max(0.0),
            ..Visit::UNMET
        };
        self.visits[node.0 as usize]
    }

    /// Of the nodes that were reached, the first that is nearest to a goal in a straight line.
    fn nearest(&self, graph: &impl Graph) -> Option<Node> {
        let gap = |node: Node| {
            let goals = self.goals.iter().take(MEASURED);
            let gaps = goals.filter_map(|&goal| graph.place(node).distance(graph.place(goal)));
            gaps.fold(f32::INFINITY, f32::min)
        };
        self.met
            .iter()
            .copied()
            .min_by_key(|&node| gap(node).to_bits())
    }

    fn trace(&mut self, start: Node, end: Node, outcome: Outcome) {
        let (route, visit) = (&mut self.route, |node: Node| self.visits[node.0 as usize]);
        route.nodes.clear();
        route
            .nodes
            .extend(std::iter::successors(Some(end), |&node| {
                (node != start).then(|| visit(node).parent)
            }));
        route.nodes.reverse();
        route.lengths.clear();
        route
            .lengths
            .extend(route.nodes.iter().map(|&node| visit(node).length));
        (route.outcome, route.cost) = (outcome, self.visits[end.0 as usize].spent.abs());
    }
}

#[inline]
pub(super) fn check(node: Node, count: u32) -> Result<(), Error> {
    match node.0 < count {
        true => Ok(()),
        false => Err(Error::NoSuchNode { node, count }),
    }
}

impl GraphRoute {
    /// Whether the route ends at a goal.
    pub fn reached(&self) -> bool {
        self.outcome == Outcome::Reached
    }

    /// How the search ended.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The nodes in walking order, the start included.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The sum of the edges' lengths.
    pub fn length(&self) -> f64 {
        self.lengths.iter().copied().map(f64::from).sum()
    }

    /// The sum of the edges' costs.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// How many nodes the search has expanded since it started.
    pub fn expansions(&self) -> u64 {
        self.expansions
    }

    /// Takes apart what it costs on the `graph` where it was found, under its own `costs` or any others.
    pub fn explain(&self, graph: &impl Graph, costs: &(impl PlaceCosts + ?Sized)) -> Explanation {
        let legs = self.nodes.windows(2).zip(self.lengths.iter().skip(1));
        place_costs::explain(
            costs,
            legs.map(|(pair, &length)| (graph.place(pair[0]), graph.place(pair[1]), length)),
        )
    }
}

impl fmt::Debug for GraphSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphSearch")
            .field("route", &self.route)
            .finish_non_exhaustive()
    }
}
