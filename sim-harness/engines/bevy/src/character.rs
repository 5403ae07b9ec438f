//! Characters as components, and what the game does to them: spawning, moving and despawning.

use std::error::Error;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use sim_harness::affect_core::{ActorId, Name, Place};
use sim_harness::runtime::{Facing, Member};

use crate::{Affect, Layout, Refused};

/// One of the scenario's characters or things, placed by its `Transform`.
///
/// Adding it spawns one in the simulation, and removing it or its entity despawns that. The plugin spawns an entity for
/// each that the scenario adds, so observe `Add<Character>` to give them their looks.
#[derive(Clone, Component, Debug)]
#[component(immutable, on_discard = leave)]
#[require(Transform)]
pub struct Character(pub(crate) Name);

impl Character {
    /// One that the scenario declares as `kind`.
    pub fn new(kind: &str) -> Self {
        Self(Name::new(kind))
    }

    /// What the scenario declares it as.
    pub fn kind(&self) -> &Name {
        &self.0
    }
}

/// What the plugin adds to a [`Character`] once that is in the simulation.
#[derive(Component, Debug)]
#[component(clone_behavior = Ignore)]
pub struct Actor {
    id: ActorId,
    // How both sides stood when they last agreed. Only a change crosses over, so rounding never moves anyone.
    pub(crate) place: Place,
    pub(crate) facing: Facing,
    translation: Vec3,
    rotation: Quat,
}

impl Actor {
    /// Its id in the simulation, which holds across a save.
    pub fn id(&self) -> ActorId {
        self.id
    }

    pub(crate) fn new(member: Member<'_>, transform: &Transform) -> Self {
        Self {
            id: member.id(),
            place: member.place(),
            facing: member.facing(),
            translation: transform.translation,
            rotation: transform.rotation,
        }
    }
}

pub(crate) fn spawn_newcomers(
    newcomers: Query<(Entity, &Character, &Transform), Without<Actor>>,
    layout: Res<Layout>,
    mut affect: ResMut<Affect>,
    mut refusals: MessageWriter<Refused>,
    mut commands: Commands,
) {
    for (entity, character, transform) in &newcomers {
        let mut spawn = || -> Result<Actor, Box<dyn Error>> {
            let (place, id) = (layout.place(transform.translation)?, affect.new_id());
            let mut member = affect.simulation.spawn(id, character.0.as_str(), place)?;
            if let Some(facing) = layout.facing(transform) {
                member.set_facing(facing);
            }
            affect.entities.insert(id, entity);
            Ok(Actor::new(affect.member(id)?, transform))
        };
        match spawn() {
            Ok(actor) => _ = commands.entity(entity).insert(actor),
            Err(error) => {
                commands.entity(entity).remove::<Character>();
                refusals.write(Refused::logged(entity, error.to_string()));
            }
        }
    }
}

pub(crate) fn follow_transforms(
    mut actors: Query<(Entity, &mut Actor, &Transform), Changed<Transform>>,
    layout: Res<Layout>,
    mut affect: ResMut<Affect>,
    mut refusals: MessageWriter<Refused>,
) {
    if affect.is_restored {
        return;
    }
    let simulation = &mut affect.simulation;
    for (entity, mut actor, transform) in &mut actors {
        let has_moved = transform.translation != actor.translation;
        if !has_moved && transform.rotation == actor.rotation {
            continue;
        }
        // One who was despawned through the simulation is about to lose the entity.
        let Ok(mut member) = simulation.member_mut(actor.id) else {
            continue;
        };
        (actor.translation, actor.rotation) = (transform.translation, transform.rotation);
        if has_moved {
            match layout.place(transform.translation) {
                Ok(place) => {
                    member.set_place(place);
                    actor.place = place;
                }
                Err(error) => {
                    _ = refusals.write(Refused::logged(entity, format!("its translation: {error}")))
                }
            }
        }
        if let Some(facing) = layout.facing(transform) {
            member.set_facing(facing);
            actor.facing = facing;
        }
    }
}

fn leave(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(id) = world.get::<Actor>(entity).map(Actor::id) else {
        return;
    };
    world.commands().entity(entity).try_remove::<Actor>();
    if let Some(mut affect) = world.get_resource_mut::<Affect>()
        && affect.entity(id) == Some(entity)
    {
        affect.entities.remove(&id);
        // A restore has the last word, and the simulation may have been quicker.
        if !affect.is_restored {
            let _ = affect.simulation.despawn(id);
        }
    }
}
