//! Places that attract or repel: memories, and objects.

use affect_core::{AreaId, OutOfRange, Place, Valence};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::brush::nearness;
use super::tiles::{Block, add_cells};
use crate::{Cell, Grid};

/// A place that is liked or disliked, less so with distance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(Place, Valence, f32)", into = "(Place, Valence, f32)")]
pub struct Spot {
    place: Place,
    appeal: Valence,
    radius: f32,
}

impl Spot {
    /// A spot that attracts if `appeal` is above 0 and repels if it is below,
    /// falling off linearly over `radius`: from 0 to 16384 cells.
    pub fn new(place: Place, appeal: Valence, radius: f32) -> Result<Self, OutOfRange> {
        OutOfRange::check(radius, 0.0..=16384.0).map(|radius| Self {
            place,
            appeal,
            radius,
        })
    }

    pub(super) fn disc(&self) -> (Place, f32) {
        (self.place, self.radius)
    }

    /// What it adds to a layer at a place off a grid.
    pub(super) fn aversion_at(&self, place: Place) -> f32 {
        let distance = self.place.distance_on_floor(place);
        distance.map_or(0.0, |distance| {
            self.aversion() * nearness(distance, self.radius)
        })
    }

    pub(super) fn area(&self) -> AreaId {
        self.place.area()
    }

    /// What it adds to a layer at its centre.
    pub(super) fn aversion(&self) -> f32 {
        -self.appeal.get()
    }

    /// Opposite corners of the box that it reaches.
    pub(super) fn bounds(&self) -> [Cell; 2] {
        [-self.radius as i32, self.radius as i32]
            .map(|reach| Cell::at(self.place).offset(reach, reach))
    }

    /// Adds its aversion in the cells from `corner` on.
    #[inline]
    pub(super) fn add_to<const N: usize>(
        &self,
        sums: &mut Block<f32, N>,
        corner: Cell,
        grid: &Grid,
    ) {
        let (half, reach) = (N as f32 / 2.0, self.radius + N as f32 / 2.0 + 1.0);
        let is_near = |at: f32, corner: i32| (at - corner as f32 - half).abs() <= reach;
        if self.area() == grid.area()
            && is_near(self.place.x(), corner.x)
            && is_near(self.place.y(), corner.y)
        {
            let centre = Cell::at(self.place);
            add_cells(sums, corner, |cell| {
                self.aversion() * nearness(grid.topology().range(centre, cell), self.radius)
            });
        }
    }
}

impl TryFrom<(Place, Valence, f32)> for Spot {
    type Error = OutOfRange;

    fn try_from((place, appeal, radius): (Place, Valence, f32)) -> Result<Self, OutOfRange> {
        Self::new(place, appeal, radius)
    }
}

impl From<Spot> for (Place, Valence, f32) {
    fn from(spot: Spot) -> Self {
        (spot.place, spot.appeal, spot.radius)
    }
}

/// The remembered places of a blend.
#[derive(Clone)]
#[allow(
    clippy::large_enum_variant,
    reason = "making a blend must not allocate"
)]
pub(super) enum Memories<'a> {
    Lent(&'a [Spot]),
    Given(SmallVec<[Spot; 32]>),
}

impl Memories<'_> {
    #[inline]
    pub(super) fn spots(&self) -> &[Spot] {
        match self {
            Self::Lent(spots) => spots,
            Self::Given(spots) => spots,
        }
    }
}
