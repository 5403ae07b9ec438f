//! A scene being played: its state, and the order of things in a tick.

use affect_core::{GameTime, Name};
use behavior_tree::Status;
use pathfind::{Cell, Sightings};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::Serialize;

use super::ids::{ById, Id, PieceId, TeamId, ZoneId};
use super::judge::{Judge, Verdict};
use super::legs::Wayfinder;
use super::log::{Aside, Log, Witness};
use super::outcome::Outcome;
use super::performer::{Deed, Pass, Performer, Work};
use super::record::{Aim, Record, Voice};
use super::resolve::{Agent, Cast, Fate, Resolver};
use super::scene::Scene;
use super::spec::Verb;
use super::stage::{Piece, Stage};
use super::viewpoint::Viewpoint;
use crate::Character;

#[derive(Debug)]
pub(crate) struct World<'s> {
    pub(crate) stage: Stage<'s>,
    pub(super) agents: ById<PieceId, Option<Agent>>,
    /// The character that takes orders instead of thinking.
    pub(super) player: Option<PieceId>,
    teams: ById<TeamId, Vec<PieceId>>,
    fate: Fate,
    /// How many ticks have been played.
    pub(crate) ticks: u64,
    /// How many ticks make the whole run. Expectations fall due then at the latest.
    pub(crate) length: u64,
    /// One for each expectation.
    pub(crate) verdicts: Vec<Verdict>,
    /// Which of the scenario's endings stopped it.
    pub(crate) ending: Option<usize>,
    pub(super) scratch: Scratch,
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    thought: crate::Scratch,
    wayfinder: Wayfinder,
    deeds: Vec<Deed>,
    onlookers: Vec<PieceId>,
    pub(super) casts: Vec<Cast>,
    sighted: Vec<(PieceId, Cell)>,
}

impl<'s> World<'s> {
    pub(crate) fn new(scene: &'s Scene, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut pieces, mut agents) = (Vec::new(), Vec::new());
        let mut teams: Vec<(Option<&Name>, Vec<PieceId>)> = Vec::new();
        for (kind_id, kind) in scene.kinds.iter() {
            for id in kind.pieces() {
                let cell = kind
                    .start
                    .pick(&mut rng, |cell| scene.grid.is_open(cell))
                    .unwrap_or_default();
                let agent = kind.archetype.as_ref().map(|archetype| {
                    let mut work = Work::default();
                    work.legs.cell = cell;
                    Agent {
                        character: Character::new(archetype, kind.actor(id)),
                        work,
                        rng: Xoshiro256PlusPlus::from_rng(&mut rng),
                    }
                });
                let team = (kind.watches.is_some() || kind.team.is_some()).then(|| {
                    let shared = kind
                        .team
                        .as_ref()
                        .and_then(|team| teams.iter().position(|&(name, _)| name == Some(team)));
                    let position = shared.unwrap_or_else(|| {
                        teams.push((kind.team.as_ref(), Vec::new()));
                        teams.len() - 1
                    });
                    teams[position].1.push(id);
                    TeamId::at(position)
                });
                pieces.push(Piece {
                    kind: kind_id,
                    actor: kind.actor(id),
                    cell,
                    is_present: true,
                    mood: agent.as_ref().map_or(0, |agent| {
                        agent.character.felt(GameTime::START.into()).mood().index()
                    }),
                    stats: kind.stats.clone(),
                    doing: Default::default(),
                    did: scene.actions.ids().map(|_| 0).collect(),
                    attacker: None,
                    team,
                });
                agents.push(agent);
            }
        }
        Self {
            stage: Stage::new(
                scene,
                pieces.into_iter().collect(),
                teams.iter().map(|_| Sightings::new()).collect(),
            ),
            agents: agents.into_iter().collect(),
            teams: teams.into_iter().map(|(_, members)| members).collect(),
            fate: Fate {
                rng,
                events: 0,
                emptied: Vec::new(),
                gates: Vec::new(),
            },
            player: None,
            ticks: 0,
            length: scene.ticks,
            verdicts: vec![Verdict::Open; scene.expectations.len()],
            ending: None,
            scratch: Scratch::default(),
        }
    }

    pub(crate) fn tick(&mut self, log: &mut Log) {
        let nanos = self.stage.scene.tick.as_nanos() * u128::from(self.ticks);
        self.stage.now = GameTime::from_nanos(u64::try_from(nanos).unwrap_or(u64::MAX)).into();
        self.pass_time(log);
        self.follow_script(log);
        self.keep_watch();
        self.decide(log);
        self.move_all(log);
        self.finish_deeds(log);
        self.ticks += 1;
        self.judge(log);
    }

