//! The soft disc in which a feeling, a visit or a sighting is spread round a cell.

use std::fmt;

use affect_core::{Curve, CurveSpec, Intensity};

use super::tiles::TileId;
use crate::costs::SIDE;
use crate::{Cell, Grid, Topology};

/// Strengths that fall along a sigmoid from 1 at the centre to 0 just past the radius.
#[derive(Clone)]
pub(super) struct Brush {
    reach: i32,
    /// Off a grid, where a radius of 0 would reach nothing.
    radius: f32,
    falloff: Curve,
    /// For squares, and for hexagons in plain and in shifted rows and columns. Zeros all round let any tile be cut from one.
    stamps: [Vec<f32>; 5],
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
        let stamps = [
            (Topology::Eight, 0),
            (Topology::Hex, 0),
            (Topology::Hex, 1),
            (Topology::HexOddColumns, 0),
            (Topology::HexOddColumns, 1),
        ]
        .map(|(topology, line)| {
            let centre = Cell::new(line, line);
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
        });
        Self {
            reach,
            radius: radius.max(0.5),
            falloff,
            stamps,
        }
    }

    pub(super) fn radius(&self) -> f32 {
        self.radius
    }

    /// The strength at a distance from the centre, off a grid.
    pub(super) fn at(&self, distance: f32) -> f32 {
        self.falloff
            .at(Intensity::clamped(nearness(distance, self.radius)))
            .get()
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
    pub(super) fn dab(&self, topology: Topology, centre: Cell, tile: TileId) -> Dab<'_> {
        let kind = [topology.is_hex(), topology.is_shifted(centre)].map(usize::from);
        let stamp = &self.stamps[kind[0] + kind[1] + 2 * usize::from(topology.shifts_columns())];
        let middle = self.reach + MARGIN;
        let (corner, width) = (tile.corner(), 2 * middle as usize + 1);
        let first = (corner.y - centre.y + middle) as usize * width
            + (corner.x - centre.x + middle) as usize;
        let row = |y: i32| (y - corner.y).clamp(0, SIDE as i32) as usize;
        Dab {
            stamp: &stamp[first..],
            width,
            rows: [row(centre.y - self.reach), row(centre.y + self.reach + 1)],
        }
    }
}

/// The part of a brush's stamp that lies over one tile.
#[derive(Clone, Copy)]
pub(super) struct Dab<'a> {
    stamp: &'a [f32],
    width: usize,
    /// The first that it reaches, and the one after the last.
    rows: [usize; 2],
}

impl<'a> Dab<'a> {
    /// The rows of the tile that it reaches, each with its strengths.
    #[inline]
    pub(super) fn rows(self) -> impl Iterator<Item = (usize, &'a [f32; SIDE])> {
        (self.rows[0]..self.rows[1])
            .map_while(move |row| Some((row, self.stamp[row * self.width..].first_chunk()?)))
    }

    #[inline]
    pub(super) fn is_blank(self) -> bool {
        self.rows()
            .all(|(_, shares)| shares.iter().fold(0, |any, share| any | share.to_bits()) == 0)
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
