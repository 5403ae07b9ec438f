//! Where the cost of a cell comes from.

use affect_core::OutOfRange;

use crate::grid::MULTIPLIERS;
use crate::{Cell, Error, Grid, Guided};

/// A multiplier for each cell, on top of its terrain's. A step costs its length times the mean of
/// the products in its two cells.
///
/// ```
/// use pathfind::{Cell, Costs};
///
/// struct KeepLeft;
///
/// impl Costs for KeepLeft {
///     fn multiplier(&self, cell: Cell) -> f32 {
///         1.0 + cell.x as f32
///     }
///
///     fn least(&self) -> f32 {
///         1.0
///     }
/// }
/// ```
pub trait Costs {
    /// The multiplier of a cell on the grid, solid or not. One below [`least`](Self::least), or NaN,
    /// counts as that; one above 10⁹ as 10⁹.
    fn multiplier(&self, cell: Cell) -> f32;

    /// A number that no multiplier is below, from 10⁻⁶ up. The closer it is, the fewer cells a search expands.
    fn least(&self) -> f32;

    /// Whether every multiplier equals [`least`](Self::least), which allows jump-point search.
    fn is_uniform(&self) -> bool {
        false
    }

    /// The excess cost allowed to queries that [state none](crate::Query::with_excess).
    fn excess(&self) -> f32 {
        0.0
    }

    /// The [landmarks](crate::Landmarks) that bound these costs. A wrapper that never lowers a multiplier may pass them on.
    fn guided(&self) -> Option<Guided<'_>> {
        None
    }

    /// Gives the multipliers of a patch of cells. A search asks once for each patch that it enters,
    /// so override this where cells are cheaper together than one by one.
    #[inline]
    fn fill(&self, patch: &mut Patch) {
        patch.fill_with(|cell| self.multiplier(cell));
    }
}

/// The cells of a grid within a square of 8 × 8 whose corner is a multiple of 8, with a multiplier for each.
#[derive(Clone, Debug)]
pub struct Patch {
    pub(crate) corner: Cell,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    pub(crate) values: [[f32; SIDE]; SIDE],
}

pub(crate) const SIDE: usize = 8;

impl Patch {
    /// The top left cell.
    #[inline]
    pub fn corner(&self) -> Cell {
        self.corner
    }

    /// Sets the multiplier of each cell.
    #[inline]
    pub fn fill_with(&mut self, mut multiplier: impl FnMut(Cell) -> f32) {
        for (dy, row) in (0..).zip(&mut self.values[..self.rows]) {
            for (dx, value) in (0..).zip(&mut row[..self.columns]) {
                *value = multiplier(self.corner.offset(dx, dy));
            }
        }
    }

    /// The whole multipliers, terrain included, of the patch at `corner`.
    #[inline]
    pub(crate) fn priced(grid: &Grid, costs: &dyn Costs, least: f32, corner: Cell) -> Self {
        let columns = SIDE.min(grid.width() as usize - corner.x as usize);
        let rows = SIDE.min(grid.height() as usize - corner.y as usize);
        let mut patch = Self {
            corner,
            columns,
            rows,
            values: [[1.0; SIDE]; SIDE],
        };
        costs.fill(&mut patch);
        for value in patch.values.as_flattened_mut() {
            *value = confine(*value, least);
        }
        if !grid.terrain_from(corner, 1).is_empty() {
            for (dy, row) in (0..).zip(&mut patch.values[..rows]) {
                for (value, terrain) in row
                    .iter_mut()
                    .zip(grid.terrain_from(corner.offset(0, dy), columns))
                {
                    *value *= terrain;
                }
            }
        }
        patch
    }

    /// Copies from values laid out row by row, if they cover the whole patch.
    #[inline]
    pub(crate) fn copy_from(&mut self, values: &[f32], width: usize) -> bool {
        let (x, y) = (self.corner.x as usize, self.corner.y as usize);
        let is_covered = x + SIDE <= width && (y + SIDE) * width <= values.len();
        if is_covered {
            for (dy, row) in self.values.iter_mut().enumerate() {
                row.copy_from_slice(&values[(y + dy) * width + x..][..SIDE]);
            }
        }
        is_covered
    }
}

/// No cost beyond the terrain's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terrain;

impl Costs for Terrain {
    #[inline]
    fn multiplier(&self, _: Cell) -> f32 {
        1.0
    }

    fn least(&self) -> f32 {
        1.0
    }

    fn is_uniform(&self) -> bool {
        true
    }

    fn fill(&self, _: &mut Patch) {}
}

/// A stored multiplier for every cell of a grid.
#[derive(Clone, Debug)]
pub struct CostMap {
    width: usize,
    values: Vec<f32>,
    least: f32,
    is_uniform: bool,
}

impl CostMap {
    /// Takes one multiplier per cell, row by row, each from 10⁻⁶ to 10⁹.
    pub fn new(grid: &Grid, multipliers: Vec<f32>) -> Result<Self, Error> {
        let (expected, found) = (Grid::count(grid.width(), grid.height())?, multipliers.len());
        if expected != found {
            return Err(Error::Count { expected, found });
        }
        for (cell, &multiplier) in grid.cells().zip(&multipliers) {
            OutOfRange::check(multiplier, MULTIPLIERS)
                .map_err(|fault| Error::Multiplier { cell, fault })?;
        }
        let least = multipliers.iter().copied().fold(f32::INFINITY, f32::min);
        let is_uniform = multipliers.iter().all(|&multiplier| multiplier == least);
        Ok(Self {
            width: grid.width() as usize,
            values: multipliers,
            least,
            is_uniform,
        })
    }

    /// Asks for the multiplier of each cell, row by row.
    pub fn from_fn(grid: &Grid, multiplier: impl FnMut(Cell) -> f32) -> Result<Self, Error> {
        Self::new(grid, grid.cells().map(multiplier).collect())
    }
}

impl Costs for CostMap {
    #[inline]
    fn multiplier(&self, cell: Cell) -> f32 {
        value_at(&self.values, self.width, cell).unwrap_or(self.least)
    }

    fn least(&self) -> f32 {
        self.least
    }

    fn is_uniform(&self) -> bool {
        self.is_uniform
    }

    fn fill(&self, patch: &mut Patch) {
        if !patch.copy_from(&self.values, self.width) {
            patch.fill_with(|cell| self.multiplier(cell));
        }
    }
}

/// Looks a cell up in values laid out row by row.
#[inline]
pub(crate) fn value_at<T: Copy>(values: &[T], width: usize, cell: Cell) -> Option<T> {
    let (x, y) = (usize::try_from(cell.x).ok()?, usize::try_from(cell.y).ok()?);
    values
        .get(y.checked_mul(width)?.checked_add(x)?)
        .copied()
        .filter(|_| x < width)
}

/// What a source says of its least multiplier, brought into range.
pub(crate) fn least_of(costs: &dyn Costs) -> f32 {
    confine(costs.least(), *MULTIPLIERS.start())
}

/// The whole multiplier of a cell on the grid, terrain included.
#[inline]
pub(crate) fn price(grid: &Grid, costs: &dyn Costs, least: f32, cell: Cell) -> f32 {
    confine(costs.multiplier(cell), least) * grid.terrain(cell)
}

#[inline]
pub(crate) fn confine(multiplier: f32, least: f32) -> f32 {
    // Unlike `clamp`, these comparisons turn NaN into `least`.
    let raised = if multiplier > least {
        multiplier
    } else {
        least
    };
    if raised < *MULTIPLIERS.end() {
        raised
    } else {
        *MULTIPLIERS.end()
    }
}
