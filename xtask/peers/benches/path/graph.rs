//! Search on 100,000 waypoints against the `pathfinding` crate, which gets integer nodes and costs in flat arrays.

use std::cell::LazyCell;

use affect_core::{AreaId, Place};
use criterion::{BenchmarkId, Criterion, SamplingMode};
use pathfind::{Graph, GraphSearch, Node, Query, Terrain};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::peer::UNIT;

const COLUMNS: u32 = 400;
const NODES: u32 = 100_000;

/// The edges of node `n` are those from `firsts[n]` up to `firsts[n + 1]`.
struct Waypoints {
    places: Vec<Place>,
    firsts: Vec<usize>,
    edges: Vec<(Node, f32)>,
    points: Vec<[f32; 2]>,
    whole_edges: Vec<(u32, u32)>,
    queries: Vec<[u32; 2]>,
}

impl Graph for Waypoints {
    fn node_count(&self) -> u32 {
        NODES
    }

    fn place(&self, node: Node) -> Place {
        self.places[node.0 as usize]
    }

    fn edges(&self, Node(node): Node) -> impl Iterator<Item = (Node, f32)> {
        self.edges[self.firsts[node as usize]..self.firsts[node as usize + 1]]
            .iter()
            .copied()
    }
}

impl Waypoints {
    /// Scattered about a lattice, each joined to some of the eight round it by a way up to `winding` times the straight line.
    fn new(share: f64, winding: f32) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let point = |node: u32| {
            [node % COLUMNS, node / COLUMNS].map(|at| at as f32 + rng.random_range(-0.4..0.4))
        };
        let points: Vec<_> = (0..NODES).map(point).collect();
        let places: Vec<_> = points
            .iter()
            .map(|&[x, y]| Place::new(AreaId(0), x, y).expect("a place"))
            .collect();
        let (mut firsts, mut edges) = (vec![0], Vec::new());
        for node in 0..NODES {
            let near =
                (0..9).map(|step| (node + step % 3 + step / 3 * COLUMNS).wrapping_sub(COLUMNS + 1));
            for next in near.filter(|&next| next < NODES && next != node) {
                let straight = places[node as usize]
                    .distance(places[next as usize])
                    .expect("one area");
                if straight < 3.0 && rng.random_bool(share) {
                    edges.push((Node(next), straight * rng.random_range(1.0..winding)));
                }
            }
            firsts.push(edges.len());
        }
        Self {
            whole_edges: edges
                .iter()
                .map(|&(next, length)| (next.0, (length * UNIT).ceil() as u32))
                .collect(),
            queries: (0..40)
                .map(|_| [(); 2].map(|()| rng.random_range(0..NODES)))
                .collect(),
            places,
            firsts,
            edges,
            points,
        }
    }

    fn ours(&self, search: &mut GraphSearch, [start, goal]: [u32; 2]) -> Option<f64> {
        let route = search
            .find(
                self,
                &Terrain,
                Query::new(Node(start), Node(goal)).all_or_nothing(),
            )
            .expect("a sound graph");
        route.reached().then(|| route.cost())
    }

    fn peer(&self, _: &mut GraphSearch, [start, goal]: [u32; 2]) -> Option<f64> {
        let successors = |&node: &u32| {
            self.whole_edges[self.firsts[node as usize]..self.firsts[node as usize + 1]]
                .iter()
                .copied()
        };
        let end = self.points[goal as usize];
        let estimate = |&node: &u32| {
            let [x, y] = self.points[node as usize];
            (((x - end[0]) * (x - end[0]) + (y - end[1]) * (y - end[1])).sqrt() * UNIT) as u32
        };
        let found =
            pathfinding::directed::astar::astar(&start, successors, estimate, |&node| node == goal);
        found.map(|(_, cost)| f64::from(cost) / f64::from(UNIT))
    }
}

pub fn race(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("path/graph");
    group.sampling_mode(SamplingMode::Flat);
    let mut search = GraphSearch::new();
    for (name, share, winding) in [("open", 0.9, 1.1), ("winding", 0.5, 3.0)] {
        let graph = LazyCell::new(|| {
            let (graph, mut search) = (Waypoints::new(share, winding), GraphSearch::new());
            for &query in &graph.queries {
                let [ours, peer] = [Waypoints::ours, Waypoints::peer]
                    .map(|find| find(&graph, &mut search, query).unwrap_or(0.0));
                assert!(
                    (ours - peer).abs() <= 1e-3 * peer,
                    "{query:?}: {ours} against {peer}"
                );
            }
            graph
        });
        for (label, find) in ["ours", "peer"]
            .into_iter()
            .zip([Waypoints::ours, Waypoints::peer])
        {
            group.bench_function(BenchmarkId::new(label, name), |bencher| {
                let graph = &*graph;
                bencher.iter(|| {
                    graph
                        .queries
                        .iter()
                        .filter_map(|&query| find(graph, &mut search, query))
                        .sum::<f64>()
                });
            });
        }
    }
    group.finish();
}