    /// Makes the whole run this long, if that is longer than the scenario. A shorter one is only cut short.
    pub(crate) fn extend_to(&mut self, ticks: u64) {
        self.length = self.length.max(ticks);
    }

    /// Whether a run of so many `ticks`, or else of the scenario's own, has more to play.
    pub(crate) fn goes_on(&self, ticks: Option<u64>) -> bool {
        self.ticks < ticks.unwrap_or(self.stage.scene.ticks) && self.ending.is_none()
    }

    /// What the ending that stopped it is called; by default its number, from 1.
    pub(crate) fn ending_name(&self) -> Option<String> {
        self.stage.scene.ending_names().nth(self.ending?)
    }

    /// The zones that have been blocked or opened. The map changes only when this does.
    pub(crate) fn gates(&self) -> &[(ZoneId, bool)] {
        &self.fate.gates
    }

    /// A thing has none.
    pub(crate) fn character(&self, piece: PieceId) -> Option<&Character> {
        self.agents[piece].as_ref().map(|agent| &agent.character)
    }

    /// All that can change in a run. Two worlds of one scene with equal states go on alike.
    pub(crate) fn state(&self) -> impl Serialize {
        let agents = self.agents.iter().filter_map(|(_, agent)| agent.as_ref());
        let agents: Vec<_> = agents
            .map(|agent| (agent.character.save(), &agent.work, &agent.rng))
            .collect();
        (
            self.ticks,
            &self.stage.pieces,
            &self.stage.sightings,
            agents,
            &self.fate,
            &self.verdicts,
            self.ending,
        )
    }

