//! Building and changing grids.

use pathfind::{Cell, CostMap, Error, Grid, Ground, Query, Search, Terrain, Topology};
use rand::RngExt;

use crate::maps::{any_cell, at, drawn, field, open_cell, random_grids};
use crate::naive;

#[test]
fn a_changed_grid_behaves_as_one_built_that_way() {
    let mut search = Search::new();
    for (mut grid, mut rng) in random_grids(60, 14) {
        for _ in 0..80 {
            let mud = Ground::OPEN
                .with_multiplier(rng.random_range(0.5..3.0))
                .unwrap();
            let ground = [Ground::SOLID, Ground::SOLID, Ground::OPEN, mud][rng.random_range(0..4)];
            grid.set(any_cell(&grid, &mut rng), ground).unwrap();
            let Some(start) = grid.nearest_open(any_cell(&grid, &mut rng)) else {
                continue;
            };
            let reachable = naive::dijkstra(&grid, &Terrain, start);
            assert!(
                grid.cells()
                    .all(|cell| grid.connected(start, cell) == reachable.contains_key(&cell))
            );

            let rebuilt = Grid::from_fn(grid.width(), grid.height(), grid.topology(), |cell| {
                grid.ground(cell)
            })
            .unwrap();
            let query = Query::new(start, any_cell(&grid, &mut rng));
            let route = search.find(&grid, &Terrain, query).unwrap().clone();
            assert_eq!(&route, search.find(&rebuilt, &Terrain, query).unwrap());
        }
    }
}

#[test]
fn distance_is_the_length_of_the_shortest_walk_in_the_open() {
    for (grid, mut rng) in random_grids(30, 12).step_by(5) {
        let start = open_cell(&grid, &mut rng);
        for (cell, length) in naive::dijkstra(&grid, &Terrain, start) {
            naive::assert_close(grid.topology().distance(start, cell), length);
        }
    }
}

#[test]
fn the_nearest_open_cell_is_found_from_anywhere() {
    for (grid, mut rng) in random_grids(60, 20) {
        for from in [
            any_cell(&grid, &mut rng),
            at(-7, 30),
            at(i32::MAX, i32::MIN),
        ] {
            let distance = |cell: Cell| grid.topology().distance(cell, from);
            let least = grid
                .cells()
                .filter(|&cell| grid.is_open(cell))
                .map(distance)
                .reduce(f64::min);
            assert_eq!(grid.nearest_open(from).map(distance), least);
        }
    }
    assert_eq!(drawn(&["##"]).nearest_open(at(0, 0)), None);
}

#[test]
fn bad_sizes_and_multipliers_are_refused() {
    for (width, height) in [(0, 4), (4, 8193), (u32::MAX, u32::MAX)] {
        let built = Grid::from_fn(width, height, Topology::Eight, |_| Ground::OPEN);
        assert!(
            matches!(built, Err(Error::Size { width: w, height: h, .. }) if (w, h) == (width, height))
        );
    }
    let short = Grid::from_cells(2, 2, Topology::Four, &[Ground::OPEN; 3]);
    assert!(matches!(
        short,
        Err(Error::Count {
            expected: 4,
            found: 3,
            ..
        })
    ));
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(Ground::OPEN.with_multiplier(bad).is_err());
        let refusal = CostMap::new(&field(2, 1), vec![1.0, bad]).unwrap_err();
        assert!(
            refusal.to_string().starts_with("the multiplier of 1,0"),
            "{refusal}"
        );
    }
    assert!(field(2, 2).set(at(2, 0), Ground::SOLID).is_err());
}

#[test]
fn changing_many_cells_at_once_or_saving_gives_the_grid_that_single_changes_do() {
    let mut search = Search::new();
    for (mut grid, mut rng) in random_grids(60, 14) {
        let grounds = [
            Ground::SOLID,
            Ground::SOLID.clear(),
            Ground::OPEN,
            Ground::OPEN.with_multiplier(0.5).unwrap(),
        ];
        let changes: Vec<_> = (0..rng.random_range(0..40))
            .map(|_| (any_cell(&grid, &mut rng), grounds[rng.random_range(0..4)]))
            .collect();
        let mut at_once = grid.clone();
        at_once.set_all(&changes).unwrap();
        changes
            .iter()
            .for_each(|&(cell, ground)| grid.set(cell, ground).unwrap());
        let restored: Grid = postcard::from_bytes(&postcard::to_stdvec(&grid).unwrap()).unwrap();
        let (start, goal) = (any_cell(&grid, &mut rng), any_cell(&grid, &mut rng));
        let mut route = |grid| {
            search
                .find(grid, &Terrain, Query::new(start, goal))
                .ok()
                .cloned()
        };
        for other in [&at_once, &restored] {
            let facts = |grid: &Grid, cell| {
                (
                    grid.ground(cell),
                    grid.connected(start, cell),
                    grid.sees(start, cell),
                )
            };
            assert!(
                grid.cells()
                    .all(|cell| facts(&grid, cell) == facts(other, cell))
            );
            assert_eq!(route(&grid), route(other));
        }
    }
}

#[test]
fn a_place_lies_in_the_cell_whose_centre_is_nearest_and_halves_round_up() {
    let centres = [
        0.0_f32,
        1.0,
        -1.0,
        -2.0,
        77.0,
        4_194_304.0,
        -8_388_607.0,
        999_999_000.0,
    ];
    for edge in centres.map(|centre| centre + 0.5) {
        for x in [edge.next_down(), edge, edge.next_up(), -edge] {
            let cell =
                Cell::at(pathfind::affect_core::Place::new(Default::default(), x, 0.0).unwrap());
            assert_eq!(f64::from(cell.x), (f64::from(x) + 0.5).floor(), "{x}");
        }
    }
}
