//! A battle being fought: the queue of events, and the ticks that it is watched in.

use std::cmp::Reverse;

use affect_character::Character;
use affect_core::ActorId;
use affect_runtime::{ById, EntityId, Id};
use affect_scenario::Verdict;
use affect_trace::Log;
use pathfind::Search;

use super::armies::Armies;
use super::context::{Play, Side};
use super::deployment;
use crate::battle::definition::BattleDefinition;
use crate::battle::ids::{FactionId, FighterId};
use crate::battle::state::{Scheduled, State};
use crate::battle::time::Steps;
use crate::battle::troop::Troop;

#[derive(Debug)]
pub struct Battle<'a> {
    pub definition: &'a BattleDefinition,
    sides: ById<FactionId, Side<'a>>,
    pub state: State,
    armies: Armies<'a>,
    scratch: Scratch,
}

#[derive(Debug)]
struct Scratch {
    search: Search,
    onlookers: Vec<EntityId>,
}

impl<'a> Battle<'a> {
    /// With the minds that the scenario names.
    pub fn new(definition: &'a BattleDefinition, seed: u64) -> Self {
        Self::between(
            definition,
            |faction| Side::planned(definition, faction),
            seed,
        )
    }

    pub(crate) fn between(
        definition: &'a BattleDefinition,
        side: impl Fn(FactionId) -> Side<'a>,
        seed: u64,
    ) -> Self {
        let (state, characters) = deployment::deploy(definition, seed);
        Self::of(definition, side, state, characters)
    }

    /// Plays the events of one tick, and judges the expectations. A tick's length changes nothing that happens.
    pub fn tick(&mut self, log: &mut Log) {
        let began = self.advance(log);
        let State {
            board, verdicts, ..
        } = &mut self.state;
        let open = verdicts
            .iter_mut()
            .zip(&self.definition.expectations)
            .filter(|(verdict, _)| **verdict == Verdict::Open);
        for (verdict, expectation) in open {
            let asked = || {
                board
                    .fighters
                    .iter()
                    .filter(|(_, fighter)| expectation.concerns(fighter))
            };
            let anyone = |answer| {
                asked().any(|(who, _)| {
                    expectation
                        .condition
                        .holds(self.definition.view(board, who))
                        == answer
                })
            };
            *verdict = (expectation.watch).verdict(
                began.into(),
                self.definition.tick.into(),
                board.result.is_some(),
                anyone,
            );
        }
    }

    /// Plays to the end, unheard and unjudged.
    pub fn fight(&mut self) {
        while self.goes_on(None) {
            self.advance(&mut Log::default());
        }
    }

    /// Makes the whole battle this long, if that is longer than the scenario. A shorter one is only cut short.
    pub fn extend_to(&mut self, ticks: u64) {
        self.state.length = self.state.length.max(ticks);
    }

    /// Whether a run of so many `ticks`, or else the whole battle, has more to play.
    pub fn goes_on(&self, ticks: Option<u64>) -> bool {
        self.state.board.result.is_none() && ticks.is_none_or(|ticks| self.state.ticks < ticks)
    }

    /// How many events have been taken from the queue.
    pub fn events(&self) -> u64 {
        self.state.queue.events
    }

    pub fn character(&self, who: FighterId) -> &Character {
        self.armies.character(who)
    }

    pub fn troop(&self, who: FighterId) -> &'a Troop {
        &self.definition.troops[self.state.board.fighters[who].troop]
    }

    /// Such as `Blue Archer 2`.
    pub fn name(&self, who: FighterId) -> String {
        match self.state.board.fighters[who].number {
            0 => self.kind_name(who),
            number => format!("{} {number}", self.kind_name(who)),
        }
    }

    /// Such as `Blue Archer`.
    pub fn kind_name(&self, who: FighterId) -> String {
        let faction = &self.definition.factions[self.state.board.fighters[who].faction];
        format!("{} {}", faction.name, self.troop(who).name)
    }

    /// The fighter that appraisal knows by this id.
    pub fn fighter(&self, actor: ActorId) -> Option<FighterId> {
        (actor.0 < self.state.board.fighters.len() as u64).then(|| FighterId::at(actor.0 as usize))
    }

    pub(crate) fn of(
        definition: &'a BattleDefinition,
        side: impl Fn(FactionId) -> Side<'a>,
        state: State,
        characters: ById<FighterId, Character>,
    ) -> Self {
        Self {
            definition,
            sides: definition.factions.ids().map(side).collect(),
            armies: Armies::new(definition, &state.board, characters),
            scratch: Scratch {
                search: Search::new(),
                onlookers: Vec::new(),
            },
            state,
        }
    }

    /// Returns when the tick began.
    fn advance(&mut self, log: &mut Log) -> Steps {
        let (began, is_first) = (self.state.board.now, self.state.ticks == 0);
        self.state.ticks += 1;
        let is_last = self.state.ticks >= self.state.length;
        let mut play = self.play(log);
        play.set_time(began);
        if is_first {
            play.open();
        }
        play.run_until(began + play.definition.tick);
        if is_last {
            play.call_time();
        }
        began
    }

    pub(crate) fn play<'p>(&'p mut self, log: &'p mut Log) -> Play<'p, 'a> {
        let (
            State {
                board,
                queue,
                mind_states,
                ..
            },
            Scratch { search, onlookers },
        ) = (&mut self.state, &mut self.scratch);
        Play {
            definition: self.definition,
            sides: &self.sides,
            board,
            queue,
            mind_states,
            armies: &mut self.armies,
            search,
            onlookers,
            log,
        }
    }
}

impl Play<'_, '_> {
    fn set_time(&mut self, now: Steps) {
        (self.board.now, self.log.now) = (now, now.into());
        self.armies.population.roster.clock.now = now.into();
    }

    fn run_until(&mut self, end: Steps) {
        while self.board.result.is_none() {
            let Some(&Reverse((time, _, event))) =
                self.queue.due.peek().filter(|next| next.0.0 < end)
            else {
                self.set_time(end);
                return;
            };
            self.queue.due.pop();
            self.queue.events += 1;
            self.set_time(time);
            match event {
                Scheduled::Move(who)
                | Scheduled::Act(who)
                | Scheduled::Look(who)
                | Scheduled::Onset(who)
                    if !self.board.fighters[who].is_present() => {}
                Scheduled::Move(who) => self.take_step(who),
                Scheduled::Act(who) => self.act(who),
                Scheduled::Look(who) => self.look_about(who),
                Scheduled::Onset(who) => self.impose_mood(who),
                Scheduled::Command(faction, directive) => self.command(faction, directive),
                Scheduled::Appoint(faction) => self.appoint(faction),
                Scheduled::Reckoning => self.reckon(),
            }
        }
    }
}
