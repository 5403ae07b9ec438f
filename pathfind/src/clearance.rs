//! Where a unit that is larger than a cell can stand.

use affect_core::OutOfRange;

use crate::{Cell, Error, Grid, Ground, Topology};

/// A level as it is for units of one size: a cell is open only if such a unit fits there.
/// Search its [`grid`](Self::grid) like any other, under the level's costs. Units of a size share one.
///
/// ```
/// # use pathfind::{Cell, Clearance, Grid, Ground, Topology};
/// let is_wall = |cell: Cell| cell.x == 4 && cell.y > 1;
/// let level = Grid::from_fn(9, 9, Topology::Eight, |cell| if is_wall(cell) { Ground::SOLID } else { Ground::OPEN })?;
/// let (west, east) = (Cell::new(1, 5), Cell::new(7, 5));
/// assert!(Clearance::new(&level, 2)?.grid().connected(west, east));
/// assert!(!Clearance::new(&level, 3)?.grid().connected(west, east));
/// # Ok::<(), pathfind::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Clearance {
    grid: Grid,
    footprint: Footprint,
}

/// The cells whose axial offsets all lie from `low` to `high`. Among hexagons their sum does too.
#[derive(Clone, Copy, Debug)]
struct Footprint {
    topology: Topology,
    low: i32,
    high: i32,
}

impl Clearance {
    /// For units that are `size` cells across, from 1 to 64.
    ///
    /// Among squares a unit is a square, and among hexagons a hexagon, or at size 2 a triangle. It stands on the cell in its
    /// middle; at an even size it reaches one cell further right and down. It pays for the terrain of that cell.
    pub fn new(level: &Grid, size: u32) -> Result<Self, Error> {
        let (size, topology) = (OutOfRange::check(size, 1..=64)? as i32, level.topology());
        let footprint = Footprint {
            topology,
            low: -((size - 1) / 2),
            high: size / 2,
        };
        let grid = Grid::from_fn(level.width(), level.height(), topology, |cell| {
            footprint.ground(level, cell)
        })?;
        Ok(Self {
            grid: grid.with_area(level.area()),
            footprint,
        })
    }

    /// The level for such units. Sight on it is the level's.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The cells that a unit on `cell` covers. None if that is off the grid.
    pub fn footprint(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let footprint = self.footprint;
        let cell = self.grid.contains(cell).then_some(cell);
        cell.into_iter().flat_map(move |cell| footprint.cells(cell))
    }

    /// Takes in that these cells of the `level` have changed. The work depends on them, and not on the level's size.
    pub fn update(
        &mut self,
        level: &Grid,
        changed: impl IntoIterator<Item = Cell>,
    ) -> Result<(), Error> {
        let Footprint {
            topology,
            low,
            high,
        } = self.footprint;
        let (covering, mut cells) = (
            Footprint {
                topology,
                low: -high,
                high: -low,
            },
            Vec::new(),
        );
        for cell in changed {
            self.grid.check(cell)?;
            cells.extend(
                covering
                    .cells(cell)
                    .filter(|&cell| self.grid.contains(cell)),
            );
        }
        cells.sort_unstable();
        cells.dedup();
        let grounds = cells
            .into_iter()
            .map(|cell| (cell, self.footprint.ground(level, cell)));
        self.grid.set_all(&grounds.collect::<Vec<_>>())
    }
}

impl Footprint {
    /// The first and last cell of each row, or of each column if those are what is shifted.
    #[inline]
    fn lines(self, cell: Cell) -> impl Iterator<Item = [Cell; 2]> {
        let (
            Self {
                topology,
                low,
                high,
            },
            (q, r),
        ) = (self, self.topology.axial(cell));
        (low..=high).map(move |line| {
            let slant = if topology.is_hex() { line } else { 0 };
            [low.max(low - slant), high.min(high - slant)].map(|along| {
                match topology.shifts_columns() {
                    true => topology.cell((q + line, r + along)),
                    false => topology.cell((q + along, r + line)),
                }
            })
        })
    }

    fn cells(self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.lines(cell).flat_map(|[first, last]| {
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Cell::new(x, y)))
        })
    }

    fn ground(self, level: &Grid, cell: Cell) -> Ground {
        let is_open = |[first, last]: [Cell; 2]| {
            level.contains(first)
                && level.contains(last)
                && match first.y == last.y {
                    true => level.solid.rows.find(first.y, first.x, last.x, true) > last.x,
                    false => level.solid.columns.find(first.x, first.y, last.y, true) > last.y,
                }
        };
        Ground {
            solid: !self.lines(cell).all(is_open),
            ..level.ground(cell)
        }
    }
}
