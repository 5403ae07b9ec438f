//! What each character does by itself in a tick: time passes for it, it decides, and it moves.

use behavior_tree::Status;

use super::ids::{Id, PieceId};
use super::lanes::{Desk, WIDTH};
use super::log::{Aside, Log, Witness};
use super::performer::{Pass, Performer};
use super::record::Record;
use super::resolve::Agent;
use super::searches::Ration;
use super::stage::Piece;
use super::world::World;

impl World<'_> {
    pub(super) fn pass_time(&mut self, log: &mut Log) {
        let (scene, grid, now) = (self.stage.scene, &*self.stage.grid, self.stage.now);
        let elapsed = if self.ticks == 0 {
            0.0
        } else {
            scene.tick.as_secs_f64()
        };
        let lists = (self.agents.as_mut_slice(), self.stage.pieces.as_mut_slice());
        self.scratch
            .lanes
            .work_aloud(log, lists, |lane, (agents, pieces)| {
                for (who, agent, piece) in present(lane.pieces(), agents, pieces) {
                    let mut witness = Witness {
                        who,
                        log: &mut lane.log,
                    };
                    agent.character.move_on(grid, piece.cell, now, &mut witness);
                    for (id, stat) in scene.stats.iter().filter(|(_, stat)| stat.is_live()) {
                        let value = piece.stats[id] + stat.per_second * elapsed;
                        if piece.set_stat(id, value, scene, Some(agent)) {
                            lane.emptied.push((id, who, None));
                        }
                    }
                    if !agent.has_stress() {
                        piece.show_mood(who, agent, now, &mut lane.log);
                    }
                    lane.tickets
                        .extend(agent.work.legs.waiting.map(|since| (since, who)));
                }
            });
        for lane in &mut self.scratch.lanes.0 {
            self.fate.emptied.append(&mut lane.emptied);
        }
        self.bear_stress(log);
        self.resolver(log).resolve_emptied(0);
    }

    /// What strains a character depends on others, and its instincts may act on them.
    fn bear_stress(&mut self, log: &mut Log) {
        let stage = &self.stage;
        if !stage.scene.kinds.iter().any(|(_, kind)| kind.has_stress()) {
            return;
        }
        self.scratch
            .lanes
            .work(self.agents.as_mut_slice(), |lane, agents| {
                for (who, agent) in lane.pieces().zip(agents) {
                    if let Some(agent) = agent.as_mut().filter(|_| stage.pieces[who].is_present)
                        && agent.strain(who, stage) == Some(true)
                    {
                        lane.stirred.push(who);
                    }
                }
            });
        let mut resolver = self.resolver(log);
        for lane in 0..resolver.lanes.0.len() {
            let mut stirred = std::mem::take(&mut resolver.lanes.0[lane].stirred);
            stirred.drain(..).for_each(|who| resolver.show_mood(who));
            resolver.lanes.0[lane].stirred = stirred;
        }
    }

    pub(super) fn decide(&mut self, log: &mut Log) {
        let (stage, player, scratch) = (&self.stage, self.player, &mut self.scratch);
        let ration = Ration::new(
            stage.scene.searches,
            self.ticks,
            &mut scratch.lanes,
            &mut scratch.queue,
        );
        let desks = &scratch.desks;
        scratch
            .lanes
            .work_aloud(log, self.agents.as_mut_slice(), |lane, agents| {
                let (pieces, mut deaf) = (lane.pieces(), Log::default());
                let position = lane
                    .pieces()
                    .next()
                    .map_or(0, |first| first.position() / WIDTH);
                let mut allowance = ration.allowance(position, &mut lane.workload);
                let Desk {
                    thought, wayfinder, ..
                } = &mut *desks.own();
                for (me, agent) in pieces.zip(agents) {
                    let Some(Agent {
                        character,
                        work,
                        rng,
                    }) = agent.as_mut().filter(|_| stage.pieces[me].is_present)
                    else {
                        continue;
                    };
                    let log = if lane.log.hears(me) {
                        &mut lane.log
                    } else {
                        &mut deaf
                    };
                    let mut aside = Aside::new(me, log);
                    let mut performer = Performer {
                        stage,
                        me,
                        work,
                        wayfinder,
                        allowance: &mut allowance,
                        deeds: &mut lane.deeds,
                        log,
                        has_reported: false,
                        pass: Pass::First,
                    };
                    if player == Some(me) {
                        performer.obey(&character.outlook(stage.now), rng);
                    } else {
                        performer.think(|performer| {
                            character.think_observed(
                                stage.now,
                                performer,
                                rng,
                                thought,
                                &mut aside.witness(),
                            )
                        });
                    }
                    aside.add_to(log);
                }
            });
    }

    pub(super) fn move_all(&mut self, log: &mut Log) {
        let tick = self.ticks;
        let lists = (self.agents.as_mut_slice(), self.stage.pieces.as_mut_slice());
        self.scratch
            .lanes
            .work_aloud(log, lists, |lane, (agents, pieces)| {
                for ((who, agent), piece) in lane.pieces().zip(agents).zip(pieces) {
                    let Some(Agent { work, .. }) = agent else {
                        continue;
                    };
                    if std::mem::replace(&mut piece.cell, work.legs.cell) != work.legs.cell {
                        lane.log.note(|| Record::Moved {
                            who,
                            to: work.legs.cell,
                            is_crouching: work.legs.is_crouching,
                        });
                    }
                    if let Some(since) = work.legs.end_tick() {
                        lane.workload.note_unanswered(tick.saturating_sub(since));
                    }
                    piece.doing.clear();
                    work.tasks
                        .iter()
                        .for_each(|task| piece.doing.push(task.order.action));
                }
            });
        self.stage.reindex();
    }
}

impl Performer<'_, '_> {
    fn think(&mut self, mut tick_brain: impl FnMut(&mut Self) -> Status) {
        let status = tick_brain(self);
        // A brain that only learned that it has finished would otherwise lose this tick.
        if self.pass == Pass::Behind || status != Status::Running && self.has_reported {
            self.pass = Pass::Second;
            tick_brain(self);
        }
    }
}

/// The characters of a lane that are still in the scene.
fn present<'a>(
    ids: impl Iterator<Item = PieceId>,
    agents: &'a mut [Option<Agent>],
    pieces: &'a mut [Piece],
) -> impl Iterator<Item = (PieceId, &'a mut Agent, &'a mut Piece)> {
    let all = ids.zip(agents).zip(pieces);
    all.filter(|(_, piece)| piece.is_present)
        .filter_map(|((who, agent), piece)| Some((who, agent.as_mut()?, piece)))
}
