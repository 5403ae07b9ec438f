//! A scene being played: its state, and the order of things in a tick.

use std::time::Duration;

use affect_core::{GameTime, Name};
use pathfind::Sightings;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::ids::{ById, Id, PieceId, TeamId, ZoneId};
use super::judge::{Judge, Verdict};
use super::lanes::{self, Desks, Lanes};
use super::log::Log;
use super::mail::Mail;
use super::record::{Aim, Record, Voice};
use super::resolve::{Agent, Fate, Resolver};
use super::scene::Scene;
use super::searches::Ticket;
use super::stage::{Piece, Stage};
use super::work::Work;
use super::workload::Workload;
use crate::Character;

#[derive(Debug)]
pub(crate) struct World<'s> {
    pub(crate) stage: Stage<'s>,
    pub(super) agents: ById<PieceId, Option<Agent>>,
    /// The character that takes orders instead of thinking.
    pub(super) player: Option<PieceId>,
    pub(super) teams: ById<TeamId, Vec<PieceId>>,
    pub(super) fate: Fate,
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

/// Nothing in it that bears on the run outlives a tick.
#[derive(Debug)]
pub(super) struct Scratch {
    pub(super) lanes: Lanes,
    pub(super) desks: Desks,
    pub(super) queue: Vec<Ticket>,
    mail: Mail,
}

impl<'s> World<'s> {
    pub(crate) fn new(scene: &'s Scene, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut pieces, mut agents) = (Vec::new(), Vec::new());
        let mut teams: Vec<(Option<&Name>, Vec<PieceId>)> = Vec::new();
        for (kind_id, kind) in scene.kinds.iter() {
            let mut shared = (kind.team.as_ref())
                .and_then(|team| teams.iter().position(|&(name, _)| name == Some(team)));
            for (number, id) in kind.pieces().enumerate() {
                let cell = kind
                    .start
                    .pick_in(number / kind.in_a_block, &mut rng, |cell| {
                        scene.grid.is_open(cell)
                    })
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
                    let position = shared.unwrap_or_else(|| {
                        teams.push((kind.team.as_ref(), Vec::new()));
                        teams.len() - 1
                    });
                    shared = kind.team.as_ref().map(|_| position);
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
        let scratch = Scratch {
            lanes: Lanes::new(pieces.len()),
            desks: Desks::default(),
            queue: Vec::new(),
            mail: Mail::default(),
        };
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
            scratch,
        }
    }

    pub(crate) fn tick(&mut self, log: &mut Log) {
        self.stage.now = self.time_of(self.ticks);
        self.scratch.desks.set_out();
        self.pass_time(log);
        self.follow_script(log);
        self.keep_watch();
        self.decide(log);
        self.move_all(log);
        self.finish_deeds(log);
        self.ticks += 1;
        self.judge(log);
    }

    /// When the tick after so many begins.
    pub(super) fn time_of(&self, ticks: u64) -> Duration {
        let nanos = self.stage.scene.tick.as_nanos() * u128::from(ticks);
        GameTime::from_nanos(u64::try_from(nanos).unwrap_or(u64::MAX)).into()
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

    /// The work done since this world was made. Whoever still waits for a route counts as unanswered.
    pub(crate) fn workload(&self) -> Workload {
        let mut all = Workload::default();
        self.scratch
            .lanes
            .0
            .iter()
            .for_each(|lane| all.add(&lane.workload));
        let waiting = self
            .agents
            .iter()
            .filter_map(|(_, agent)| agent.as_ref()?.work.legs.waiting);
        waiting.for_each(|since| all.note_unanswered(self.ticks.saturating_sub(since)));
        all
    }

    /// Whether there are enough pieces for threads to share.
    pub(crate) fn can_use_threads(&self) -> bool {
        self.scratch.lanes.0.len() > 1
    }

    /// How many share the work of a tick that this thread plays.
    pub(crate) fn threads(&self) -> usize {
        lanes::threads()
    }

    pub(super) fn resolver<'a>(&'a mut self, log: &'a mut Log) -> Resolver<'a, 's> {
        Resolver {
            stage: &mut self.stage,
            agents: &mut self.agents,
            fate: &mut self.fate,
            lanes: &mut self.scratch.lanes,
            mail: &mut self.scratch.mail,
            log,
        }
    }

    fn finish_deeds(&mut self, log: &mut Log) {
        let mut resolver = self.resolver(log);
        for lane in 0..resolver.lanes.0.len() {
            let mut deeds = std::mem::take(&mut resolver.lanes.0[lane].deeds);
            deeds.drain(..).for_each(|deed| resolver.finish(deed));
            resolver.lanes.0[lane].deeds = deeds;
        }
        resolver.deliver_all();
    }

    pub(super) fn judge(&mut self, log: &mut Log) {
        let (scene, judge) = (
            self.stage.scene,
            Judge {
                stage: &self.stage,
                agents: &self.agents,
            },
        );
        for (position, ending) in scene.endings.iter().enumerate() {
            if let Some(who) = judge.first(&ending.question, true) {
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
