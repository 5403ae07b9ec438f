//! Converts between Godot's positions and ids and the simulation's.
//!
//! Within the addon every position is a `Vector3` with y up. A 2D position is its x and z.

use godot::prelude::*;
use sim_harness::affect_core::{ActorId, AreaId, Place};

use crate::Fallible;

/// What scripts write for no actor.
pub(crate) const NOBODY: i64 = -1;

/// A cell's centre lies half a cell in, as in a `TileMapLayer` or a `GridMap`.
const CENTRE: Vector3 = Vector3::new(0.5, 0.0, 0.5);

#[derive(Clone, Copy)]
pub(crate) struct Units {
    pub(crate) cell_size: f32,
    pub(crate) is_3d: bool,
}

impl Units {
    pub(crate) fn position(self, place: Place) -> Vector3 {
        (Vector3::new(place.x(), place.z(), place.y()) + CENTRE) * self.cell_size
    }

    pub(crate) fn place(self, position: Vector3) -> Fallible<Place> {
        let cells = position / self.cell_size - CENTRE;
        Ok(Place::new(AreaId(0), cells.x, cells.z)?.with_z(cells.y)?)
    }

    /// The `Vector2` or `Vector3` that a script gets.
    pub(crate) fn write(self, vector: Vector3) -> Variant {
        match self.is_3d {
            true => vector.to_variant(),
            false => flat(vector).to_variant(),
        }
    }

    pub(crate) fn read(self, vector: &Variant) -> Fallible<Vector3> {
        let (read, wanted) = match self.is_3d {
            true => (vector.try_to(), "Vector3, since `is_3d` is on"),
            false => (vector.try_to().map(raised), "Vector2, since `is_3d` is off"),
        };
        Ok(read.map_err(|_| format!("expected a {wanted}, but got {vector}"))?)
    }

    pub(crate) fn write_place(self, place: Place) -> Variant {
        self.write(self.position(place))
    }

    pub(crate) fn read_place(self, position: &Variant) -> Fallible<Place> {
        self.place(self.read(position)?)
    }
}

pub(crate) fn flat(vector: Vector3) -> Vector2 {
    Vector2::new(vector.x, vector.z)
}

pub(crate) fn raised(vector: Vector2) -> Vector3 {
    Vector3::new(vector.x, 0.0, vector.y)
}

pub(crate) fn actor(id: i64) -> Fallible<ActorId> {
    let id = u64::try_from(id).map_err(|_| format!("there is no actor {id}"))?;
    Ok(ActorId(id))
}

pub(crate) fn actor_or_nobody(id: i64) -> Fallible<Option<ActorId>> {
    (id != NOBODY).then(|| actor(id)).transpose()
}

pub(crate) fn number(who: impl Into<Option<ActorId>>) -> i64 {
    who.into().map_or(NOBODY, |who| who.0.cast_signed())
}
