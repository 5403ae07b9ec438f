//! Distances and directions among hexagons, in whole numbers so that mirror images tie.

use pathfind::{Cell, Topology};

/// In steps.
pub(crate) fn distance(a: Cell, b: Cell) -> u32 {
    Topology::Hex.distance(a, b) as u32
}

/// Four times the square of the straight line between two centres.
pub(crate) fn beeline(a: Cell, b: Cell) -> i32 {
    let (across, down) = (halves(a) - halves(b), a.y - b.y);
    across * across + 3 * down * down
}

/// The six cells round one, whether or not they are on the map.
pub(crate) fn around(cell: Cell) -> [Cell; 6] {
    let left = (cell.y & 1) - 1;
    [
        (1, 0),
        (left + 1, 1),
        (left, 1),
        (-1, 0),
        (left, -1),
        (left + 1, -1),
    ]
    .map(|(dx, dy)| Cell::new(cell.x + dx, cell.y + dy))
}

/// Where a step from `from` to its neighbour `through` leads if it is taken twice.
pub(crate) fn beyond(from: Cell, through: Cell) -> Cell {
    Cell::new(
        (2 * halves(through) - halves(from)) >> 1,
        2 * through.y - from.y,
    )
}

/// The one of `cells` that is nearest to their centre of mass.
pub(crate) fn middle(cells: &[Cell]) -> Option<Cell> {
    let point = |&cell: &Cell| [halves(cell), cell.y].map(i128::from);
    let sum = cells
        .iter()
        .map(point)
        .fold([0; 2], |sum, point| [sum[0] + point[0], sum[1] + point[1]]);
    let offset = |cell: &Cell, axis: usize| point(cell)[axis] * cells.len() as i128 - sum[axis];
    cells
        .iter()
        .copied()
        .min_by_key(|cell| offset(cell, 0).pow(2) + 3 * offset(cell, 1).pow(2))
}

/// How far right a centre is, in half cells.
fn halves(cell: Cell) -> i32 {
    2 * cell.x + (cell.y & 1)
}
