//! Units that are larger than a cell.

use std::collections::BTreeSet;

use pathfind::{Cell, Clearance, Grid, Ground, Query, Search, Terrain, Topology};
use rand::RngExt;

use crate::maps::{TOPOLOGIES, any_cell, at, random_grids};
use crate::naive::step;

/// What lies within half its size of the middle, which at an even size is a corner of the cell.
fn covered(topology: Topology, size: u32, cell: Cell) -> BTreeSet<Cell> {
    let near = (0..81).map(|n| at(cell.x + n % 9 - 4, cell.y + n / 9 - 4));
    let (x, y) = topology.centre(cell);
    let [dx, dy] = match topology {
        _ if size % 2 == 1 => [0.0, 0.0],
        Topology::Four | Topology::Eight => [0.5, 0.5],
        Topology::Hex | Topology::HexEvenRows => [0.5, 0.289],
        _ => [0.289, 0.5],
    };
    let is_within = |other: &Cell| {
        let (across, down) = (
            topology.centre(*other).0 - x - dx,
            topology.centre(*other).1 - y - dy,
        );
        let squared = if topology.is_hex() {
            across * across + down * down
        } else {
            (across * across).max(down * down)
        };
        4.0 * squared < (size * size) as f32
    };
    near.filter(is_within).collect()
}

fn fits(level: &Grid, size: u32, cell: Cell) -> bool {
    covered(level.topology(), size, cell)
        .into_iter()
        .all(|cell| level.is_open(cell))
}

#[test]
fn a_footprint_is_a_square_or_a_hexagon() {
    for topology in TOPOLOGIES {
        let level = Grid::from_fn(9, 9, topology, |_| Ground::OPEN).unwrap();
        for (size, hexagons) in [(1, 1), (2, 3), (3, 7), (4, 12), (5, 19)] {
            for cell in [at(4, 4), at(3, 5)] {
                let footprint =
                    BTreeSet::from_iter(Clearance::new(&level, size).unwrap().footprint(cell));
                assert_eq!(
                    footprint,
                    covered(topology, size, cell),
                    "{topology:?} {size}"
                );
                assert_eq!(
                    footprint.len() as u32,
                    if topology.is_hex() {
                        hexagons
                    } else {
                        size * size
                    }
                );
            }
        }
        assert!(Clearance::new(&level, 0).is_err() && Clearance::new(&level, 65).is_err());
    }
}

#[test]
fn a_large_unit_overlaps_no_wall_and_gets_wherever_its_footprint_can() {
    let (mut search, mut arrivals) = (Search::new(), 0);
    for (mut level, mut rng) in random_grids(120, 24) {
        let size = rng.random_range(2..=4);
        let mut clearance = Clearance::new(&level, size).unwrap();
        let doors =
            [Ground::OPEN, Ground::SOLID].map(|ground| (any_cell(&level, &mut rng), ground));
        level.set_all(&doors).unwrap();
        clearance.update(&level, doors.map(|door| door.0)).unwrap();

        let room = BTreeSet::from_iter(level.cells().filter(|&cell| fits(&level, size, cell)));
        let can_step = |a: Cell, b: Cell| {
            let swept = if level.topology().is_hex() {
                [a, b]
            } else {
                [at(a.x, b.y), at(b.x, a.y)]
            };
            step(&level, a, b).is_some() && swept.iter().chain([&b]).all(|cell| room.contains(cell))
        };
        let Some(&start) = room.first() else { continue };
        let (mut reached, mut fresh) = (BTreeSet::from([start]), vec![start]);
        while let Some(cell) = fresh.pop() {
            fresh.extend(
                level
                    .neighbours(cell)
                    .filter(|&next| can_step(cell, next) && reached.insert(next)),
            );
        }
        for goal in level.cells().step_by(7) {
            let route = search
                .find(clearance.grid(), &Terrain, Query::new(start, goal))
                .unwrap();
            assert_eq!(
                route.reached(),
                reached.contains(&goal),
                "{level:?} {size} to {goal}"
            );
            assert!(
                route
                    .cells()
                    .windows(2)
                    .all(|pair| can_step(pair[0], pair[1]))
            );
            arrivals += usize::from(route.reached());
        }
    }
    assert!(arrivals > 300, "{arrivals}");
}
