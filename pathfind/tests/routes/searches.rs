//! Exact, bounded, partial and paused searches.

use pathfind::{
    Cell, CostMap, Costs, Error, Expansions, Grid, Ground, Outcome, Query, Search, Terrain,
};
use rand::RngExt;

use crate::maps::{
    TOPOLOGIES, any_cell, at, drawn, field, mild_costs, open_cell, random_grids, walled,
    wild_costs, wild_multiplier,
};
use crate::naive::{assert_close, assert_walkable, dijkstra};

#[test]
fn routes_cost_what_dijkstra_says_or_end_nearest_the_goal() {
    let mut search = Search::new();
    for (number, (mut grid, mut rng)) in random_grids(240, 70).enumerate() {
        let costs = match number % 4 {
            0 => wild_costs(&grid, &mut rng),
            1 => mild_costs(&grid, &mut rng),
            _ => CostMap::from_fn(&grid, |_| 0.7).unwrap(),
        };
        if number % 8 < 3 {
            for _ in 0..40 {
                let ground = Ground::OPEN
                    .with_multiplier(wild_multiplier(&mut rng))
                    .unwrap();
                grid.set(any_cell(&grid, &mut rng), ground).unwrap();
            }
        }
        let start = open_cell(&grid, &mut rng);
        let truth = dijkstra(&grid, &costs, start);
        for _ in 0..12 {
            let goal = any_cell(&grid, &mut rng);
            let route = search.find(&grid, &costs, Query::new(start, goal)).unwrap();
            assert_walkable(&grid, &costs, start, route);
            let end = route.cells().last().unwrap();
            assert_eq!(route.reached(), truth.contains_key(&goal));
            assert_close(route.cost(), truth[end]);
            let gap = |cell: &Cell| grid.topology().distance(*cell, goal);
            assert_eq!(Some(gap(end)), truth.keys().map(gap).reduce(f64::min));
        }
    }
}

#[test]
fn taking_dear_cells_out_of_turn_keeps_routes_exact_and_excess_bounded() {
    let mut search = Search::new();
    for (grid, mut rng) in random_grids(90, 60) {
        let spread = rng.random_range(0.1..4.0);
        let costs = CostMap::from_fn(&grid, |_| 1.0 + rng.random_range(0.0..spread)).unwrap();
        let start = open_cell(&grid, &mut rng);
        for (goal, least) in dijkstra(&grid, &costs, start).into_iter().step_by(17) {
            let mut cost = |excess| {
                search
                    .find(&grid, &costs, Query::new(start, goal).with_excess(excess))
                    .unwrap()
                    .cost()
            };
            assert_close(cost(0.0), least);
            assert!(cost(0.02) <= least * 1.02 && cost(1.0) <= least * 2.0);
        }
    }
}

#[test]
fn of_several_goals_the_cheapest_is_reached() {
    let mut search = Search::new();
    for (grid, mut rng) in random_grids(90, 40) {
        let (costs, start) = (mild_costs(&grid, &mut rng), open_cell(&grid, &mut rng));
        let truth = dijkstra(&grid, &costs, start);
        let corner = |cell: Cell| at(cell.x / 3, cell.y / 3);
        let goals: Vec<Cell> = (0..rng.random_range(0..40))
            .map(|_| corner(any_cell(&grid, &mut rng)))
            .collect();
        let route = search
            .find(&grid, &costs, Query::nearest(start, &goals))
            .unwrap();
        assert_walkable(&grid, &costs, start, route);
        match goals
            .iter()
            .filter_map(|goal| truth.get(goal).copied())
            .reduce(f64::min)
        {
            Some(least) => assert_close(route.cost(), least),
            None => assert_eq!(route.outcome(), Outcome::Blocked),
        }
    }
}

#[test]
fn allowed_excess_bounds_the_cost_and_saves_work() {
    let (mut search, mut expansions) = (Search::new(), [0, 0]);
    for (grid, mut rng) in random_grids(60, 60) {
        let costs = mild_costs(&grid, &mut rng);
        let query = Query::new(open_cell(&grid, &mut rng), open_cell(&grid, &mut rng));
        let [exact, hasty] = [0.0, 0.25].map(|excess| {
            search
                .find(&grid, &costs, query.with_excess(excess))
                .unwrap()
                .clone()
        });
        assert!(hasty.cost() <= exact.cost() * 1.25);
        expansions = [
            expansions[0] + exact.expansions(),
            expansions[1] + hasty.expansions(),
        ];
    }
    assert!(expansions[1] * 2 < expansions[0], "{expansions:?}");
}

#[test]
fn neither_earlier_searches_nor_pauses_change_a_route() {
    let mut used = Search::new();
    for (number, (grid, mut rng)) in random_grids(60, 50).enumerate() {
        let mild = mild_costs(&grid, &mut rng);
        let costs: &dyn Costs = if number % 2 == 0 { &mild } else { &Terrain };
        let query = Query::new(open_cell(&grid, &mut rng), any_cell(&grid, &mut rng));
        let mut route = used
            .find(&grid, costs, query.with_budget(Expansions(0)))
            .unwrap();
        while route.outcome() == Outcome::Pending {
            route = used.resume(&grid, costs, Expansions(7)).unwrap();
        }
        assert_eq!(route, Search::new().find(&grid, costs, query).unwrap());
    }
}

