//! A battle being fought: the queue of events, and the ticks that it is watched in.

use std::cmp::Reverse;

use affect_core::ActorId;
use learn_werewolf::Actions;
use pathfind::Search;
use rand::Rng;

use super::choice::Choice;
use super::crowd::Crowd;
use super::deployment;
use super::hex;
use super::ids::{ById, FactionId, FighterId, Id};
use super::mind::{Mind, Question, Thoughts};
use super::plan::{Imposed, Plan};
use super::record::{Log, Record, Why};
use super::state::{Agenda, Board, Event, Fate, Flag, State};
use super::time::Steps;
use super::troop::{Attack, Troop};
use super::view::View;
use crate::Character;
use crate::worlds::expectation::Verdict;

#[derive(Debug)]
pub(crate) struct Battle<'a> {
    pub(crate) plan: &'a Plan,
    sides: ById<FactionId, Side<'a>>,
    pub(crate) state: State,
    characters: ById<FighterId, Character>,
    scratch: Scratch<'a>,
}

/// Who decides for a faction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side<'a> {
    pub(crate) mind: &'a dyn Mind,
    pub(crate) imposed: Option<&'a Imposed>,
}

#[derive(Debug)]
struct Scratch<'a> {
    crowd: Crowd<'a>,
    search: Search,
    onlookers: Vec<FighterId>,
}

/// A battle's parts, as the rules work on them.
pub(super) struct Play<'p, 'a> {
    pub(super) plan: &'a Plan,
    pub(super) sides: &'p ById<FactionId, Side<'a>>,
    pub(super) board: &'p mut Board,
    pub(super) agenda: &'p mut Agenda,
    thoughts: &'p mut ById<FighterId, Thoughts>,
    pub(super) characters: &'p mut ById<FighterId, Character>,
    pub(super) crowd: &'p mut Crowd<'a>,
    pub(super) search: &'p mut Search,
    pub(super) onlookers: &'p mut Vec<FighterId>,
    pub(super) log: &'p mut Log,
}

impl<'a> Battle<'a> {
    /// With the minds that the scenario names.
    pub(crate) fn new(plan: &'a Plan, seed: u64) -> Self {
        Self::between(plan, |faction| Side::planned(plan, faction), seed)
    }

    pub(crate) fn between(plan: &'a Plan, side: impl Fn(FactionId) -> Side<'a>, seed: u64) -> Self {
        let (state, characters) = deployment::muster(plan, seed);
        Self::of(plan, side, state, characters)
    }

    /// Plays the events of one tick, and judges the expectations. A tick's length changes nothing that happens.
    pub(crate) fn tick(&mut self, log: &mut Log) {
        let began = self.advance(log);
        let State {
            board, verdicts, ..
        } = &mut self.state;
        let open = verdicts
            .iter_mut()
            .zip(&self.plan.expectations)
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
                        .holds(View::new(self.plan, board, who))
                        == answer
                })
            };
            *verdict = (expectation.watch).verdict(
                began.into(),
                self.plan.tick.into(),
                board.outcome.is_some(),
                anyone,
            );
        }
    }

    /// Plays to the end, unheard and unjudged.
    pub(crate) fn fight(&mut self) {
        while self.goes_on(None) {
            self.advance(&mut Log::default());
        }
    }

    /// Makes the whole battle this long, if that is longer than the scenario. A shorter one is only cut short.
    pub(crate) fn extend_to(&mut self, ticks: u64) {
        self.state.length = self.state.length.max(ticks);
    }

    /// Whether a run of so many `ticks`, or else the whole battle, has more to play.
    pub(crate) fn goes_on(&self, ticks: Option<u64>) -> bool {
        self.state.board.outcome.is_none() && ticks.is_none_or(|ticks| self.state.ticks < ticks)
    }

    /// How many events have been taken from the queue.
    pub(crate) fn events(&self) -> u64 {
        self.state.agenda.events
    }

    pub(crate) fn character(&self, who: FighterId) -> &Character {
        &self.characters[who]
    }

    pub(crate) fn troop(&self, who: FighterId) -> &'a Troop {
        &self.plan.troops[self.state.board.fighters[who].troop]
    }

    /// Such as `Blue Archer 2`.
    pub(crate) fn name(&self, who: FighterId) -> String {
        match self.state.board.fighters[who].number {
            0 => self.kind_name(who),
            number => format!("{} {number}", self.kind_name(who)),
        }
    }

    /// Such as `Blue Archer`.
    pub(crate) fn kind_name(&self, who: FighterId) -> String {
        let faction = &self.plan.factions[self.state.board.fighters[who].faction];
        format!("{} {}", faction.name, self.troop(who).name)
    }

    /// The fighter that appraisal knows by this id.
    pub(crate) fn fighter(&self, actor: ActorId) -> Option<FighterId> {
        (actor.0 < self.characters.len() as u64).then(|| FighterId::at(actor.0 as usize))
    }

    pub(super) fn of(
        plan: &'a Plan,
        side: impl Fn(FactionId) -> Side<'a>,
        state: State,
        characters: ById<FighterId, Character>,
    ) -> Self {
        Self {
            plan,
            sides: plan.factions.ids().map(side).collect(),
            scratch: Scratch {
                crowd: Crowd::new(plan, &state.board),
                search: Search::new(),
                onlookers: Vec::new(),
            },
            state,
            characters,
        }
    }

    /// Returns when the tick began.
    fn advance(&mut self, log: &mut Log) -> Steps {
        let (began, is_first) = (self.state.board.now, self.state.ticks == 0);
        self.state.ticks += 1;
        let is_last = self.state.ticks >= self.state.length;
        let mut play = self.play(log);
        if is_first {
            play.open();
        }
        play.run_until(began + play.plan.tick);
        if is_last {
            play.call_time();
        }
        began
    }

    pub(super) fn play<'p>(&'p mut self, log: &'p mut Log) -> Play<'p, 'a> {
        let (
            State {
                board,
                agenda,
                thoughts,
                ..
            },
            Scratch {
                crowd,
                search,
                onlookers,
            },
        ) = (&mut self.state, &mut self.scratch);
        Play {
            plan: self.plan,
            sides: &self.sides,
            board,
            agenda,
            thoughts,
            characters: &mut self.characters,
            crowd,
            search,
            onlookers,
            log,
        }
    }
}

