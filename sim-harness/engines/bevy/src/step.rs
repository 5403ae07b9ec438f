//! A frame's step, and what it does to the entities.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};
use bevy_transform::components::Transform;
use sim_harness::affect_core::ActorId;
use sim_harness::runtime::{Cue, Output};

use crate::{Actor, Affect, Character, Commanded, Cued, Layout};

type Actors<'w, 's> = Query<
    'w,
    's,
    (
        &'static Character,
        &'static mut Actor,
        &'static mut Transform,
    ),
>;

pub(crate) fn step(
    (time, layout): (Res<Time<Virtual>>, Res<Layout>),
    (mut commanded, mut cued): (MessageWriter<Commanded>, MessageWriter<Cued>),
    mut affect: ResMut<Affect>,
    mut actors: Actors,
    mut output: Local<Output>,
    mut commands: Commands,
) {
    let affect = &mut *affect;
    let (ticks, now) = (
        affect.ticks(),
        affect.now.map_or(Duration::ZERO, |now| now + time.delta()),
    );
    affect.now = Some(now);
    affect.simulation.step(now, &mut output);

    let is_ahead = affect.is_ahead || affect.ticks() != ticks;
    if is_ahead {
        show_members(affect, &layout, &mut actors, &mut commands);
    }
    commanded.write_batch(output.commands.drain(..).map(|command| Commanded {
        entity: affect.entity(command.who()),
        command,
    }));
    cued.write_batch(output.cues.drain(..).map(|cue| Cued {
        entity: subject(&cue).and_then(|who| affect.entity(who)),
        cue,
    }));
    // Last, so that a message can still say which entity has gone.
    if is_ahead && affect.entities.len() != affect.members().count() {
        for (_, entity) in affect
            .entities
            .extract_if(|&id, _| affect.simulation.member(id).is_err())
        {
            commands.entity(entity).try_despawn();
        }
    }
    (affect.is_ahead, affect.is_restored) = (false, false);
}

/// Gives each member an entity, and puts that where the member is.
fn show_members(
    affect: &mut Affect,
    layout: &Layout,
    actors: &mut Actors,
    commands: &mut Commands,
) {
    for member in affect.simulation.members() {
        let (place, facing) = (member.place(), member.facing());
        let entity = affect.entities.get(&member.id()).copied();
        match entity.map(|entity| actors.get_mut(entity)) {
            Some(Ok((character, mut actor, mut transform)))
                if character.kind() == member.kind() =>
            {
                let has_moved = affect.is_restored || place != actor.place;
                let has_turned = affect.is_restored || facing != actor.facing;
                if has_moved {
                    layout.put(&mut transform, place);
                }
                if has_turned {
                    layout.turn(&mut transform, facing);
                }
                if has_moved || has_turned {
                    *actor = Actor::new(member, &transform);
                }
            }
            // The game has disabled it.
            Some(Err(_)) if entity.is_some_and(|entity| commands.get_entity(entity).is_ok()) => {}
            _ => {
                // After a restore, the id may be that of someone else.
                if let Some(other) = entity {
                    commands.entity(other).try_despawn();
                }
                let mut transform = Transform::IDENTITY;
                layout.put(&mut transform, place);
                layout.turn(&mut transform, facing);
                let bundle = (
                    Character(member.kind().clone()),
                    Actor::new(member, &transform),
                    transform,
                );
                affect
                    .entities
                    .insert(member.id(), commands.spawn(bundle).id());
            }
        }
    }
}

fn subject(cue: &Cue) -> Option<ActorId> {
    match *cue {
        Cue::Turned { who, .. }
        | Cue::Crossed { who, .. }
        | Cue::Noticed { who, .. }
        | Cue::Missed { who, .. }
        | Cue::Said { who, .. }
        | Cue::Spawned { who, .. }
        | Cue::Despawned { who }
        | Cue::Placed { who, .. }
        | Cue::Left { who }
        | Cue::Obeyed { who, .. } => Some(who),
        Cue::Happened { source, .. } => source,
        _ => None,
    }
}