#[test]
fn a_walled_in_goal_and_a_budget_of_fifty_give_a_partial_route_that_can_be_continued() {
    let (start, goal) = (at(2, 20), at(90, 20));
    let grid = walled(100, 40, |cell| {
        (cell.x - goal.x).abs().max((cell.y - goal.y).abs()) == 3
    });
    let costs = CostMap::from_fn(&grid, |cell| 1.0 + (cell.x % 2) as f32).unwrap();
    let mut search = Search::new();

    let partial = search
        .find(
            &grid,
            &costs,
            Query::new(start, goal).with_budget(Expansions(50)),
        )
        .unwrap();
    assert_eq!(
        (partial.outcome(), partial.expansions()),
        (Outcome::Pending, 50)
    );
    assert_walkable(&grid, &costs, start, partial);
    assert!(partial.cells().last().unwrap().x > start.x + 5);

    let whole = search.resume(&grid, &costs, Expansions::UNLIMITED).unwrap();
    assert_eq!(
        (whole.outcome(), whole.cells().last()),
        (Outcome::Blocked, Some(&at(86, 20)))
    );

    let refused = search
        .find(&grid, &costs, Query::new(start, goal).all_or_nothing())
        .unwrap();
    assert_eq!(
        (refused.outcome(), refused.cells(), refused.expansions()),
        (Outcome::Blocked, &[start][..], 0)
    );
}

#[test]
fn a_search_asks_only_for_the_costs_near_it_however_large_the_map() {
    struct Counted(std::cell::Cell<u64>);

    impl Costs for Counted {
        fn multiplier(&self, _: Cell) -> f32 {
            self.0.set(self.0.get() + 1);
            1.2
        }

        fn least(&self) -> f32 {
            1.0
        }
    }

    let [small, large] = [64, 1024].map(|side| {
        let (costs, mut search) = (Counted(0.into()), Search::new());
        let route = search
            .find(
                &field(side, side),
                &costs,
                Query::new(at(10, 30), at(50, 30)),
            )
            .unwrap();
        (route.expansions(), costs.0.get())
    });
    assert_eq!(small, large);
}

#[test]
fn senseless_requests_are_errors() {
    let (mut grid, mut search) = (drawn(&["#...."]), Search::new());
    assert_eq!(
        search.resume(&grid, &Terrain, Expansions(1)),
        Err(Error::NothingToResume)
    );
    let mut refusal = |query| search.find(&grid, &Terrain, query).unwrap_err();
    assert_eq!(
        refusal(Query::new(at(0, 0), at(1, 0))),
        Error::SolidStart(at(0, 0))
    );
    assert!(matches!(
        refusal(Query::new(at(1, 0), at(5, 0))),
        Error::OffMap { .. }
    ));
    assert!(matches!(
        refusal(Query::new(at(1, i32::MIN), at(1, 0))),
        Error::OffMap { .. }
    ));
    assert!(matches!(
        refusal(Query::new(at(1, 0), at(2, 0)).with_excess(f32::NAN)),
        Error::Setting(_)
    ));

    search
        .find(
            &grid,
            &Terrain,
            Query::new(at(1, 0), at(4, 0)).with_budget(Expansions(0)),
        )
        .unwrap();
    grid.set(at(3, 0), Ground::SOLID).unwrap();
    assert_eq!(
        search.resume(&grid, &Terrain, Expansions(9)),
        Err(Error::NothingToResume)
    );
}

#[test]
fn a_cost_source_that_talks_nonsense_still_gets_a_route() {
    struct Nonsense(f32);
    const NUMBERS: [f32; 6] = [f32::NAN, -3.0, 0.0, f32::INFINITY, 1e-30, 1e30];

    impl Costs for Nonsense {
        fn multiplier(&self, cell: Cell) -> f32 {
            NUMBERS[(cell.x * 7 + cell.y * cell.x) as usize % 6]
        }

        fn least(&self) -> f32 {
            self.0
        }
    }

    for least in NUMBERS {
        let mut search = Search::new();
        let route = search
            .find(
                &field(30, 30),
                &Nonsense(least),
                Query::new(at(0, 0), at(29, 20)),
            )
            .unwrap();
        assert!(route.reached() && route.cost().is_finite() && route.cost() > 0.0);
    }
}

#[test]
fn over_open_ground_a_route_keeps_within_a_cell_of_the_straight_line() {
    let mut search = Search::new();
    for topology in TOPOLOGIES {
        let grid = Grid::from_fn(31, 23, topology, |_| Ground::OPEN).unwrap();
        let uneven =
            CostMap::from_fn(&grid, |cell| if cell == at(30, 22) { 2.0 } else { 1.0 }).unwrap();
        for costs in [&Terrain as &dyn Costs, &uneven] {
            for goal in grid
                .cells()
                .filter(|cell| (1..30).contains(&cell.x) && (1..22).contains(&cell.y))
            {
                let route = search
                    .find(&grid, costs, Query::new(at(10, 1), goal))
                    .unwrap();
                let offset = |cell| {
                    let (from, to) = (topology.centre(at(10, 1)), topology.centre(cell));
                    (to.0 - from.0, to.1 - from.1)
                };
                let (x, y) = offset(goal);
                for (dx, dy) in route.cells().iter().copied().map(offset) {
                    assert!(
                        (dx * y - dy * x).abs() <= (x * x + y * y).sqrt(),
                        "{topology:?} to {goal}"
                    );
                }
            }
        }
    }
}
