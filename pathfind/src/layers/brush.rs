//! The soft disc in which a feeling, a visit or a sighting is spread round a cell.

use std::fmt;

use affect_core::{Curve, CurveSpec, Intensity};

use super::tiles::{Block, TileId};
use crate::costs::SIDE;
use crate::{Cell, Grid, Topology};

/// Strengths that fall along a sigmoid from 1 at the centre to 0 just past the radius.
#[derive(Clone)]
pub(super) struct Brush {
    reach: i32,
    /// For squares, and for hexagons in even and in odd rows. Zeros all round let any tile be cut from one.
    stamps: [Vec<f32>; 3],
}

const MARGIN: i32 = SIDE as i32 - 1;

impl Brush {
    pub(super) fn new(radius: f32) -> Self {
        let falloff = Curve::compile(&CurveSpec::Sigmoid {
            midpoint: 0.5,
            width: 0.15,
        })
        .unwrap_or_default();
        let reach = radius as i32;
        let offsets = -reach - MARGIN..=reach + MARGIN;
        let stamps = [(Topology::Eight, 0), (Topology::Hex, 0), (Topology::Hex, 1)].map(
            |(topology, row)| {
                let centre = Cell::new(0, row);
                let cells = offsets
                    .clone()
                    .flat_map(|dy| offsets.clone().map(move |dx| centre.offset(dx, dy)));
                cells
                    .map(|cell| {
                        falloff
                            .at(Intensity::clamped(nearness(
                                topology.range(centre, cell),
                                radius,
                            )))
                            .get()
                    })
                    .collect()
            },
        );
        Self { reach, stamps }
    }

    /// The tiles that a dab at `centre`, which is on the grid, may touch.
    pub(super) fn tiles(&self, grid: &Grid, centre: Cell) -> impl Iterator<Item = TileId> + use<> {
        let span = |at: i32, size: u32| {
            (at - self.reach).max(0) / SIDE as i32
                ..=(at + self.reach).min(size as i32 - 1) / SIDE as i32
        };
        let columns = span(centre.x, grid.width());
        let corner =
            |column, row| TileId::holding(Cell::new(column * SIDE as i32, row * SIDE as i32));
        span(centre.y, grid.height())
            .flat_map(move |row| columns.clone().map(move |column| corner(column, row)))
    }

    pub(super) fn touches(&self, centre: Cell, tile: TileId) -> bool {
        let overlaps =
            |at: i32, corner: i32| (-self.reach - MARGIN..=self.reach).contains(&(corner - at));
        overlaps(centre.x, tile.corner().x) && overlaps(centre.y, tile.corner().y)
    }

    /// The strengths of a dab at `centre` within one of its [`tiles`](Self::tiles).
    #[inline]
    pub(super) fn dab(&self, topology: Topology, centre: Cell, tile: TileId) -> Block<f32> {
        let stamp = &self.stamps[if topology == Topology::Hex {
            1 + (centre.y & 1) as usize
        } else {
            0
        }];
        let middle = self.reach + MARGIN;
        let (corner, width) = (tile.corner(), 2 * middle as usize + 1);
        let first = (corner.y - centre.y + middle) as usize * width
            + (corner.x - centre.x + middle) as usize;
        let mut dab = Block::<f32>::default();
        for (dy, row) in dab.iter_mut().enumerate() {
            row.copy_from_slice(&stamp[first + dy * width..][..SIDE]);
        }
        dab
    }
}

/// Falls in a line from 1 at no distance towards 0 one cell past `radius`, and is 0 beyond `radius`.
#[inline]
pub(super) fn nearness(distance: f32, radius: f32) -> f32 {
    if distance <= radius {
        1.0 - distance / (radius + 1.0)
    } else {
        0.0
    }
}

impl fmt::Debug for Brush {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Brush({})", self.reach)
    }
}
