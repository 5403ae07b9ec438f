//! The simulation as a resource, with its clock and its entities.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use bevy_tasks::ComputeTaskPool;
use serde::{Deserialize, Serialize};
use sim_harness::affect_core::ActorId;
use sim_harness::runtime::{Error, Loss, SavedSimulation, Scenario, Simulation};

/// Above the ids that a scenario starts with, and below those that it spawns under.
const FIRST_ID: u64 = 1 << 32;

/// The scenario that is being played. It dereferences to its [`Simulation`], for all that a game tells and asks.
///
/// Whatever is done to that, the entities follow in the same frame. Leave `step` to the plugin.
#[derive(Debug, Resource)]
pub struct Affect {
    pub(crate) simulation: Simulation,
    pub(crate) scenario: Arc<Scenario>,
    pub(crate) entities: HashMap<ActorId, Entity>,
    /// The game time of the latest step, if there has been one.
    pub(crate) now: Option<Duration>,
    /// Whether the simulation may have changed since the entities last followed it.
    pub(crate) is_ahead: bool,
    /// Whether the transforms are of a course of the game that a restore has ended.
    pub(crate) is_restored: bool,
    next_id: u64,
}

/// What [`Affect::save`] gives, for any serde format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedAffect {
    simulation: SavedSimulation,
    now: Option<Duration>,
    next_id: u64,
}

impl Affect {
    /// The entity of someone in the simulation. It may be another after a restore, so save ids and not entities.
    pub fn entity(&self, id: ActorId) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    /// As [`Simulation::save`], with the plugin's clock.
    pub fn save(&self) -> SavedAffect {
        SavedAffect {
            simulation: self.simulation.save(),
            now: self.now,
            next_id: self.next_id,
        }
    }

    /// As [`Simulation::restore`]. Entities are then moved, spawned and despawned to match.
    pub fn restore(&mut self, saved: SavedAffect) -> Result<Vec<Loss>, Error> {
        let losses = self.simulation.restore(saved.simulation)?;
        // A step would play every tick up to a time that has been damaged.
        self.now = saved.now.map(|now| now.min(self.simulation.next_tick()));
        self.next_id = saved.next_id;
        (self.is_ahead, self.is_restored) = (true, true);
        Ok(losses)
    }

    pub(crate) fn new(mut simulation: Simulation, scenario: Arc<Scenario>) -> Self {
        simulation.set_executor(on_task_pool);
        Self {
            simulation,
            scenario,
            entities: HashMap::new(),
            now: None,
            is_ahead: true,
            is_restored: false,
            next_id: FIRST_ID,
        }
    }

    /// One that nobody has had, since others remember those who are gone.
    pub(crate) fn new_id(&mut self) -> ActorId {
        loop {
            let id = ActorId(self.next_id);
            self.next_id = self.next_id.wrapping_add(1);
            if self.simulation.member(id).is_err() && !self.entities.contains_key(&id) {
                return id;
            }
        }
    }
}

fn on_task_pool(job: &(dyn Fn() + Sync)) {
    if let Some(pool) = ComputeTaskPool::try_get() {
        // The thread that waits takes tasks too.
        pool.scope(|scope| (0..=pool.thread_num()).for_each(|_| scope.spawn(async { job() })));
    }
}

impl Deref for Affect {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.simulation
    }
}

impl DerefMut for Affect {
    fn deref_mut(&mut self) -> &mut Simulation {
        self.is_ahead = true;
        &mut self.simulation
    }
}
