//! Drawn and random grids to test on.

use std::time::Duration;

use pathfind::affect_core::{AreaId, Place, Vocabulary};
use pathfind::{Cell, CostMap, Grid, Ground, Routing, Topology};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(crate) type Rng = Xoshiro256PlusPlus;

pub(crate) const TOPOLOGIES: [Topology; 6] = [
    Topology::Four,
    Topology::Eight,
    Topology::Hex,
    Topology::HexEvenRows,
    Topology::HexOddColumns,
    Topology::HexEvenColumns,
];

pub(crate) fn at(x: i32, y: i32) -> Cell {
    Cell::new(x, y)
}

/// `#` is a wall, `~` water and `*` a bush.
pub(crate) fn drawn(rows: &[&str]) -> Grid {
    let ground = |cell: Cell| match rows[cell.y as usize].as_bytes()[cell.x as usize] {
        b'#' => Ground::SOLID,
        b'~' => Ground::SOLID.clear(),
        b'*' => Ground::OPEN.opaque(),
        _ => Ground::OPEN,
    };
    Grid::from_fn(
        rows[0].len() as u32,
        rows.len() as u32,
        Topology::Eight,
        ground,
    )
    .unwrap()
}

pub(crate) fn walled(width: u32, height: u32, is_wall: impl Fn(Cell) -> bool) -> Grid {
    Grid::from_fn(width, height, Topology::Eight, |cell| {
        if is_wall(cell) {
            Ground::SOLID
        } else {
            Ground::OPEN
        }
    })
    .unwrap()
}

pub(crate) fn field(width: u32, height: u32) -> Grid {
    walled(width, height, |_| false)
}

/// Grids of every topology, from empty to choked, each with the generator that made it.
pub(crate) fn random_grids(count: u64, largest_side: u32) -> impl Iterator<Item = (Grid, Rng)> {
    (0..count).map(move |seed| {
        let mut rng = Rng::seed_from_u64(seed);
        let [width, height] = [(); 2].map(|()| rng.random_range(1..=largest_side));
        let walls = [0.0, 0.01, 0.05, 0.2, 0.4][seed as usize % 5];
        let ground = |cell| {
            if rng.random_bool(walls) && cell != at(0, 0) {
                Ground::SOLID
            } else {
                Ground::OPEN
            }
        };
        (
            Grid::from_fn(
                width,
                height,
                TOPOLOGIES[[0, 1, 2 + seed as usize / 3 % 4][seed as usize % 3]],
                ground,
            )
            .unwrap(),
            rng,
        )
    })
}

/// Multipliers spread evenly over the orders of magnitude from 0.05 to 1000.
pub(crate) fn wild_multiplier(rng: &mut Rng) -> f32 {
    0.05 * libm::powf(20_000.0, rng.random())
}

pub(crate) fn wild_costs(grid: &Grid, rng: &mut Rng) -> CostMap {
    CostMap::from_fn(grid, |_| wild_multiplier(rng)).unwrap()
}

pub(crate) fn mild_costs(grid: &Grid, rng: &mut Rng) -> CostMap {
    CostMap::from_fn(grid, |_| rng.random_range(1.0..1.3)).unwrap()
}

pub(crate) fn any_cell(grid: &Grid, rng: &mut Rng) -> Cell {
    at(
        rng.random_range(0..grid.width() as i32),
        rng.random_range(0..grid.height() as i32),
    )
}

pub(crate) fn open_cell(grid: &Grid, rng: &mut Rng) -> Cell {
    grid.nearest_open(any_cell(grid, rng)).unwrap()
}

pub(crate) fn routing(spec: &str) -> Routing {
    Routing::compile(&toml::from_str(spec).unwrap(), &Vocabulary::default()).unwrap()
}

pub(crate) fn spot(x: f32, y: f32, z: f32) -> Place {
    Place::new(AreaId(0), x, y).unwrap().with_z(z).unwrap()
}

pub(crate) fn seconds(seconds: f32) -> Duration {
    Duration::from_secs_f32(seconds)
}
