//! Layers that belong to a level and not to a character.

use affect_core::OutOfRange;

use super::spot::Spot;
use crate::costs::value_at;
use crate::{Cell, DistanceMap, Error, Grid, Isovist, Search, Terrain};

/// A value from −1 to 1 for each cell of a grid, worked out once for all who walk there.
/// A routing refers to it by the name that it has in [`Blend::with_shared`](crate::Blend::with_shared).
#[derive(Clone, Debug)]
pub struct Layer {
    width: usize,
    values: Vec<f32>,
    /// The least and greatest value.
    pub(super) range: [f32; 2],
    pub(super) is_visibility: bool,
}

impl Layer {
    /// Asks for the value of each cell, row by row. Values are clamped, and NaN counts as 0.
    pub fn from_fn(grid: &Grid, value: impl FnMut(Cell) -> f32) -> Self {
        let values: Vec<f32> = grid
            .cells()
            .map(value)
            .map(|value| affect_core::Valence::clamped(value).get())
            .collect();
        let range = values.iter().fold([1.0_f32, -1.0], |[low, high], &value| {
            [low.min(value), high.max(value)]
        });
        Self {
            width: grid.width() as usize,
            values,
            range,
            is_visibility: false,
        }
    }

    /// The cost of walking to the nearest source: 0 there, and 1 from a cost of `reach` on, which is from 0.001 to 10⁹.
    /// A positive weight keeps a character near the sources.
    pub fn distance(grid: &Grid, sources: &[Cell], reach: f32) -> Result<Self, Error> {
        let reach = OutOfRange::check(reach, 0.001..=1e9)?;
        let map = DistanceMap::towards(&mut Search::new(), grid, &Terrain, sources)?;
        Ok(Self::from_fn(grid, |cell| {
            map.value(cell).map_or(1.0, |cost| cost as f32 / reach)
        }))
    }

    /// The summed repulsion of the objects in the grid's area; attractive ones count below 0.
    pub fn objects(grid: &Grid, objects: impl IntoIterator<Item = Spot>) -> Self {
        let mut sums = vec![0.0; grid.width() as usize * grid.height() as usize];
        for object in objects {
            let [low, high] = object.bounds();
            for y in low.y.max(0)..=high.y.min(grid.height() as i32 - 1) {
                for cell in
                    (low.x.max(0)..=high.x.min(grid.width() as i32 - 1)).map(|x| Cell::new(x, y))
                {
                    let mut aversion = [[0.0]];
                    object.add_to(&mut aversion, cell, grid);
                    sums[grid.moves.index(cell)] += aversion[0][0];
                }
            }
        }
        Self::from_fn(grid, |cell| sums[grid.moves.index(cell)])
    }

    /// General visibility: the area in view of each open cell within `range`, which is from 1 to 16384,
    /// as a share of the greatest. It casts an isovist from every open cell.
    pub fn visibility(grid: &Grid, range: f32) -> Result<Self, Error> {
        let range = OutOfRange::check(range, 1.0..=16384.0)?;
        let mut view = Isovist::new();
        let area = |cell| {
            if grid.is_open(cell) {
                view.cast(grid, cell, range).len() as f32
            } else {
                0.0
            }
        };
        let areas: Vec<f32> = grid.cells().map(area).collect();
        let greatest = areas.iter().copied().fold(1.0, f32::max);
        Ok(Self {
            is_visibility: true,
            ..Self::from_fn(grid, |cell| areas[grid.moves.index(cell)] / greatest)
        })
    }

    /// The value of a cell; 0 off the grid.
    #[inline]
    pub fn value(&self, cell: Cell) -> f32 {
        value_at(&self.values, self.width, cell).unwrap_or(0.0)
    }
}
