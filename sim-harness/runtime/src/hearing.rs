//! How far a sound carries on a grid: in a straight line where it can, and otherwise round walls.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use affect_core::Place;
use pathfind::{Cell, Grid};

thread_local! {
    /// A `Space` is lent no working memory, and a steady step must not allocate.
    static FLOOD: RefCell<Flood> = RefCell::default();
}

pub(crate) fn hear(
    grid: &Grid,
    source: Cell,
    range: f32,
    listeners: &[Place],
    is_heard: &mut [bool],
) {
    FLOOD.with_borrow_mut(|flood| {
        let mut is_flooded = false;
        for (&listener, is_heard) in listeners.iter().zip(is_heard) {
            let cell = Cell::at(listener);
            if grid.sees(source, cell) {
                continue;
            }
            if !std::mem::replace(&mut is_flooded, true) {
                flood.spread(grid, source, range);
            }
            *is_heard = flood
                .position(cell)
                .is_some_and(|at| flood.lengths[at] <= range);
        }
    });
}

/// The length of the way from a source to each cell of a window round it.
#[derive(Default)]
struct Flood {
    corner: Cell,
    size: [i32; 2],
    lengths: Vec<f32>,
    /// The bits of a length above 0 sort as it does.
    frontier: BinaryHeap<Reverse<(u32, Cell)>>,
}

impl Flood {
    fn position(&self, cell: Cell) -> Option<usize> {
        let (x, y) = (cell.x - self.corner.x, cell.y - self.corner.y);
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y))
            .then(|| (y * self.size[0] + x) as usize)
    }

    fn spread(&mut self, grid: &Grid, source: Cell, range: f32) {
        let (reach, topology) = (range.min(Grid::MAX_SIDE as f32) as i32, grid.topology());
        self.corner = Cell::new((source.x - reach).max(0), (source.y - reach).max(0));
        let side = |centre: i32, first: i32, whole: u32| {
            ((centre + reach + 1).min(whole as i32) - first).max(0)
        };
        self.size = [
            side(source.x, self.corner.x, grid.width()),
            side(source.y, self.corner.y, grid.height()),
        ];
        self.lengths.clear();
        self.lengths
            .resize((self.size[0] * self.size[1]) as usize, f32::INFINITY);
        let carries = |x, y| {
            let ground = grid.ground(Cell::new(x, y));
            !(ground.is_solid() && ground.is_opaque())
        };
        self.reach(source, 0.0);
        while let Some(Reverse((length, cell))) = self.frontier.pop() {
            let length = f32::from_bits(length);
            if self
                .position(cell)
                .is_some_and(|at| self.lengths[at] < length)
            {
                continue;
            }
            for (x, y) in (0..9).map(|step| (cell.x + step % 3 - 1, cell.y + step / 3 - 1)) {
                // No step is shorter than 1, so most neighbours need no closer look.
                if self
                    .position(Cell::new(x, y))
                    .is_none_or(|at| self.lengths[at] <= length + 1.0)
                {
                    continue;
                }
                let step = topology.range(cell, Cell::new(x, y));
                // A wall that runs diagonally is closed.
                let is_beside =
                    step <= 1.0 || !topology.is_hex() && (carries(x, cell.y) || carries(cell.x, y));
                if length + step <= range && is_beside && carries(x, y) {
                    self.reach(Cell::new(x, y), length + step);
                }
            }
        }
    }

    fn reach(&mut self, cell: Cell, length: f32) {
        if let Some(at) = self.position(cell).filter(|&at| length < self.lengths[at]) {
            self.lengths[at] = length;
            self.frontier.push(Reverse((length.to_bits(), cell)));
        }
    }
}
