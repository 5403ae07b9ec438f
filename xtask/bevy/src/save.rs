//! The whole game to bytes, and back.

use std::error::Error;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sim_harness::runtime::SavedPopulation;

use crate::village::{Chronicle, Clock, Npc, Village};

#[derive(Deserialize, Serialize)]
struct Save {
    clock: Clock,
    chronicle: Chronicle,
    village: SavedPopulation,
    npcs: Vec<Npc>,
}

pub fn write(world: &mut World) -> postcard::Result<Vec<u8>> {
    let mut query = world.query::<&Npc>();
    let npcs = query.iter(world).sort_by_key::<&Npc, _>(|npc| npc.id);
    postcard::to_stdvec(&Save {
        npcs: npcs.cloned().collect(),
        clock: world.resource::<Clock>().clone(),
        chronicle: world.resource::<Chronicle>().clone(),
        village: world.resource::<Village>().0.save(),
    })
}

/// `world` is that of a new game.
pub fn read(world: &mut World, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    let save: Save = postcard::from_bytes(bytes)?;
    for loss in world.resource_mut::<Village>().0.restore(save.village)? {
        eprintln!("since the game was saved: {loss}");
    }
    // Backwards, to show that nothing hangs on the order of the entities.
    world.spawn_batch(save.npcs.into_iter().rev());
    world.insert_resource(save.clock);
    world.insert_resource(save.chronicle);
    Ok(())
}