    fn resolver<'a>(&'a mut self, log: &'a mut Log) -> Resolver<'a, 's> {
        Resolver {
            stage: &mut self.stage,
            agents: &mut self.agents,
            fate: &mut self.fate,
            onlookers: &mut self.scratch.onlookers,
            log,
        }
    }

    fn pass_time(&mut self, log: &mut Log) {
        let scene = self.stage.scene;
        let elapsed = if self.ticks == 0 {
            0.0
        } else {
            scene.tick.as_secs_f64()
        };
        let mut resolver = self.resolver(log);
        for who in resolver.stage.pieces.ids() {
            let Some(agent) = resolver.agents[who]
                .as_mut()
                .filter(|_| resolver.stage.pieces[who].is_present)
            else {
                continue;
            };
            agent.character.move_on(
                &resolver.stage.grid,
                resolver.stage.pieces[who].cell,
                resolver.stage.now,
                &mut Witness {
                    who,
                    log: resolver.log,
                },
            );
            for (id, stat) in scene
                .stats
                .iter()
                .filter(|(_, stat)| stat.per_second != 0.0 || stat.feels.is_some())
            {
                resolver.set_stat(
                    who,
                    id,
                    resolver.stage.pieces[who].stats[id] + stat.per_second * elapsed,
                    None,
                );
            }
            resolver.strain(who);
            resolver.show_mood(who);
        }
        resolver.resolve_emptied(0);
    }

    pub(super) fn resolve_casts(&mut self, outcome: &Outcome, log: &mut Log) {
        for position in 0..self.scratch.casts.len() {
            let cast = self.scratch.casts[position];
            if self.is_all_there(cast) {
                self.resolver(log)
                    .resolve(outcome, cast, None, Voice::Narrator);
            }
        }
        self.scratch.casts.clear();
    }

    fn is_all_there(&self, cast: Cast) -> bool {
        cast.source
            .into_iter()
            .chain(cast.target.and_then(Aim::piece))
            .all(|piece| self.stage.pieces[piece].is_present)
    }

    /// Each team notes where it sees those that it watches, under its first member's settings.
    fn keep_watch(&mut self) {
        for (team, members) in self.teams.iter() {
            let (stage, sighted) = (&self.stage, &mut self.scratch.sighted);
            for &me in members.iter().filter(|&&me| stage.pieces[me].is_present) {
                let (Some(watched), Some(agent)) = (stage.kind(me).watches, &self.agents[me])
                else {
                    continue;
                };
                let outlook = agent.character.outlook(stage.now);
                let seen = Viewpoint {
                    stage,
                    me: Some(me),
                    outlook: Some(&outlook),
                    aim: None,
                }
                .seen(me, watched, None);
                sighted.extend(seen.map(|other| (other, stage.pieces[other].cell)));
            }
            sighted.sort_unstable();
            sighted.dedup();
            let routings = members
                .iter()
                .filter_map(|&member| Some(stage.kind(member).archetype.as_ref()?.routing()));
            let cells = sighted.drain(..).map(|(_, cell)| cell);
            if let Some(routing) = routings
                .into_iter()
                .find(|routing| routing.heeds_sightings())
            {
                self.stage.sightings[team].record(routing, &self.stage.grid, cells, self.stage.now);
            }
        }
    }

    fn decide(&mut self, log: &mut Log) {
        let (
            stage,
            Scratch {
                thought,
                wayfinder,
                deeds,
                ..
            },
        ) = (&self.stage, &mut self.scratch);
        for (me, agent) in self
            .agents
            .iter_mut()
            .filter(|&(me, _)| stage.pieces[me].is_present)
        {
            let Some(Agent {
                character,
                work,
                rng,
            }) = agent
            else {
                continue;
            };
            let mut aside = Aside::new(me, log);
            let mut performer = Performer {
                stage,
                me,
                work,
                wayfinder,
                deeds,
                log,
                has_reported: false,
                pass: Pass::First,
            };
            if self.player == Some(me) {
                performer.obey(&character.outlook(stage.now), rng);
                aside.add_to(log);
                continue;
            }
            let status = character.think_observed(
                stage.now,
                &mut performer,
                rng,
                thought,
                &mut aside.witness(),
            );
            // A brain that only learned that it has finished would otherwise lose this tick.
            if performer.pass == Pass::Behind || status != Status::Running && performer.has_reported
            {
                performer.pass = Pass::Second;
                character.think_observed(
                    stage.now,
                    &mut performer,
                    rng,
                    thought,
                    &mut aside.witness(),
                );
            }
            aside.add_to(log);
        }
    }

    fn move_all(&mut self, log: &mut Log) {
        for (who, agent) in self.agents.iter_mut() {
            let Some(Agent {
                work: Work { tasks, legs, .. },
                ..
            }) = agent
            else {
                continue;
            };
            let piece = &mut self.stage.pieces[who];
            if std::mem::replace(&mut piece.cell, legs.cell) != legs.cell {
                log.note(|| Record::Moved {
                    who,
                    to: legs.cell,
                    is_crouching: legs.is_crouching,
                });
            }
            legs.end_tick();
            piece.doing.clear();
            piece
                .doing
                .extend(tasks.iter().map(|task| task.order.action));
        }
        self.stage.reindex();
    }

    fn finish_deeds(&mut self, log: &mut Log) {
        let mut deeds = std::mem::take(&mut self.scratch.deeds);
        for Deed {
            who,
            leaf,
            action: id,
            aim,
            status,
            text,
        } in deeds.drain(..)
        {
            let (action, cast) = (
                &self.stage.scene.actions[id],
                Cast {
                    source: Some(who),
                    target: aim,
                },
            );
            if status == Status::Running {
                self.scratch.casts.push(cast);
                self.resolve_casts(&action.onset, log);
                continue;
            }
            if !self.is_all_there(cast) {
                // Someone else got there first.
                let tasks = self.agents[who]
                    .iter_mut()
                    .flat_map(|agent| &mut agent.work.tasks);
                tasks
                    .filter(|task| task.leaf == leaf)
                    .for_each(|task| task.result = Some(Status::Failure));
                log.note(|| Record::Ended {
                    who,
                    action: id,
                    status: Status::Failure,
                });
                continue;
            }
            log.note(|| Record::Ended {
                who,
                action: id,
                status,
            });
            if status == Status::Success {
                let count = &mut self.stage.pieces[who].did[id];
                *count = count.saturating_add(1);
                let voice = if action.verb == Verb::Say {
                    Voice::Speaker
                } else {
                    Voice::Narrator
                };
                self.resolver(log)
                    .resolve(&action.success, cast, text.as_ref(), voice);
            } else {
                self.resolver(log)
                    .resolve(&action.miss, cast, None, Voice::Narrator);
            }
        }
        self.scratch.deeds = deeds;
    }

    fn judge(&mut self, log: &mut Log) {
        let (scene, judge) = (
            self.stage.scene,
            Judge {
                stage: &self.stage,
                agents: &self.agents,
            },
        );
        for (position, ending) in scene.endings.iter().enumerate() {
            if let Some((who, _)) = judge.answers(&ending.question).find(|&(_, holds)| holds) {
                if let Some(text) = &ending.text {
                    log.note(|| Record::Told {
                        source: who,
                        target: who.map(Aim::Piece),
                        text: text.clone(),
                        voice: Voice::Narrator,
                    });
                }
                self.ending = Some(position);
                break;
            }
        }
        for (verdict, expectation) in self
            .verdicts
            .iter_mut()
            .zip(&scene.expectations)
            .filter(|(verdict, _)| **verdict == Verdict::Open)
        {
            let is_last_tick = self.ending.is_some() || self.ticks == self.length;
            *verdict = judge.verdict(expectation, is_last_tick);
        }
    }
}
