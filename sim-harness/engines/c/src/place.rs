//! Who and where, as C has them.

use sim_harness::affect_core::{ActorId, AreaId, Place};

use crate::status::{Result, of};

/// In place of an id: no one.
pub const AFFECT_NOBODY: u64 = u64::MAX;

/// A position. One unit is a cell of the scenario's map, and whole numbers are the cells' centres.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AffectPlace {
    /// The column. East is more.
    pub x: f32,
    /// The row. South is more.
    pub y: f32,
    /// The height.
    pub z: f32,
    /// The scenario's map is area 0.
    pub area: u32,
}

impl AffectPlace {
    pub(crate) fn checked(self) -> Result<Place> {
        Place::new(AreaId(self.area), self.x, self.y)
            .and_then(|place| place.with_z(self.z))
            .map_err(of("place"))
    }
}

impl From<Place> for AffectPlace {
    fn from(place: Place) -> Self {
        Self {
            x: place.x(),
            y: place.y(),
            z: place.z(),
            area: place.area().0,
        }
    }
}

pub(crate) fn somebody(id: u64) -> Option<ActorId> {
    (id != AFFECT_NOBODY).then_some(ActorId(id))
}

pub(crate) fn or_nobody(id: Option<ActorId>) -> u64 {
    id.map_or(AFFECT_NOBODY, |id| id.0)
}
