//! Routes pulled straight, for characters that can walk at any angle.

use crate::costs::{least_of, price};
use crate::topology::HEX_AXES;
use crate::{Cell, Costs, Error, Grid, Route, Topology};

/// Cells to walk between in straight lines, centre to centre. Keep it and smooth again: once warm it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Waypoints {
    cells: Vec<Cell>,
    length: f64,
    cost: f64,
    /// The cost of the route up to each of its cells.
    spent: Vec<f64>,
}

/// How much dearer rounding can make a line that is just as good.
const ROUNDING: f64 = 1.0 + 1e-12;

impl Waypoints {
    /// No waypoints.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces stretches of `route` by straight lines that touch no solid cell, not even
    /// at a corner, and cost no more. A line pays for each cell by the length that lies in it.
    pub fn smooth(
        &mut self,
        grid: &Grid,
        costs: &dyn Costs,
        route: &Route,
    ) -> Result<&Self, Error> {
        let (cells, least) = (route.cells(), least_of(costs));
        cells.iter().try_for_each(|&cell| grid.check(cell))?;
        let price = |cell| f64::from(price(grid, costs, least, cell));
        let Self { spent, .. } = self;
        spent.clear();
        spent.push(0.0);
        for (at, step) in cells.windows(2).enumerate() {
            spent.push(
                spent[at]
                    + straight_length(grid.topology(), step[0], step[1])
                        * (price(step[0]) + price(step[1]))
                        / 2.0,
            );
        }
        self.cells.clear();
        self.cells.extend(cells.first());
        (self.length, self.cost) = (0.0, 0.0);
        let mut from = 0;
        while from + 1 < cells.len() {
            let shortcut = |to: usize| {
                line_cost(grid, price, cells[from], *cells.get(to)?)
                    .filter(|cost| spent[from] + cost <= spent[to] * ROUNDING)
            };
            // Strides double while lines work and then halve, so a long straight is not retraced for every cell.
            let (mut to, mut cost) = (from + 1, spent[from + 1] - spent[from]);
            let mut stride = 1;
            while stride > 0 {
                match shortcut(to + stride) {
                    Some(cheaper) => (to, cost, stride) = (to + stride, cheaper, stride * 2),
                    None => stride /= 2,
                }
            }
            self.cells.push(cells[to]);
            self.length += straight_length(grid.topology(), cells[from], cells[to]);
            self.cost += cost;
            from = to;
        }
        Ok(self)
    }

    /// The start, the turning points and the end.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The summed length of the lines.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The summed cost of the lines.
    pub fn cost(&self) -> f64 {
        self.cost
    }
}

/// The cost of the line between two centres, unless it touches a solid cell.
fn line_cost(grid: &Grid, price: impl Fn(Cell) -> f64, from: Cell, to: Cell) -> Option<f64> {
    let topology = grid.topology();
    let sides: &[(i32, i32)] = if topology.is_hex() {
        &HEX_AXES
    } else {
        &[(1, 0), (0, 1), (-1, 0), (0, -1)]
    };
    let (origin, line) = (topology.axial(from), between(topology, from, to));
    let (mut cell, mut entered, mut sum) = (from, 0.0, 0.0);
    while cell != to {
        let here = between(topology, from, cell);
        // The share of the line after which it crosses each side ahead. Equal fractions divide to equal numbers.
        let exits = sides
            .iter()
            .filter(|&&side| double_dot(topology, line, side) > 0)
            .map(|&side| {
                let share = f64::from(1 + double_dot(topology, here, side))
                    / f64::from(double_dot(topology, line, side));
                (
                    share,
                    topology.cell((origin.0 + here.0 + side.0, origin.1 + here.1 + side.1)),
                )
            });
        let left = exits.clone().map(|(share, _)| share).reduce(f64::min)?;
        let touched = exits
            .filter(|&(share, _)| share == left)
            .map(|(_, next)| next);
        if !touched.clone().all(|next| grid.is_open(next)) {
            return None;
        }
        sum += (left - entered) * price(cell);
        // Along the border of two hexagons, the dearer counts.
        (cell, entered) = (
            touched.reduce(|a, b| if price(a) >= price(b) { a } else { b })?,
            left,
        );
    }
    Some((sum + (1.0 - entered) * price(to)) * straight_length(topology, from, to))
}

fn straight_length(topology: Topology, from: Cell, to: Cell) -> f64 {
    let line = between(topology, from, to);
    (f64::from(double_dot(topology, line, line)) / 2.0).sqrt()
}

fn between(topology: Topology, from: Cell, to: Cell) -> (i32, i32) {
    let (from, to) = (topology.axial(from), topology.axial(to));
    (to.0 - from.0, to.1 - from.1)
}

/// Twice the dot product of two axial vectors, which is a whole number among hexagons too.
fn double_dot(topology: Topology, a: (i32, i32), b: (i32, i32)) -> i32 {
    2 * (a.0 * b.0 + a.1 * b.1)
        + if topology.is_hex() {
            a.0 * b.1 + a.1 * b.0
        } else {
            0
        }
}
