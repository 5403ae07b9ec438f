//! The `pathfinding` crate at its best: integer nodes and costs, move masks, and no allocation in successors.

use std::f64::consts::SQRT_2;

use pathfind::{Cell, Grid};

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
        (start, goal): (Cell, Cell),
        least: u32,
        price: impl Fn(usize) -> u32 + Copy,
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
            dx.max(dy) * straight + dx.min(dy) * (diagonal - straight)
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
