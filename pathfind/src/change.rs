//! Whether a change to a grid is any reason to plan a route again.

use crate::{Cell, Grid};

/// Some cells that have just changed, as when a door opens or shuts. Make it once, and ask it about everyone's route.
///
/// ```
/// # use pathfind::{Cell, Change, Grid, Ground, Topology};
/// let mut grid = Grid::from_fn(9, 9, Topology::Eight, |_| Ground::OPEN)?;
/// let (route, door) = ([0, 1, 2].map(|x| Cell::new(x, 0)), Cell::new(5, 5));
/// grid.set(door, Ground::SOLID)?;
/// assert!(!Change::new(&grid, [door]).spoils(route, route[2]));
/// # Ok::<(), pathfind::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    grid: &'a Grid,
    /// One of the cells that are open now, and how far from it the others lie at most.
    opening: Option<(Cell, f64)>,
}

impl<'a> Change<'a> {
    /// `grid` is as it is after the change.
    pub fn new(grid: &'a Grid, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut open = cells.into_iter().filter(|&cell| grid.is_open(cell));
        let opening = open.next().map(|first| {
            let distances = open.map(|cell| grid.topology().distance(first, cell));
            (first, distances.fold(0.0, f64::max))
        });
        Self { grid, opening }
    }

    /// Whether a route, of which these cells are still ahead, can no longer be walked or may have been beaten over terrain.
    /// The first cell is the walker's own. It takes one look at each, and no search.
    pub fn spoils(&self, ahead: impl IntoIterator<Item = Cell>, goal: Cell) -> bool {
        let (grid, mut ahead) = (self.grid, ahead.into_iter());
        let Some(start) = ahead.next().filter(|&start| grid.is_open(start)) else {
            return true;
        };
        let (distance, mut end, mut cost) = (|a, b| grid.topology().distance(a, b), start, 0.0);
        for next in ahead {
            if !grid.moves.allows(end, next) {
                return true;
            }
            cost += distance(end, next) * f64::from(grid.terrain(end).midpoint(grid.terrain(next)));
            end = next;
        }
        self.opening.is_some_and(|(centre, radius)| {
            // An opened cell also lets a diagonal step pass its corner, which saves under 1.
            let least = distance(start, centre) + distance(centre, goal) - 2.0 * radius - 1.0;
            end != goal
                || least.max(distance(start, goal) + 1e-6) * f64::from(grid.least_terrain()) < cost
        })
    }
}
