//! How the scenario's map lies in Bevy's space.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use sim_harness::affect_core::{AreaId, OutOfRange, Place};
use sim_harness::runtime::Facing;

/// How the map lies, with the centre of its north-west cell at the origin. Set it before the play starts.
///
/// A character's own `Transform` counts, so to shift or turn the map, give them all one parent.
#[derive(Clone, Copy, Debug, PartialEq, Resource)]
pub struct Layout {
    /// [`Plane::Xz`] by default.
    pub plane: Plane,
    /// The side of a cell in Bevy's units, above 0. It is 1 by default.
    pub cell: f32,
}

/// The axes of the ground. East is +X in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// For 3D. North is −Z, Y is the height, and a character looks along its transform's `forward`.
    Xz,
    /// For 2D. North is +Y. Z and the rotation are the game's alone, and a character looks the way that it moves.
    Xy,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            plane: Plane::Xz,
            cell: 1.0,
        }
    }
}

impl Layout {
    /// The place at a translation, unless that is not finite or beyond 10⁹ cells.
    pub fn place(&self, translation: Vec3) -> Result<Place, OutOfRange> {
        let cells = translation / self.cell;
        match self.plane {
            Plane::Xz => Place::new(AreaId(0), cells.x, cells.z)?.with_z(cells.y),
            // Not `-y`: the digest tells −0 from 0.
            Plane::Xy => Place::new(AreaId(0), cells.x, 0.0 - cells.y),
        }
    }

    /// The translation of a place, such as the goal of a walk.
    pub fn translation(&self, place: Place) -> Vec3 {
        self.cell
            * match self.plane {
                Plane::Xz => Vec3::new(place.x(), place.z(), place.y()),
                Plane::Xy => Vec3::new(place.x(), -place.y(), 0.0),
            }
    }

    pub(crate) fn facing(&self, transform: &Transform) -> Option<Facing> {
        // `forward` would panic on a rotation that is not normalised.
        let forward = (self.plane == Plane::Xz).then(|| transform.rotation * Vec3::NEG_Z)?;
        Facing::along(forward.x, forward.z)
    }

    pub(crate) fn put(&self, transform: &mut Transform, place: Place) {
        let translation = self.translation(place);
        transform.translation = match self.plane {
            Plane::Xz => translation,
            Plane::Xy => translation.with_z(transform.translation.z),
        };
    }

    pub(crate) fn turn(&self, transform: &mut Transform, facing: Facing) {
        if self.plane == Plane::Xz {
            let [east, south] = facing.into();
            transform.look_to(Vec3::new(east, 0.0, south), Vec3::Y);
        }
    }
}
