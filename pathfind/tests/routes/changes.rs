//! Which routes a change spoils.

use pathfind::{Change, Ground, Query, Search, Terrain};
use rand::RngExt;

use crate::maps::{any_cell, at, drawn, open_cell, random_grids};
use crate::naive::{assert_close, step_cost};

#[test]
fn a_route_that_is_not_spoiled_is_still_the_best_and_most_are_not() {
    let (mut search, mut kept) = (Search::new(), 0);
    for (mut grid, mut rng) in random_grids(100, 20) {
        for _ in 0..20 {
            let (start, goal) = (open_cell(&grid, &mut rng), any_cell(&grid, &mut rng));
            let query = Query::new(start, goal);
            let old = search.find(&grid, &Terrain, query).unwrap().clone();
            let ground = [
                Ground::OPEN,
                Ground::SOLID,
                Ground::OPEN.with_multiplier(3.0).unwrap(),
            ][rng.random_range(0..3)];
            let door = any_cell(&grid, &mut rng);
            let cells = [door, at(door.x, (door.y - 1).max(0))];
            if cells.contains(&at(0, 0)) {
                continue;
            }
            grid.set_all(&cells.map(|cell| (cell, ground))).unwrap();
            if Change::new(&grid, cells).spoils(old.cells().iter().copied(), goal) {
                continue;
            }
            let new = search.find(&grid, &Terrain, query).unwrap();
            let steps = old
                .cells()
                .windows(2)
                .map(|pair| step_cost(&grid, &Terrain, pair[0], pair[1]).unwrap());
            assert_eq!(new.reached(), old.reached());
            if new.reached() {
                assert_close(steps.sum(), new.cost());
            }
            kept += 1;
        }
    }
    assert!(kept > 1000, "{kept}");
}

#[test]
fn a_door_concerns_those_who_use_it_or_could() {
    let mut grid = drawn(&[".....", "##.##", ".....", "#####", "....."]);
    let (door, through, past) = (
        at(2, 1),
        [at(2, 0), at(2, 1), at(2, 2)],
        [at(0, 4), at(1, 4)],
    );
    grid.set(door, Ground::SOLID).unwrap();
    let shut = Change::new(&grid, [door]);
    assert!(shut.spoils(through, at(2, 2)) && !shut.spoils(past, at(1, 4)));
    grid.set(door, Ground::OPEN).unwrap();
    let opened = Change::new(&grid, [door]);
    assert!(opened.spoils([at(2, 0)], at(2, 2)) && !opened.spoils(past, at(1, 4)));
}
