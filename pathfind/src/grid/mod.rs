//! The map that everything else reads.

mod bits;
mod fingerprint;
mod ground;
mod moves;
mod nearest;
mod regions;
mod saved;

use std::fmt;

use affect_core::AreaId;
pub(crate) use bits::{Lines, Obstacles};
pub(crate) use fingerprint::Fingerprint;
use fingerprint::Fingerprints;
pub use ground::Ground;
pub(crate) use ground::MULTIPLIERS;
use moves::Moves;
use regions::Regions;

use crate::{Cell, Error, Topology};

/// A rectangle of cells. Searches only read it, so threads can share one.
///
/// It takes under 6 bytes a cell, or 10 once any multiplier differs from 1. It can be saved in any serde format.
#[derive(Clone)]
pub struct Grid {
    width: u32,
    height: u32,
    topology: Topology,
    area: AreaId,
    pub(crate) solid: Obstacles,
    pub(crate) opaque: Obstacles,
    pub(crate) moves: Moves,
    regions: Regions,
    /// Empty while every multiplier is 1.
    terrain: Vec<f32>,
    /// The least and greatest multiplier of the open cells in each row, and in them all.
    row_ranges: Vec<[f32; 2]>,
    terrain_range: [f32; 2],
    pub(crate) fingerprints: Fingerprints,
}

const NO_RANGE: [f32; 2] = [f32::INFINITY, 0.0];

impl Grid {
    /// The most columns or rows that a grid can have.
    pub const MAX_SIDE: u32 = 8192;

    /// A grid whose cells are asked for row by row.
    pub fn from_fn(
        width: u32,
        height: u32,
        topology: Topology,
        mut ground: impl FnMut(Cell) -> Ground,
    ) -> Result<Self, Error> {
        Self::build(width, height, topology, &mut ground)
    }

    /// Not generic, so that it is compiled once, and optimised whatever the caller is.
    fn build(
        width: u32,
        height: u32,
        topology: Topology,
        ground: &mut dyn FnMut(Cell) -> Ground,
    ) -> Result<Self, Error> {
        Self::count(width, height)?;
        let mut grid = Self {
            width,
            height,
            topology,
            area: AreaId::default(),
            solid: Obstacles::new(width, height),
            opaque: Obstacles::new(width, height),
            moves: Moves::new(width, height),
            regions: Regions::new(0, std::iter::empty(), &Moves::new(0, 0)),
            terrain: Vec::new(),
            row_ranges: vec![NO_RANGE; height as usize],
            terrain_range: NO_RANGE,
            fingerprints: Fingerprints::new(width, height, topology),
        };
        grid.cells().for_each(|cell| grid.store(cell, ground(cell)));
        grid.cells()
            .for_each(|cell| grid.moves.refresh(cell, &grid.solid, topology));
        grid.measure_terrain(0..height as i32);
        grid.find_regions();
        Ok(grid)
    }

    fn find_regions(&mut self) {
        let open = self.cells().filter(|&cell| self.is_open(cell));
        self.regions = Regions::new(
            self.width as usize * self.height as usize,
            open,
            &self.moves,
        );
    }

    /// A grid of the given cells, row by row.
    pub fn from_cells(
        width: u32,
        height: u32,
        topology: Topology,
        cells: &[Ground],
    ) -> Result<Self, Error> {
        let (expected, found) = (Self::count(width, height)?, cells.len());
        if expected != found {
            return Err(Error::Count { expected, found });
        }
        Self::from_fn(width, height, topology, |cell| {
            cells[cell.y as usize * width as usize + cell.x as usize]
        })
    }

    /// This grid as the map of `area`, and not of area 0. Characters keep what they learn of each area apart.
    #[must_use]
    pub fn with_area(self, area: AreaId) -> Self {
        Self { area, ..self }
    }

    /// Changes one cell, as when a door opens. The work depends on the cell's surroundings,
    /// and on the smaller part if a region is cut in two or joined.
    pub fn set(&mut self, cell: Cell, ground: Ground) -> Result<(), Error> {
        self.check(cell)?;
        let former_neighbours = self.moves.neighbours(cell);
        let has_flipped = self.replace(cell, ground);
        self.measure_terrain(cell.y..cell.y + 1);
        if !has_flipped {
            return Ok(());
        }
        if ground.solid {
            self.regions.close(cell, former_neighbours, &self.moves);
        } else {
            self.regions.open(cell, &self.moves);
        }
        Ok(())
    }

    /// Changes many cells, as when a gate shuts or a hall floods. If one is off the grid, none changes.
    pub fn set_all(&mut self, changes: &[(Cell, Ground)]) -> Result<(), Error> {
        changes.iter().try_for_each(|&(cell, _)| self.check(cell))?;
        // One by one, each cell costs about as much as a column does here.
        if changes.len() < self.width as usize {
            return changes
                .iter()
                .try_for_each(|&(cell, ground)| self.set(cell, ground));
        }
        for &(cell, ground) in changes {
            self.replace(cell, ground);
        }
        self.measure_terrain(0..self.height as i32);
        self.find_regions();
        Ok(())
    }