impl<'a> Side<'a> {
    pub(super) fn planned(plan: &'a Plan, faction: FactionId) -> Self {
        let faction = &plan.factions[faction];
        Self {
            mind: &*plan.minds[faction.mind],
            imposed: faction.imposed.as_ref(),
        }
    }
}

impl<'a> Play<'_, 'a> {
    fn run_until(&mut self, end: Steps) {
        while self.board.outcome.is_none() {
            let Some(&Reverse((time, _, event))) =
                self.agenda.queue.peek().filter(|next| next.0.0 < end)
            else {
                self.board.now = end;
                return;
            };
            self.agenda.queue.pop();
            self.agenda.events += 1;
            self.board.now = time;
            match event {
                Event::Move(who) | Event::Act(who) | Event::Look(who) | Event::Onset(who)
                    if !self.board.fighters[who].is_present() => {}
                Event::Move(who) => self.take_step(who),
                Event::Act(who) => self.act(who),
                Event::Look(who) => self.look_about(who),
                Event::Onset(who) => self.impose_mood(who),
                Event::Command(faction, directive) => self.command(faction, directive),
                Event::Appoint(faction) => self.appoint(faction),
                Event::Reckoning => self.reckon(),
            }
        }
    }

    /// The events of one instant come in a random order.
    pub(super) fn schedule(&mut self, time: Steps, event: Event) {
        let lot = self.agenda.dice.next_u32();
        self.agenda.queue.push(Reverse((time, lot, event)));
    }

    pub(super) fn note(&mut self, record: impl FnOnce() -> Record) {
        self.log.note(self.board.now, record);
    }

    pub(super) fn view(&self, who: FighterId) -> View<'_> {
        View::new(self.plan, self.board, who)
    }

    pub(super) fn troop(&self, who: FighterId) -> &'a Troop {
        &self.plan.troops[self.board.fighters[who].troop]
    }

    /// Asks his faction's mind to choose among the options that `is_open` accepts.
    pub(super) fn decide<C: Choice>(
        &mut self,
        who: FighterId,
        threat: Option<&Attack>,
        is_open: impl Fn(View<'_>, C) -> bool,
    ) -> C {
        let view = View {
            threat,
            ..View::new(self.plan, self.board, who)
        };
        let open = C::ALL[1..].iter().filter(|&&option| is_open(view, option));
        let allowed = open.fold(Actions::NONE.with(C::ALL[0].action()), |allowed, option| {
            allowed.with(option.action())
        });
        let question = Question {
            view,
            level: C::LEVEL,
            allowed,
            character: &self.characters[who],
        };
        let mut why = self.log.is_listening().then(Box::<Why>::default);
        let thought = &mut self.thoughts[who][C::LEVEL as usize];
        let action = self.sides[view.me.faction].mind.choose(
            &question,
            thought,
            &mut self.agenda.dice,
            why.as_deref_mut(),
        );
        let chosen = C::ALL[action.map_or(0, |action| action.index())];
        self.note(|| Record::Decided {
            who,
            level: C::LEVEL,
            action: chosen.action(),
            why: why.unwrap_or_default(),
        });
        chosen
    }

    /// Finds his nearest enemy. One who is far off is kept for a while, since the search is long and the answer matters little.
    pub(super) fn find_foe(&mut self, who: FighterId) {
        const FAR: u32 = 8;
        let (fighters, now) = (&self.board.fighters, self.board.now);
        let me = &fighters[who];
        let last = self
            .view(who)
            .foe()
            .map(|foe| hex::distance(me.cell, foe.cell));
        if now < me.foe_until && last.is_some() {
            return;
        }
        // The nearest is no farther than the last, and a wider look would take in a whole army.
        let reach = last.unwrap_or(u32::MAX);
        let found = self
            .crowd
            .nearest_enemy(me.cell, me.faction, reach, |other| {
                Some(fighters[other].lot ^ me.lot)
            });
        let me = &mut self.board.fighters[who];
        me.foe = found.map(|(foe, _)| foe);
        me.foe_until = now
            + Steps(
                found
                    .map_or(0, |(_, distance)| 2 * distance.saturating_sub(FAR))
                    .into(),
            );
    }

    /// Takes a fighter off the field.
    pub(super) fn remove(&mut self, who: FighterId, fate: Fate) {
        let fighter = &mut self.board.fighters[who];
        (fighter.fate, fighter.left_at) = (fate, Some(self.board.now));
        let (faction, at) = (fighter.faction, fighter.cell);
        self.crowd.leave(who, faction, at);
        self.board.camps[faction].present -= 1;
        if let Some(flag) = fighter.flag.take() {
            self.board.flags[flag] = Flag::Lying(at);
            self.note(|| Record::FlagDropped { who, flag, at });
        }
        self.lose_commander(who);
        self.garrison(who, -1);
        self.watch_key_places();
    }
}
