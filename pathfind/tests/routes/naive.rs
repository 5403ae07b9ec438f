//! The rules of movement and Dijkstra's algorithm, written plainly from their definitions.

use std::collections::{BTreeMap, BTreeSet};

use pathfind::{Cell, Costs, Grid, Route, Topology};

use crate::maps::at;

/// The length of the step between two cells, if there is one.
pub(crate) fn step(grid: &Grid, a: Cell, b: Cell) -> Option<f64> {
    let (dx, dy) = ((a.x - b.x).abs(), (a.y - b.y).abs());
    if !grid.is_open(a) || !grid.is_open(b) || dx.max(dy) != 1 {
        return None;
    }
    // Hexagons in neighbouring lines touch if they are half a cell apart along them.
    let touch = |along: [i32; 2], lines: [i32; 2]| {
        let halves = |at: usize| 2 * along[at] + lines[at] % 2;
        ((halves(0) - halves(1)).abs() == 1).then_some(1.0)
    };
    match grid.topology() {
        _ if dx + dy == 1 => Some(1.0),
        Topology::Eight => {
            (grid.is_open(at(a.x, b.y)) && grid.is_open(at(b.x, a.y))).then_some(2_f64.sqrt())
        }
        Topology::Hex => touch([a.x, b.x], [a.y, b.y]),
        Topology::HexEvenRows => touch([a.x, b.x], [a.y + 1, b.y + 1]),
        Topology::HexOddColumns => touch([a.y, b.y], [a.x, b.x]),
        Topology::HexEvenColumns => touch([a.y, b.y], [a.x + 1, b.x + 1]),
        _ => None,
    }
}

pub(crate) fn step_cost(grid: &Grid, costs: &dyn Costs, a: Cell, b: Cell) -> Option<f64> {
    let price =
        |cell| f64::from(costs.multiplier(cell)) * f64::from(grid.ground(cell).multiplier());
    step(grid, a, b).map(|length| length * (price(a) + price(b)) / 2.0)
}

/// The cost of every cell that can be reached.
pub(crate) fn dijkstra(grid: &Grid, costs: &dyn Costs, start: Cell) -> BTreeMap<Cell, f64> {
    let mut done = BTreeMap::new();
    let mut open = BTreeSet::from([(0_u64, start)]);
    while let Some((bits, cell)) = open.pop_first() {
        if done.contains_key(&cell) {
            continue;
        }
        done.insert(cell, f64::from_bits(bits));
        for next in (0..9).map(|n| at(cell.x + n % 3 - 1, cell.y + n / 3 - 1)) {
            if let Some(cost) = step_cost(grid, costs, cell, next) {
                open.insert(((f64::from_bits(bits) + cost).to_bits(), next));
            }
        }
    }
    done
}

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-6 * expected.abs().max(1e-3),
        "{found} is not {expected}"
    );
}

/// Checks that a route can be walked from `start`, and has the length and cost that it claims.
#[track_caller]
pub(crate) fn assert_walkable(grid: &Grid, costs: &dyn Costs, start: Cell, route: &Route) {
    assert_eq!(route.cells()[0], start);
    let steps = route.cells().windows(2);
    assert_close(
        route.length(),
        steps
            .clone()
            .map(|pair| step(grid, pair[0], pair[1]).expect("a legal step"))
            .sum(),
    );
    assert_close(
        route.cost(),
        steps
            .filter_map(|pair| step_cost(grid, costs, pair[0], pair[1]))
            .sum(),
    );
}
