//! Who and where, in the host game's terms.

use serde::{Deserialize, Serialize};

use crate::OutOfRange;

/// Someone in the game. The host chooses the number; an ECS entity's bits will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActorId(pub u64);

/// A level, floor or room with coordinates of its own. The host chooses the number.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
pub struct AreaId(pub u32);

/// A position in an area. On a grid the unit is a cell, and whole numbers are cell centres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(AreaId, f32, f32)", into = "(AreaId, f32, f32)")]
pub struct Place {
    area: AreaId,
    x: f32,
    y: f32,
}

impl Place {
    /// The place at (`x`, `y`) in `area`, if both lie within ±10⁹.
    pub fn new(area: AreaId, x: f32, y: f32) -> Result<Self, OutOfRange> {
        let check = |coordinate| OutOfRange::check(coordinate, -1e9..=1e9);
        Ok(Self {
            area,
            x: check(x)?,
            y: check(y)?,
        })
    }

    /// The area that the coordinates belong to.
    pub fn area(self) -> AreaId {
        self.area
    }

    /// The first coordinate: on a grid, the column.
    pub fn x(self) -> f32 {
        self.x
    }

    /// The second coordinate: on a grid, the row.
    pub fn y(self) -> f32 {
        self.y
    }

    /// The straight distance to `other`, or `None` if that is in another area.
    pub fn distance(self, other: Self) -> Option<f32> {
        let (dx, dy) = (self.x - other.x, self.y - other.y);
        (self.area == other.area).then(|| (dx * dx + dy * dy).sqrt())
    }
}

impl TryFrom<(AreaId, f32, f32)> for Place {
    type Error = OutOfRange;

    fn try_from((area, x, y): (AreaId, f32, f32)) -> Result<Self, OutOfRange> {
        Self::new(area, x, y)
    }
}

impl From<Place> for (AreaId, f32, f32) {
    fn from(place: Place) -> Self {
        (place.area, place.x, place.y)
    }
}
