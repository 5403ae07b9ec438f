//! The nearest cell that will do, when the one asked for will not.

use super::Grid;
use crate::Cell;

impl Grid {
    /// The open cell nearest to `cell` by [distance](crate::Topology::distance), if any is open. `cell` may be off the grid.
    pub fn nearest_open(&self, cell: Cell) -> Option<Cell> {
        let corners = [
            Cell::new(0, 0),
            Cell::new(self.width as i32 - 1, self.height as i32 - 1),
        ];
        self.nearest(cell, cell, corners, |other| self.is_open(other))
    }

    /// The cell nearest to `goal` by [distance](crate::Topology::distance) that can be reached from `start`, if that is open.
    /// Of several it is the one nearest to `start`.
    pub(crate) fn nearest_reachable(&self, start: Cell, goal: Cell) -> Option<Cell> {
        let corners = self
            .is_open(start)
            .then(|| self.regions.bounds(start, &self.moves))?;
        self.nearest(goal, start, corners, |other| {
            self.regions.joins(start, other, &self.moves)
        })
    }

    /// Scans ever larger boxes, so that the work depends on how far away the answer is.
    fn nearest(
        &self,
        to: Cell,
        then_to: Cell,
        [low, high]: [Cell; 2],
        fits: impl Fn(Cell) -> bool,
    ) -> Option<Cell> {
        let rank =
            |&cell: &Cell| [to, then_to].map(|other| self.topology.distance(cell, other).to_bits());
        let mut reach = 0_i64;
        loop {
            let span = |centre: i32, low: i32, high: i32| {
                let end = |offset: i64| {
                    (i64::from(centre) + offset).clamp(low.into(), high.into()) as i32
                };
                end(-reach)..=end(reach)
            };
            let (columns, rows) = (span(to.x, low.x, high.x), span(to.y, low.y, high.y));
            let is_whole = columns == (low.x..=high.x) && rows == (low.y..=high.y);
            let cells = rows.flat_map(|y| columns.clone().map(move |x| Cell::new(x, y)));
            let best = cells.filter(|&cell| fits(cell)).min_by_key(rank);
            match best.map(|cell| self.topology.distance(cell, to) as i64) {
                _ if is_whole => return best,
                Some(distance) if distance <= reach => return best,
                Some(distance) => reach = distance,
                None => reach = reach * 2 + 1,
            }
        }
    }
}
