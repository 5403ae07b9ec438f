//! What happens by the clock: the timeline, and what zones and entities give off.

use affect_runtime::{Aim, EntityId};
use affect_trace::Log;

use super::agent::Participants;
use super::checker::ConditionChecker;
use super::world::GridWorld;
use crate::definition::outcome::Outcome;
use crate::definition::scope::Target;

impl GridWorld<'_> {
    pub(crate) fn follow_script(&mut self, log: &mut Log) {
        self.play_timeline(log);
        self.emit_from_zones(log);
        self.emit_from_entities(log);
        self.resolver(log).deliver_all();
    }

    fn play_timeline(&mut self, log: &mut Log) {
        let (scene, now) = (self.state.scene, self.state.now);
        for entry in scene
            .timeline
            .iter()
            .filter(|entry| entry.schedule.is_due(now, scene.tick))
        {
            let source = entry
                .source
                .map(|kind| self.state.members(Target::Kind(kind)).next());
            // A cue whose source has left does not happen.
            if source == Some(None) {
                continue;
            }
            self.resolver(log).deliver_all();
            let (source, question) = (source.flatten(), &entry.targets);
            let checker = ConditionChecker {
                state: &self.state,
                agents: &self.agents,
            };
            match question.who {
                Some(who) => self.scratch.chunks.work((), |chunk, ()| {
                    let asked = chunk
                        .entities()
                        .filter(|&entity| checker.state.is_present(entity, who));
                    let targets =
                        asked.filter(|&entity| checker.holds(&question.condition, Some(entity)));
                    chunk
                        .parties
                        .extend(targets.map(|target| at(target, source)));
                }),
                None if checker.holds(&question.condition, None) => {
                    self.scratch.chunks.0[0].parties.push(Participants {
                        source,
                        target: None,
                    });
                }
                None => {}
            }
            self.resolve_for_parties(&entry.outcome, log);
        }
    }

    fn emit_from_zones(&mut self, log: &mut Log) {
        let (scene, now) = (self.state.scene, self.state.now);
        for (_, zone) in scene.zones.iter() {
            let Some(emits) = zone
                .emits
                .as_ref()
                .filter(|emits| emits.schedule.is_due(now, scene.tick))
            else {
                continue;
            };
            let state = &self.state;
            let is_reached = |cell| {
                zone.area.contains(cell)
                    || emits.within.is_some_and(|within| {
                        state.in_view(cell, zone.area.nearest(cell, &state.grid), within)
                    })
            };
            self.scratch.chunks.work((), |chunk, ()| {
                let reached = chunk.entities().filter(|&who| {
                    state.is_present(who, Target::Anyone) && is_reached(state.entities[who].cell)
                });
                chunk.parties.extend(reached.map(|who| at(who, None)));
            });
            self.resolve_for_parties(&emits.outcome, log);
        }
    }

    fn emit_from_entities(&mut self, log: &mut Log) {
        let (scene, now) = (self.state.scene, self.state.now);
        for (id, kind) in scene.kinds.iter() {
            let Some(emits) = kind
                .emits
                .as_ref()
                .filter(|emits| emits.schedule.is_due(now, scene.tick))
            else {
                continue;
            };
            let (state, range) = (&self.state, emits.within.unwrap_or(scene.longest_sight));
            self.scratch.chunks.work((), |chunk, ()| {
                for thing in chunk
                    .entities()
                    .filter(|&entity| state.is_present(entity, Target::Kind(id)))
                {
                    let (cell, first) = (state.entities[thing].cell, chunk.parties.len());
                    let reached = state
                        .near(cell, range)
                        .filter(|near| near.entity != thing && state.is_seen_by(cell, near));
                    chunk
                        .parties
                        .extend(reached.map(|near| at(near.entity, Some(thing))));
                    chunk.parties[first..]
                        .sort_unstable_by_key(|parties| parties.target.and_then(Aim::entity));
                }
            });
            self.resolve_for_parties(&emits.outcome, log);
        }
    }

    /// Lets `outcome` happen for each cast that the chunks hold.
    fn resolve_for_parties(&mut self, outcome: &Outcome, log: &mut Log) {
        let mut resolver = self.resolver(log);
        for chunk in 0..resolver.chunks.0.len() {
            let mut parties = std::mem::take(&mut resolver.chunks.0[chunk].parties);
            parties
                .drain(..)
                .for_each(|parties| resolver.resolve_if_there(outcome, parties));
            resolver.chunks.0[chunk].parties = parties;
        }
    }
}

fn at(target: EntityId, source: Option<EntityId>) -> Participants {
    Participants {
        source,
        target: Some(Aim::Entity(target)),
    }
}
