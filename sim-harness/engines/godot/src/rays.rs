//! Sight by the rays of Godot's physics.

use std::sync::{Arc, RwLock};

use godot::classes::{
    PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D, PhysicsServer2D, PhysicsServer3D,
    Viewport,
};
use godot::prelude::*;
use sim_harness::{affect_core::Place, pathfind::Grid, runtime::Space};

use crate::units::{Units, flat};

/// It is asked only on Godot's main thread, since the addon lends the simulation no other.
pub(crate) struct Rays {
    pub(crate) units: Units,
    pub(crate) space: Rid,
    pub(crate) mask: u32,
    pub(crate) eye_height: f32,
    /// A copy of the scenario's map. Sound goes round corners, which a ray cannot.
    pub(crate) map: Arc<RwLock<Grid>>,
}

pub(crate) fn physics_space(viewport: &Viewport, units: Units) -> Option<Rid> {
    Some(match units.is_3d {
        true => viewport.find_world_3d()?.get_space(),
        false => viewport.find_world_2d()?.get_space(),
    })
}

impl Rays {
    fn cast(&self, from: Vector3, to: Vector3) -> Option<VarDictionary> {
        Some(if self.units.is_3d {
            let mut ray = PhysicsRayQueryParameters3D::create(from, to)?;
            ray.set_collision_mask(self.mask);
            let mut space = PhysicsServer3D::singleton().space_get_direct_state(self.space)?;
            space.intersect_ray(&ray)
        } else {
            let mut ray = PhysicsRayQueryParameters2D::create(flat(from), flat(to))?;
            ray.set_collision_mask(self.mask);
            let mut space = PhysicsServer2D::singleton().space_get_direct_state(self.space)?;
            space.intersect_ray(&ray)
        })
    }
}

impl Space for Rays {
    fn sees(&self, from: Place, to: Place) -> bool {
        let eye = |place| self.units.position(place) + Vector3::UP * self.eye_height;
        from == to
            || self
                .cast(eye(from), eye(to))
                .is_some_and(|hit| hit.is_empty())
    }

    fn hears(&self, source: Place, range: f32, listeners: &[Place], is_heard: &mut [bool]) {
        if let Ok(map) = self.map.read() {
            map.hears(source, range, listeners, is_heard);
        }
    }

    fn has_heights(&self) -> bool {
        self.units.is_3d
    }
}
