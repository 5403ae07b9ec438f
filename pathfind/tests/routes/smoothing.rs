//! Pulling routes straight.

use pathfind::{Cell, CostMap, Costs, Grid, Query, Search, Terrain, Waypoints};

use crate::maps::{at, drawn, field, mild_costs, open_cell, random_grids, wild_costs};

fn smoothed(grid: &Grid, costs: &dyn Costs, start: Cell, goal: Cell) -> Waypoints {
    let (mut search, mut waypoints) = (Search::new(), Waypoints::new());
    let route = search.find(grid, costs, Query::new(start, goal)).unwrap();
    waypoints.smooth(grid, costs, route).unwrap();
    assert!(waypoints.cost() <= route.cost() * (1.0 + 1e-9));
    assert_eq!(
        (waypoints.cells()[0], waypoints.cells().last()),
        (start, route.cells().last())
    );
    waypoints
}

/// Evenly spaced points of the lines, each as the cell with the nearest centre and the length that it stands for.
fn samples(grid: &Grid, waypoints: &Waypoints) -> Vec<(Cell, f32)> {
    let centre = |cell| grid.topology().centre(cell);
    let mut samples = Vec::new();
    for line in waypoints.cells().windows(2) {
        let (a, b) = (centre(line[0]), centre(line[1]));
        let (mut cell, length) = (line[0], libm::hypotf(b.0 - a.0, b.1 - a.1));
        for share in (0..500).map(|sample| (sample as f32 + 0.5) / 500.0) {
            let gap = |cell: &Cell| {
                libm::hypotf(
                    a.0 + (b.0 - a.0) * share - centre(*cell).0,
                    a.1 + (b.1 - a.1) * share - centre(*cell).1,
                )
                .to_bits()
            };
            cell = (0..9)
                .map(|n| at(cell.x + n % 3 - 1, cell.y + n / 3 - 1))
                .min_by_key(gap)
                .unwrap();
            samples.push((cell, length / 500.0));
        }
    }
    samples
}

#[test]
fn open_ground_is_crossed_in_one_line() {
    let waypoints = smoothed(&field(50, 50), &Terrain, at(0, 0), at(40, 30));
    assert_eq!((waypoints.cells().len(), waypoints.length()), (2, 50.0));
}

#[test]
fn no_corner_of_an_l_bend_is_clipped() {
    let grid = drawn(&["......", "#####.", "#####.", "#####."]);
    assert_eq!(
        smoothed(&grid, &Terrain, at(0, 0), at(5, 3)).cells(),
        [at(0, 0), at(5, 0), at(5, 3)]
    );
}

#[test]
fn a_feared_patch_is_not_cut_through() {
    let grid = field(30, 21);
    let is_feared = |cell: Cell| (10..20).contains(&cell.x) && (5..16).contains(&cell.y);
    let costs = CostMap::from_fn(&grid, |cell| if is_feared(cell) { 50.0 } else { 1.0 }).unwrap();
    let waypoints = smoothed(&grid, &costs, at(0, 10), at(29, 10));
    assert!(waypoints.cells().len() <= 6 && waypoints.length() > 31.0);
    assert!(
        !samples(&grid, &waypoints)
            .iter()
            .any(|&(cell, _)| is_feared(cell))
    );
}

#[test]
fn lines_stay_in_the_open_and_cost_what_they_claim() {
    for (number, (grid, mut rng)) in random_grids(120, 30).enumerate() {
        let is_mild = number % 2 == 0;
        let costs = if is_mild {
            mild_costs(&grid, &mut rng)
        } else {
            wild_costs(&grid, &mut rng)
        };
        let waypoints = smoothed(
            &grid,
            &costs,
            open_cell(&grid, &mut rng),
            open_cell(&grid, &mut rng),
        );
        let samples = samples(&grid, &waypoints);
        assert!(samples.iter().all(|&(cell, _)| grid.is_open(cell)));
        // Sampling is too rough for wild costs, and cannot tell which hexagon a border belongs to.
        if is_mild && !grid.topology().is_hex() {
            let sampled: f64 = samples
                .iter()
                .map(|&(cell, length)| f64::from(costs.multiplier(cell) * length))
                .sum();
            assert!((sampled - waypoints.cost()).abs() <= 0.003 * sampled);
        }
    }
}
