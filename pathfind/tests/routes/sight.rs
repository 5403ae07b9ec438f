//! Lines of sight and isovists.

use pathfind::{Cell, Ground, Isovist};
use rand::RngExt;

use crate::maps::{any_cell, at, drawn, random_grids, walled};

#[test]
fn at_a_t_junction_a_sees_b_exactly_when_b_sees_a() {
    let grid = drawn(&[".........", "####.####", "####.####", "####.####"]);
    for (a, b) in grid.cells().flat_map(|a| grid.cells().map(move |b| (a, b))) {
        assert_eq!(grid.sees(a, b), grid.sees(b, a), "{a} and {b}");
    }
    assert!(grid.sees(at(4, 3), at(4, 0)) && grid.sees(at(4, 2), at(3, 0)));
    assert!(!grid.sees(at(4, 3), at(0, 0)));
}

#[test]
fn an_isovist_holds_once_each_cell_that_sees_its_centre() {
    let mut view = Isovist::new();
    for (grid, mut rng) in random_grids(150, 90) {
        for range in [
            f32::INFINITY,
            rng.random_range(0.0..20.0),
            2_f32.sqrt(),
            5.0,
        ] {
            let from = any_cell(&grid, &mut rng);
            let mut found: Vec<Cell> = view.cast(&grid, from, range).cells().collect();
            found.sort_by_key(|cell| (cell.y, cell.x));
            let near = grid
                .cells()
                .filter(|&cell| grid.topology().range(from, cell) <= range);
            assert!(
                near.clone()
                    .all(|cell| grid.sees(cell, from) == grid.sees(from, cell))
            );
            let expected: Vec<Cell> = near.filter(|&cell| grid.sees(cell, from)).collect();
            assert_eq!(found, expected, "{grid:?} from {from} within {range}");
            assert_eq!(view.len(), expected.len());
        }
    }
}

#[test]
fn water_stops_feet_and_bushes_stop_eyes() {
    let grid = drawn(&[".~.*."]);
    assert!(grid.sees(at(0, 0), at(2, 0)) && !grid.connected(at(0, 0), at(2, 0)));
    assert!(!grid.sees(at(2, 0), at(4, 0)) && grid.connected(at(2, 0), at(4, 0)));
}

#[test]
fn nothing_is_seen_from_off_the_grid_or_within_a_senseless_range() {
    let (grid, mut view) = (drawn(&["..."]), Isovist::new());
    assert!(!grid.sees(at(i32::MIN, 0), at(0, 0)));
    for (from, range) in [(at(3, 0), 5.0), (at(0, 0), -1.0), (at(0, 0), f32::NAN)] {
        assert!(view.cast(&grid, from, range).is_empty());
    }
}

#[test]
fn nothing_is_seen_through_a_diagonal_wall_but_a_gap_in_it_shows_the_far_side() {
    let mut grid = walled(12, 12, |cell| cell.x + cell.y == 11);
    let sides =
        |keep: fn(i32) -> bool| Vec::from_iter(grid.cells().filter(|cell| keep(cell.x + cell.y)));
    let (near, far) = (sides(|sum| sum < 11), sides(|sum| sum > 11));
    assert!(
        near.iter()
            .all(|&a| far.iter().all(|&b| !grid.sees(a, b) && !grid.sees(b, a)))
    );
    assert!(near.iter().all(|&a| near.iter().all(|&b| grid.sees(a, b))));
    grid.set(at(5, 6), Ground::OPEN).unwrap();
    assert!(grid.sees(at(2, 3), at(8, 9)));
}
