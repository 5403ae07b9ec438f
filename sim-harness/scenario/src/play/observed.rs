//! The grid world as stories and traces see it.

use std::hash::{Hash, Hasher};
use std::time::Duration;

use affect_core::{ActorId, Mood, Name, Place};
use affect_runtime::{EntityId, Id};
use affect_trace::line::{Heat, Map, Zone};
use affect_trace::{Being, World};
use appraisal::Dictionaries;
use xxhash_rust::xxh3::Xxh3Default;

use super::world::GridWorld;

fn entity(who: ActorId) -> EntityId {
    EntityId::at(who.0 as usize)
}

impl World for GridWorld<'_> {
    fn last_tick(&self) -> (u64, Duration) {
        (self.ticks.saturating_sub(1), self.state.now)
    }

    fn now(&self) -> Duration {
        self.state.now
    }

    fn actor_count(&self) -> usize {
        self.state.entities.len()
    }

    fn name(&self, who: ActorId) -> String {
        let entity = self.state.entity_of(who);
        entity.map_or_else(|| "someone".to_owned(), |entity| self.state.name(entity))
    }

    fn kind(&self, who: ActorId) -> Name {
        self.state.kind(entity(who)).name.clone()
    }

    fn being(&self, who: ActorId) -> Being<'_> {
        let side = self.state.kind(entity(who)).groups.first();
        self.character(entity(who))
            .map_or(Being::Thing, |character| Being::Feeling(character, side))
    }

    fn is_present(&self, who: ActorId) -> bool {
        self.state.entities[entity(who)].is_present
    }

    fn mood(&self, who: ActorId) -> Option<&Mood> {
        self.state.mood(entity(who))
    }

    fn place(&self, who: ActorId) -> Option<Place> {
        Some(
            self.state.entities[entity(who)]
                .cell
                .place(self.state.grid.area()),
        )
    }

    fn stats(&self, who: ActorId) -> Vec<(Name, f64)> {
        let stats = self.state.entities[entity(who)].stats.iter();
        stats
            .map(|(stat, &value)| (self.state.scene.scope.stats[stat].clone(), value))
            .collect()
    }

    fn words(&self) -> Option<&Dictionaries> {
        Some(&self.state.scene.scope.tags)
    }

    fn map(&self) -> Option<Map> {
        let scene = self.state.scene;
        let zones = scene
            .zones
            .iter()
            .map(|(id, zone)| Zone::new(scene.scope.zones[id].clone(), zone.area.cells()));
        Some(Map::of(&self.state.grid, zones.collect()))
    }

    fn map_version(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        self.shared.gates.hash(&mut hasher);
        hasher.finish()
    }

    fn length(&self) -> u64 {
        self.length
    }

    fn survey(&self, who: ActorId) -> Vec<Heat> {
        let (state, who) = (&self.state, entity(who));
        let character = self.character(who).filter(|_| state.kind(who).has_routes);
        character.map_or_else(Vec::new, |character| {
            Heat::of(
                &state.grid,
                &state.costs(who, &character.outlook(state.now)),
            )
        })
    }
}
