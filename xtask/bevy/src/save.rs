//! The whole game to bytes, and back.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sim_harness::{Character, SavedCharacter};

use crate::village::{Activity, Chronicle, Clock, Dice, Guards, Npc};

#[derive(Deserialize, Serialize)]
struct Save {
    clock: Clock,
    dice: Dice,
    chronicle: Chronicle,
    npcs: Vec<(SavedCharacter, Activity)>,
}

pub fn write(world: &mut World) -> postcard::Result<Vec<u8>> {
    let mut query = world.query::<(&Npc, &Activity)>();
    let npcs = query.iter(world).sort_by_key::<&Npc, _>(|npc| npc.id());
    postcard::to_stdvec(&Save {
        npcs: npcs
            .map(|(npc, activity)| (npc.0.save(), activity.clone()))
            .collect(),
        clock: world.resource::<Clock>().clone(),
        dice: world.resource::<Dice>().clone(),
        chronicle: world.resource::<Chronicle>().clone(),
    })
}

/// `world` is that of a new game.
pub fn read(world: &mut World, bytes: &[u8]) -> postcard::Result<()> {
    let save: Save = postcard::from_bytes(bytes)?;
    // Backwards, to show that nothing hangs on the order of the entities.
    for (saved, activity) in save.npcs.into_iter().rev() {
        let (character, dropped) = Character::restore(&world.resource::<Guards>().0, saved);
        for loss in dropped {
            eprintln!("since the game was saved: {loss}");
        }
        world.spawn((Npc(character), activity));
    }
    world.insert_resource(save.clock);
    world.insert_resource(save.dice);
    world.insert_resource(save.chronicle);
    Ok(())
}
