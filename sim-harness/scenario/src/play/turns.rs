//! What each character does by itself in a tick: time passes for it, it decides, and it moves.

use affect_runtime::{CHUNK, EntityId, Id, SearchBudget};
use affect_trace::{Fact, Log};

use super::agent::Agent;
use super::body::{GridBody, Pass};
use super::chunks::ThreadScratch;
use super::state::Entity;
use super::world::GridWorld;

impl GridWorld<'_> {
    pub(crate) fn pass_time(&mut self, log: &mut Log) {
        let (scene, grid, now) = (self.state.scene, &*self.state.grid, self.state.now);
        let elapsed = if self.ticks == 0 {
            0.0
        } else {
            scene.tick.as_secs_f64()
        };
        let lists = (
            self.agents.as_mut_slice(),
            self.state.entities.as_mut_slice(),
        );
        self.scratch
            .chunks
            .work_logged(log, lists, |chunk, (agents, entities)| {
                for (who, agent, entity) in present(chunk.entities(), agents, entities) {
                    chunk.log.observe(who, |notes| {
                        agent.character.move_on(grid, entity.cell, now, notes)
                    });
                    for (id, stat) in scene.stats.iter().filter(|(_, stat)| stat.is_live()) {
                        let value = entity.stats[id] + stat.per_second * elapsed;
                        if entity.set_stat(id, value, scene, Some(agent)) {
                            chunk.emptied.push((id, who, None));
                        }
                    }
                    if !agent.has_stress() {
                        entity.show_mood(who, agent, now, &mut chunk.log);
                    }
                    chunk
                        .requests
                        .extend(agent.activity.path.waiting.map(|since| (since, who)));
                }
            });
        for chunk in &mut self.scratch.chunks.0 {
            self.shared.emptied.append(&mut chunk.emptied);
        }
        self.update_stress(log);
        self.resolver(log).resolve_emptied(0, None);
    }

    /// What strains a character depends on others, and its instincts may act on them.
    fn update_stress(&mut self, log: &mut Log) {
        let state = &self.state;
        if !state.scene.kinds.iter().any(|(_, kind)| kind.has_stress()) {
            return;
        }
        self.scratch
            .chunks
            .work(self.agents.as_mut_slice(), |chunk, agents| {
                for (who, agent) in chunk.entities().zip(agents) {
                    if let Some(agent) = agent.as_mut().filter(|_| state.entities[who].is_present)
                        && agent.strain(who, state) == Some(true)
                    {
                        chunk.stirred.push(who);
                    }
                }
            });
        let mut resolver = self.resolver(log);
        for chunk in 0..resolver.chunks.0.len() {
            let mut stirred = std::mem::take(&mut resolver.chunks.0[chunk].stirred);
            stirred.drain(..).for_each(|who| resolver.show_mood(who));
            resolver.chunks.0[chunk].stirred = stirred;
        }
    }

    pub(crate) fn decide(&mut self, log: &mut Log) {
        let (state, player, scratch) = (&self.state, self.player, &mut self.scratch);
        scratch.requests.clear();
        for chunk in &mut scratch.chunks.0 {
            scratch.requests.append(&mut chunk.requests);
        }
        let budget = SearchBudget::new(
            state.scene.searches,
            self.ticks,
            scratch.chunks.0.len(),
            &mut scratch.requests,
        );
        let threads = &scratch.threads;
        scratch
            .chunks
            .work_logged(log, self.agents.as_mut_slice(), |chunk, agents| {
                let (entities, mut deaf) = (chunk.entities(), Log::default());
                let position = chunk
                    .entities()
                    .next()
                    .map_or(0, |first| first.position() / CHUNK);
                let mut allowance = budget.allowance(position, &mut chunk.workload);
                let ThreadScratch {
                    thought, routes, ..
                } = &mut *threads.own();
                for (me, agent) in entities.zip(agents) {
                    let Some(Agent {
                        character,
                        activity,
                        rng,
                    }) = agent.as_mut().filter(|_| state.entities[me].is_present)
                    else {
                        continue;
                    };
                    let log = if chunk.log.hears(me) {
                        &mut chunk.log
                    } else {
                        &mut deaf
                    };
                    log.observe_before(me, |notes, log| {
                        let mut body = GridBody {
                            state,
                            me,
                            activity,
                            routes,
                            allowance: &mut allowance,
                            deeds: &mut chunk.deeds,
                            log,
                            has_reported: false,
                            pass: Pass::First,
                        };
                        if player == Some(me) {
                            body.obey(&character.outlook(state.now), rng);
                        } else {
                            body.think(|body| {
                                character.think_observed(state.now, body, rng, thought, notes)
                            });
                        }
                    });
                }
            });
    }

    pub(crate) fn move_all(&mut self, log: &mut Log) {
        let tick = self.ticks;
        let lists = (
            self.agents.as_mut_slice(),
            self.state.entities.as_mut_slice(),
        );
        self.scratch
            .chunks
            .work_logged(log, lists, |chunk, (agents, entities)| {
                for ((who, agent), entity) in chunk.entities().zip(agents).zip(entities) {
                    let Some(Agent { activity, .. }) = agent else {
                        continue;
                    };
                    if std::mem::replace(&mut entity.cell, activity.path.cell) != activity.path.cell
                    {
                        chunk.log.note(who, || Fact::Moved {
                            to: activity.path.cell,
                            is_crouching: activity.path.is_crouching,
                        });
                    }
                    if let Some(since) = activity.path.end_tick() {
                        chunk.workload.note_unanswered(tick.saturating_sub(since));
                    }
                    entity.doing.clear();
                    activity
                        .tasks
                        .iter()
                        .for_each(|task| entity.doing.push(task.order.action));
                }
            });
        self.state.reindex();
    }
}

/// The characters of a chunk that are still in the scene.
fn present<'a>(
    ids: impl Iterator<Item = EntityId>,
    agents: &'a mut [Option<Agent>],
    entities: &'a mut [Entity],
) -> impl Iterator<Item = (EntityId, &'a mut Agent, &'a mut Entity)> {
    let all = ids.zip(agents).zip(entities);
    all.filter(|(_, entity)| entity.is_present)
        .filter_map(|((who, agent), entity)| Some((who, agent.as_mut()?, entity)))
}
