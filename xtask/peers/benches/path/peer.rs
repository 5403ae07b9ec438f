//! The `pathfinding` crate at its best: integer nodes and costs, move masks, and no allocation in successors.

use std::f64::consts::SQRT_2;

use pathfind::{Cell, Costs, DistanceMap, Grid, Search};

/// A multiplier of 1.
pub const UNIT: f32 = 4096.0;
/// Half a step's length, in 4096ths.
const STRAIGHT: u64 = 2048;
const DIAGONAL: u64 = (2048.0 * SQRT_2) as u64;
const STEPS: [(i32, i32); 8] = [
    (1, 0),
    (-1, 0),
    (0, 1),
    (0, -1),
    (1, 1),
    (1, -1),
    (-1, 1),
    (-1, -1),
];

pub struct Peer {
    width: usize,
    moves: Vec<u8>,
}

impl Peer {
    pub fn new(grid: &Grid) -> Self {
        let mask = |cell: Cell| {
            let bit = |next: Cell| {
                STEPS
                    .iter()
                    .position(|&step| step == (next.x - cell.x, next.y - cell.y))
            };
            grid.neighbours(cell)
                .filter_map(bit)
                .map(|bit| 1 << bit)
                .sum::<u8>()
        };
        Self {
            width: grid.width() as usize,
            moves: grid.cells().map(mask).collect(),
        }
    }

    /// The cost of the best route and the number of expansions. `price` takes a cell's index; it and `least` count in [`UNIT`]s.
    #[inline]
    pub fn find(
        &self,
        query: (Cell, Cell),
        least: u32,
        price: impl Fn(usize) -> u32 + Copy,
    ) -> (f64, u64) {
        self.find_with_bound(query, least, price, |_| 0)
    }

    /// The same, given a further lower `bound` on the cost from a cell's index to the goal.
    #[inline]
    pub fn find_with_bound(
        &self,
        (start, goal): (Cell, Cell),
        least: u32,
        price: impl Fn(usize) -> u32 + Copy,
        bound: impl Fn(usize) -> u32,
    ) -> (f64, u64) {
        let pack = |cell: Cell| (cell.y as u32) << 16 | cell.x as u32;
        let index = |node: u32| (node >> 16) as usize * self.width + (node & 0xffff) as usize;
        let cost = |prices: u32, half_length: u64| ((u64::from(prices) * half_length) >> 12) as u32;
        let mut expansions = 0;
        let successors = |&node: &u32| {
            expansions += 1;
            let (mut moves, here) = (self.moves[index(node)], price(index(node)));
            std::iter::from_fn(move || {
                let step = (moves != 0).then(|| moves.trailing_zeros() as usize & 7)?;
                moves &= moves - 1;
                let next = node.wrapping_add_signed((STEPS[step].1 << 16) + STEPS[step].0);
                Some((
                    next,
                    cost(
                        here + price(index(next)),
                        if step < 4 { STRAIGHT } else { DIAGONAL },
                    ),
                ))
            })
        };
        let (straight, diagonal) = (cost(2 * least, STRAIGHT), cost(2 * least, DIAGONAL));
        let estimate = |&node: &u32| {
            let (dx, dy) = (
                (node & 0xffff).abs_diff(goal.x as u32),
                (node >> 16).abs_diff(goal.y as u32),
            );
            (dx.max(dy) * straight + dx.min(dy) * (diagonal - straight)).max(bound(index(node)))
        };
        let found =
            pathfinding::directed::astar::astar(&pack(start), successors, estimate, |&node| {
                node == pack(goal)
            });
        (
            f64::from(found.expect("a reachable goal").1) / f64::from(UNIT),
            expansions,
        )
    }
}

pub const LANDMARKS: usize = 16;

/// For each cell, its cost from each landmark. They are placed as ours are, in the regions of the `starts`.
pub struct Landmarks {
    width: usize,
    tables: Vec<[f32; LANDMARKS]>,
}

impl Landmarks {
    pub fn new(grid: &Grid, costs: &dyn Costs, starts: impl Iterator<Item = Cell>) -> Self {
        let (mut search, cells) = (Search::new(), Vec::from_iter(grid.cells()));
        let mut tables = vec![[0.0; LANDMARKS]; cells.len()];
        let mut flood = |from: usize| {
            let map = DistanceMap::towards(&mut search, grid, costs, &[cells[from]]);
            let map = map.expect("a cell of the grid");
            let reached = cells.iter().enumerate();
            Vec::from_iter(reached.filter_map(|(index, &cell)| Some((index, map.value(cell)?))))
        };
        let firsts =
            starts.filter_map(|start| cells.iter().position(|&cell| grid.connected(cell, start)));
        for first in std::collections::BTreeSet::from_iter(firsts) {
            let mut remoteness = flood(first);
            #[expect(clippy::needless_range_loop, reason = "it is the inner index")]
            for landmark in 0..LANDMARKS {
                let furthest = remoteness.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
                let measured = flood(furthest.expect("the first cell").0);
                for ((index, cost), (_, remoteness)) in measured.into_iter().zip(&mut remoteness) {
                    // Just under, since the peer rounds the cost of each step down.
                    tables[index][landmark] = cost as f32 * UNIT * 0.9995;
                    *remoteness = if landmark == 0 {
                        cost
                    } else {
                        remoteness.min(cost)
                    };
                }
            }
        }
        Self {
            width: grid.width() as usize,
            tables,
        }
    }

    /// The triangle inequality, in vector instructions.
    #[inline]
    pub fn bound(&self, goal: Cell) -> impl Fn(usize) -> u32 {
        let there = self.tables[goal.y as usize * self.width + goal.x as usize];
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        move |index| {
            let mut gaps = [0.0; 4];
            let here = self.tables[index].as_chunks::<4>().0;
            for (here, there) in here.iter().zip(there.as_chunks::<4>().0) {
                gaps = std::array::from_fn(|lane| {
                    greater(gaps[lane], (here[lane] - there[lane]).abs())
                });
            }
            greater(greater(gaps[0], gaps[2]), greater(gaps[1], gaps[3])) as u32
        }
    }
}
