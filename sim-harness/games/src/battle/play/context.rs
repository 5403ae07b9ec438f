//! A battle's parts as the rules work on them, and what all the rules share.

use std::cmp::Reverse;

use affect_runtime::{ById, EntityId, Id};
use affect_trace::{Fact, Log};
use learn_werewolf::Actions;
use pathfind::Search;
use rand::Rng;

use super::armies::Armies;
use crate::battle::choice::Choice;
use crate::battle::definition::BattleDefinition;
use crate::battle::event::BattleEvent;
use crate::battle::hex;
use crate::battle::ids::{FactionId, FighterId};
use crate::battle::mind::{Mind, Question, Why};
use crate::battle::scope::Imposed;
use crate::battle::state::{Board, EventQueue, Fate, Flag, MindStates, Scheduled};
use crate::battle::time::Steps;
use crate::battle::troop::{Attack, Troop};
use crate::battle::view::View;

/// A battle's parts, as the rules work on them.
pub(crate) struct Play<'p, 'a> {
    pub(crate) definition: &'a BattleDefinition,
    pub(crate) sides: &'p ById<FactionId, Side<'a>>,
    pub(crate) board: &'p mut Board,
    pub(crate) queue: &'p mut EventQueue,
    pub(crate) mind_states: &'p mut ById<FighterId, MindStates>,
    pub(crate) armies: &'p mut Armies<'a>,
    pub(crate) search: &'p mut Search,
    pub(crate) onlookers: &'p mut Vec<EntityId>,
    pub(crate) log: &'p mut Log,
}

/// Who decides for a faction.
#[derive(Clone, Copy, Debug)]
pub struct Side<'a> {
    pub mind: &'a dyn Mind,
    pub imposed: Option<&'a Imposed>,
}

impl<'a> Side<'a> {
    pub(crate) fn planned(definition: &'a BattleDefinition, faction: FactionId) -> Self {
        let faction = &definition.factions[faction];
        Self {
            mind: &*definition.minds[faction.mind],
            imposed: faction.imposed.as_ref(),
        }
    }
}

impl<'a> Play<'_, 'a> {
    /// The events of one instant come in a random order.
    pub(crate) fn schedule(&mut self, time: Steps, event: Scheduled) {
        let lot = self.queue.dice.next_u32();
        self.queue.due.push(Reverse((time, lot, event)));
    }

    pub(crate) fn note(&mut self, event: impl FnOnce() -> BattleEvent) {
        self.log.note_of(None, || Fact::Own(Box::new(event())));
    }

    pub(crate) fn view(&self, who: FighterId) -> View<'_> {
        self.definition.view(self.board, who)
    }

    pub(crate) fn troop(&self, who: FighterId) -> &'a Troop {
        &self.definition.troops[self.board.fighters[who].troop]
    }

    /// Asks his faction's mind to choose among the options that `is_open` accepts.
    pub(crate) fn decide<C: Choice>(
        &mut self,
        who: FighterId,
        threat: Option<&Attack>,
        is_open: impl Fn(View<'_>, C) -> bool,
    ) -> C {
        let view = View {
            threat,
            ..self.definition.view(self.board, who)
        };
        let open = C::ALL[1..].iter().filter(|&&option| is_open(view, option));
        let allowed = open.fold(Actions::NONE.with(C::ALL[0].action()), |allowed, option| {
            allowed.with(option.action())
        });
        let question = Question {
            view,
            level: C::LEVEL,
            allowed,
            character: self.armies.character(who),
        };
        let mut why = self.log.is_listening().then(Box::<Why>::default);
        let mind_state = &mut self.mind_states[who][C::LEVEL as usize];
        let action = self.sides[view.me.faction].mind.choose(
            &question,
            mind_state,
            &mut self.queue.dice,
            why.as_deref_mut(),
        );
        let chosen = C::ALL[action.map_or(0, |action| action.index())];
        self.note(|| BattleEvent::Decided {
            who,
            level: C::LEVEL,
            action: chosen.action(),
            why: why.unwrap_or_default(),
        });
        chosen
    }

    /// Finds his nearest enemy. One who is far off is kept for a while, since the search is long and the answer matters little.
    pub(crate) fn find_foe(&mut self, who: FighterId) {
        const FAR: u32 = 8;
        const SAMPLE: usize = 256;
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
        let rank = |other: FighterId| fighters[other].lot ^ me.lot;
        let nearest = |reach| {
            self.armies
                .nearest_enemy(me.cell, me.faction, reach, |other| Some(rank(other)))
        };
        // Further off, the nearest of an even sample will do. In a small battle that is everyone.
        let sampled = || {
            let step = fighters.len().div_ceil(SAMPLE);
            let sample = (who.position() % step..fighters.len())
                .step_by(step)
                .map(FighterId::at)
                .chain(me.foe);
            let enemies = sample.filter(|&other| {
                fighters[other].is_present() && fighters[other].faction != me.faction
            });
            let ranked = enemies.map(|other| {
                (
                    hex::distance(me.cell, fighters[other].cell),
                    rank(other),
                    other,
                )
            });
            ranked.min().map(|(distance, _, other)| (other, distance))
        };
        let found = nearest(reach.min(2 * FAR))
            .or_else(sampled)
            .or_else(|| nearest(reach));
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
    pub(crate) fn remove(&mut self, who: FighterId, fate: Fate) {
        let fighter = &mut self.board.fighters[who];
        (fighter.fate, fighter.left_at) = (fate, Some(self.board.now));
        let (faction, at) = (fighter.faction, fighter.cell);
        self.armies.leave(who, at);
        self.board.factions[faction].present -= 1;
        if let Some(flag) = fighter.flag.take() {
            self.board.flags[flag] = Flag::Lying(at);
            self.note(|| BattleEvent::FlagDropped { who, flag, at });
        }
        self.lose_commander(who);
        self.garrison(who, -1);
        self.watch_key_places();
    }
}