    /// Sees to all but the regions and the range of the terrain. Says whether the cell turned solid or open.
    fn replace(&mut self, cell: Cell, ground: Ground) -> bool {
        let old = self.ground(cell);
        self.fingerprints.toggle(cell, old);
        self.store(cell, ground);
        if old.solid != ground.solid {
            for near in moves::steps_from(cell, u8::MAX).chain([cell]) {
                if self.contains(near) {
                    self.moves.refresh(near, &self.solid, self.topology);
                }
            }
        }
        old.solid != ground.solid
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The shape of the cells.
    #[inline]
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The area that this is the map of.
    #[inline]
    pub fn area(&self) -> AreaId {
        self.area
    }

    /// Whether `cell` lies on the grid.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.x as u32) < self.width && (cell.y as u32) < self.height
    }

    /// What `cell` is made of. Off the grid all is solid.
    #[inline]
    pub fn ground(&self, cell: Cell) -> Ground {
        if !self.contains(cell) {
            return Ground::SOLID;
        }
        Ground {
            multiplier: self.terrain(cell),
            solid: self.solid.blocks(cell),
            opaque: self.opaque.blocks(cell),
        }
    }

    /// Whether `cell` is on the grid and can be stood in.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.contains(cell) && !self.solid.blocks(cell)
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        let width = self.width as i32;
        (0..self.height as i32).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    /// The cells that are one step from `cell`; none if it is not open.
    #[inline]
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + Clone + use<> {
        moves::steps_from(
            cell,
            if self.contains(cell) {
                self.moves.mask(cell)
            } else {
                0
            },
        )
    }

    /// Whether a route joins two cells. It takes constant time.
    #[inline]
    pub fn connected(&self, a: Cell, b: Cell) -> bool {
        self.contains(a) && self.contains(b) && self.regions.joins(a, b, &self.moves)
    }

    pub(crate) fn count(width: u32, height: u32) -> Result<usize, Error> {
        let fits = [width, height]
            .iter()
            .all(|side| (1..=Self::MAX_SIDE).contains(side));
        if fits {
            Ok(width as usize * height as usize)
        } else {
            Err(Error::Size { width, height })
        }
    }

    pub(crate) fn check(&self, cell: Cell) -> Result<(), Error> {
        if self.contains(cell) {
            Ok(())
        } else {
            Err(Error::OffMap {
                cell,
                width: self.width,
                height: self.height,
            })
        }
    }

    #[inline]
    pub(crate) fn terrain(&self, cell: Cell) -> f32 {
        self.terrain
            .get(self.moves.index(cell))
            .copied()
            .unwrap_or(1.0)
    }

    /// The multipliers of `count` cells in a row, or nothing if all on the grid are 1.
    #[inline]
    pub(crate) fn terrain_from(&self, cell: Cell, count: usize) -> &[f32] {
        let index = self.moves.index(cell);
        self.terrain.get(index..index + count).unwrap_or_default()
    }

    /// Whether every multiplier is 1.
    #[doc(hidden)]
    #[inline]
    pub fn has_plain_terrain(&self) -> bool {
        self.terrain.is_empty()
    }

    pub(crate) fn least_terrain(&self) -> f32 {
        self.terrain_range[0].min(*MULTIPLIERS.end())
    }

    pub(crate) fn has_uniform_terrain(&self) -> bool {
        self.terrain_range[0] >= self.terrain_range[1]
    }

    pub(crate) fn region(&self, cell: Cell) -> usize {
        self.regions.number(cell, &self.moves)
    }

    /// The rows that have an open cell.
    pub(crate) fn open_rows(&self) -> impl Iterator<Item = i32> {
        (0..)
            .zip(&self.row_ranges)
            .filter(|&(_, range)| *range != NO_RANGE)
            .map(|(y, _)| y)
    }

    #[inline]
    fn store(&mut self, cell: Cell, ground: Ground) {
        self.solid.set(cell, ground.solid);
        self.opaque.set(cell, ground.opaque);
        if ground.multiplier != 1.0 && self.terrain.is_empty() {
            self.terrain = vec![1.0; self.width as usize * self.height as usize];
        }
        if let Some(multiplier) = self.terrain.get_mut(self.moves.index(cell)) {
            *multiplier = ground.multiplier;
        }
        self.fingerprints.toggle(cell, ground);
    }

    fn measure_terrain(&mut self, rows: std::ops::Range<i32>) {
        let widen = |a: [f32; 2], b: [f32; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        for y in rows {
            let last = self.width as i32 - 1;
            let first_open = self.solid.rows.find(y, 0, last, false);
            // Without terrain one open cell speaks for the row.
            let last = if self.terrain.is_empty() {
                last.min(first_open)
            } else {
                last
            };
            let open = (first_open..=last)
                .map(|x| Cell::new(x, y))
                .filter(|&cell| !self.solid.blocks(cell));
            self.row_ranges[y as usize] = open
                .map(|cell| [self.terrain(cell); 2])
                .fold(NO_RANGE, widen);
        }
        self.terrain_range = self.row_ranges.iter().copied().fold(NO_RANGE, widen);
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Grid({} × {}, {:?})",
            self.width, self.height, self.topology
        )
    }
}
