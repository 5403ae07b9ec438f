//! The levels that routes are timed on: Moving AI's where they are at hand, and otherwise generated ones.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::fs;

use pathfind::{Cell, CostMap, Grid, Ground, Topology};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/movingai");
pub const QUERIES: usize = 40;

pub struct Level {
    pub grid: Grid,
    /// Starts and goals, from the shortest routes to the longest.
    pub queries: Vec<(Cell, Cell)>,
    /// The longest tenth of all that the level has.
    pub longest: Vec<(Cell, Cell)>,
}

/// A level that is not loaded until it is needed.
pub struct Case {
    pub name: String,
    /// The side of the level to generate, if there is no file.
    generated: Option<u32>,
    level: OnceCell<Level>,
}

pub fn cases() -> Vec<Case> {
    let case = |name: String, generated| Case {
        name,
        generated,
        level: OnceCell::new(),
    };
    if fs::exists(FOLDER).unwrap_or(false) {
        eprintln!("path: using the Moving AI maps in ../shared/data");
        ["den312d", "den520d", "brc202d", "Aftershock"]
            .map(|name| case(name.into(), None))
            .into()
    } else {
        eprintln!("path: using generated maps, as ../shared/data is missing");
        [72, 256, 512]
            .map(|side| case(format!("generated-{side}"), Some(side)))
            .into()
    }
}

impl Level {
    /// Hills and valleys from 1 to 5, some tens of cells across.
    pub fn smooth_costs(&self) -> CostMap {
        let height = |cell: Cell| {
            3.0 + libm::sinf(cell.x as f32 / 11.0)
                + libm::cosf(cell.y as f32 / 7.0 + cell.x as f32 / 29.0)
        };
        CostMap::from_fn(&self.grid, height).expect("multipliers in range")
    }

    /// The grid, with a wall added wherever two touch only at a corner.
    pub fn with_thick_corners(&self) -> Grid {
        let mut grid = self.grid.clone();
        loop {
            let is_gap = |&cell: &Cell| {
                let is_open = |dx, dy| grid.is_open(Cell::new(cell.x + dx, cell.y + dy));
                is_open(0, 0)
                    && [-1, 1]
                        .iter()
                        .any(|&dx| is_open(dx, 1) && !is_open(dx, 0) && !is_open(0, 1))
            };
            let gaps: Vec<_> = grid
                .cells()
                .filter(is_gap)
                .map(|cell| (cell, Ground::SOLID))
                .collect();
            if gaps.is_empty() {
                return grid;
            }
            grid.set_all(&gaps).expect("cells of the grid");
        }
    }
}

impl Case {
    pub fn level(&self) -> &Level {
        self.level
            .get_or_init(|| self.generated.map_or_else(|| load(&self.name), generate))
    }
}

fn load(name: &str) -> Level {
    let read = |extension| {
        fs::read_to_string(format!("{FOLDER}/{name}.{extension}")).expect("a Moving AI file")
    };
    let (map, scenario) = (read("map"), read("map.scen"));
    let rows: Vec<&[u8]> = map.split_whitespace().skip(7).map(str::as_bytes).collect();
    let grid = walled(rows[0].len() as u32, rows.len() as u32, |cell| {
        !b".GS".contains(&rows[cell.y as usize][cell.x as usize])
    });
    let words: Vec<&str> = scenario.split_whitespace().skip(2).collect();
    let cell = |words: &[&str]| {
        Cell::new(
            words[0].parse().expect("a column"),
            words[1].parse().expect("a row"),
        )
    };
    let all: Vec<_> = words
        .chunks_exact(9)
        .map(|query| (cell(&query[4..]), cell(&query[6..])))
        .collect();
    Level {
        grid,
        longest: all[all.len() - all.len() / 10..].to_vec(),
        queries: (0..QUERIES)
            .map(|at| all[(2 * at + 1) * all.len() / (2 * QUERIES)])
            .collect(),
    }
}

/// Long walls and blocks of buildings, strewn at random.
fn generate(side: u32) -> Level {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(side.into());
    let side = side as usize;
    let mut walls = vec![false; side * side];
    for number in 0..side * side / 500 {
        let (x, y, long) = (
            rng.random_range(0..side),
            rng.random_range(0..side),
            rng.random_range(8..40),
        );
        let (width, height) = [(long, 2), (2, long), (long / 2, long / 2)][number % 3];
        for row in y..side.min(y + height) {
            walls[row * side..][x..side.min(x + width)].fill(true);
        }
    }
    let grid = walled(side as u32, side as u32, |cell| {
        walls[cell.y as usize * side + cell.x as usize]
    });
    let mut cell = || {
        Cell::new(
            rng.random_range(0..side as i32),
            rng.random_range(0..side as i32),
        )
    };
    let pairs = std::iter::repeat_with(|| (cell(), cell()));
    let mut longest: Vec<_> = pairs
        .filter(|&(start, goal)| grid.connected(start, goal))
        .take(10 * QUERIES)
        .collect();
    let queries = longest[..QUERIES].to_vec();
    longest.sort_by_key(|&(start, goal)| Reverse(grid.topology().distance(start, goal).to_bits()));
    longest.truncate(QUERIES);
    Level {
        grid,
        queries,
        longest,
    }
}

pub fn walled(width: u32, height: u32, is_wall: impl Fn(Cell) -> bool) -> Grid {
    let ground = |cell| {
        if is_wall(cell) {
            Ground::SOLID
        } else {
            Ground::OPEN
        }
    };
    Grid::from_fn(width, height, Topology::Eight, ground).expect("a grid of a legal size")
}
