//! A simulation as stories and traces see it.

use std::hash::{Hash, Hasher};
use std::time::Duration;

use affect_core::{ActorId, Calendar, Mood, Name, Place};
use affect_trace::line::{Heat, Map, Senses, Zone};
use affect_trace::{Being, World};
use appraisal::{Actor, Dictionaries, EventBuilder};
use xxhash_rust::xxh3::Xxh3Default;

use super::simulation::Simulation;

#[doc(hidden)]
impl World for Simulation {
    fn last_tick(&self) -> (u64, Duration) {
        self.state.population.last_tick()
    }

    fn now(&self) -> Duration {
        self.state.population.now()
    }

    fn actors(&self) -> Box<dyn Iterator<Item = ActorId> + '_> {
        self.state.population.actors()
    }

    fn name(&self, who: ActorId) -> String {
        self.state.population.name(who)
    }

    fn kind(&self, who: ActorId) -> Name {
        self.state.population.kind(who)
    }

    fn being(&self, who: ActorId) -> Being<'_> {
        self.state.population.being(who)
    }

    fn is_present(&self, who: ActorId) -> bool {
        self.state.population.is_present(who)
    }

    fn mood(&self, who: ActorId) -> Option<&Mood> {
        self.state.population.mood(who)
    }

    fn actor(&self, who: ActorId) -> Option<&Actor> {
        World::actor(&self.state.population, who)
    }

    fn senses(&self, who: ActorId) -> Option<Senses> {
        self.state.population.senses(who)
    }

    fn place(&self, who: ActorId) -> Option<Place> {
        self.state.population.place(who)
    }

    fn stats(&self, who: ActorId) -> Vec<(Name, f64)> {
        let stats = self
            .roster
            .find(who)
            .into_iter()
            .flat_map(|who| self.state.view(&self.scene).stats(who).iter());
        stats
            .map(|(stat, &value)| (self.scene.scope.stats[stat].clone(), value))
            .collect()
    }

    fn words(&self) -> Option<&Dictionaries> {
        Some(&self.scene.scope.tags)
    }

    fn events(&self) -> Option<&EventBuilder> {
        Some(&self.scene.events)
    }

    fn calendar(&self) -> Option<Calendar> {
        self.scene.scope.calendar
    }

    fn map(&self) -> Option<Map> {
        let zones = self.scene.zones.iter();
        let zones = zones
            .map(|(id, zone)| Zone::new(self.scene.scope.zones[id].clone(), zone.area.cells()));
        Some(Map::of(self.grid(), zones.collect()))
    }

    fn map_version(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        (&self.state.gates, self.reloads).hash(&mut hasher);
        hasher.finish()
    }

    fn length(&self) -> u64 {
        self.state.length
    }

    fn survey(&self, who: ActorId) -> Vec<Heat> {
        let has_routes = self
            .roster
            .find(who)
            .is_some_and(|who| self.state.view(&self.scene).kind(who).gait.has_routes);
        let heat = has_routes.then(|| {
            self.with_costs(who, |costs| Heat::of(self.grid(), costs))
                .ok()
        });
        heat.flatten().unwrap_or_default()
    }
}
