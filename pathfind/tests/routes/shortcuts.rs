//! Landmarks and multi-resolution search.

use pathfind::{Costs, Expansions, Ground, Landmarks, Outcome, Query, Search, Terrain};
use rand::{RngExt, SeedableRng};

use crate::maps::{Rng, any_cell, at, mild_costs, open_cell, random_grids, walled, wild_costs};
use crate::naive::{assert_close, assert_walkable, dijkstra};

#[test]
fn landmarks_keep_routes_exact_under_further_costs_and_on_a_changed_grid() {
    let mut search = Search::new();
    for (number, (mut grid, mut rng)) in random_grids(60, 50).enumerate() {
        let base = if number % 2 == 0 {
            wild_costs(&grid, &mut rng)
        } else {
            mild_costs(&grid, &mut rng)
        };
        let landmarks = Landmarks::new(&mut search, &grid, &base, 12).unwrap();
        let further = if number % 4 < 2 {
            wild_costs(&grid, &mut rng)
        } else {
            mild_costs(&grid, &mut rng)
        };
        for is_fresh in [true, false] {
            assert_eq!(landmarks.fits(&grid), is_fresh);
            for costs in [&landmarks as &dyn Costs, &landmarks.under(&further)] {
                let start = open_cell(&grid, &mut rng);
                let truth = dijkstra(&grid, costs, start);
                for _ in 0..8 {
                    let route = search
                        .find(&grid, costs, Query::new(start, any_cell(&grid, &mut rng)))
                        .unwrap();
                    assert_walkable(&grid, costs, start, route);
                    assert_close(route.cost(), truth[route.cells().last().unwrap()]);
                }
            }
            grid.set(
                any_cell(&grid, &mut rng),
                Ground::OPEN.with_multiplier(0.1).unwrap(),
            )
            .unwrap();
        }
    }
}

#[test]
fn landmarks_save_most_of_the_work_and_a_pause_still_shows_progress() {
    let grid = walled(90, 90, |cell| cell.x == 45 && cell.y < 80);
    let (mut search, query) = (Search::new(), Query::new(at(40, 5), at(50, 5)));
    let costs = mild_costs(&grid, &mut Rng::seed_from_u64(0));
    let landmarks = Landmarks::new(&mut search, &grid, &costs, 16).unwrap();
    let [plain, guided] = [&costs as &dyn Costs, &landmarks]
        .map(|costs| search.find(&grid, costs, query).unwrap().expansions());
    assert!(guided * 4 < plain, "{guided} against {plain}");
    let partial = search
        .find(&grid, &landmarks, query.with_budget(Expansions(50)))
        .unwrap();
    assert!(partial.cells().last().unwrap().y > 10);
    assert!(Landmarks::new(&mut search, &grid, &Terrain, 0).is_err());
}

#[test]
fn multiresolution_search_reaches_what_exact_search_does_paused_or_not() {
    let mut search = Search::new();
    for (grid, mut rng) in random_grids(150, 90) {
        let (costs, start) = (mild_costs(&grid, &mut rng), open_cell(&grid, &mut rng));
        let goals = [any_cell(&grid, &mut rng), any_cell(&grid, &mut rng)];
        let exact_query = Query::nearest(start, &goals[..rng.random_range(1..=2)]);
        let exact = search.find(&grid, &costs, exact_query).unwrap().clone();
        let query = exact_query.multiresolution([0, 1, 4, u32::MAX][rng.random_range(0..4)]);
        let unbroken = search.find(&grid, &costs, query).unwrap().clone();
        assert_eq!(unbroken.outcome(), exact.outcome());
        assert!(unbroken.cost() <= exact.cost() * 1.3);

        let mut route = search
            .find(&grid, &costs, query.with_budget(Expansions(0)))
            .unwrap();
        loop {
            assert_walkable(&grid, &costs, start, route);
            if route.outcome() != Outcome::Pending {
                break;
            }
            route = search.resume(&grid, &costs, Expansions(23)).unwrap();
        }
        assert_eq!(*route, unbroken);
    }
}

#[test]
fn coarse_regions_joined_by_one_narrow_gap_are_still_joined() {
    let mut search = Search::new();
    for gap in 0..24 {
        let grid = walled(96, 24, |cell| cell.x == 60 + gap % 9 && cell.y != gap);
        let costs = mild_costs(&grid, &mut Rng::seed_from_u64(0));
        for goal in grid.cells().filter(|cell| cell.x > 70).step_by(11) {
            let route = search
                .find(
                    &grid,
                    &costs,
                    Query::new(at(0, 12), goal).multiresolution(2),
                )
                .unwrap();
            assert!(route.reached() && route.cells().last() == Some(&goal));
        }
    }
}
