//! All that changes in a battle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pathfind::Cell;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::choice::Intent;
use super::dice::Dice;
use super::faction::Order;
use super::ids::{AttackId, ById, DirectiveId, FactionId, FighterId, FlagId, PropId, TroopId};
use super::mind::Thoughts;
use super::tally::{Measure, Tally};
use super::time::Steps;
use super::victory::Outcome;
use crate::worlds::expectation::Verdict;

/// A battle's state but for its fighters' feelings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) board: Board,
    pub(super) agenda: Agenda,
    pub(super) thoughts: ById<FighterId, Thoughts>,
    /// How many ticks have been played.
    pub(crate) ticks: u64,
    /// How many make the whole battle. Time is called then.
    pub(super) length: u64,
    /// One for each expectation.
    pub(crate) verdicts: Vec<Verdict>,
}

/// What everyone can see.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Board {
    /// The thesis's current instant counter.
    pub(crate) now: Steps,
    pub(crate) fighters: ById<FighterId, Fighter>,
    pub(crate) camps: ById<FactionId, Camp>,
    pub(crate) props: ById<PropId, Cell>,
    pub(crate) flags: ById<FlagId, Flag>,
    /// How many of the holders stand in each key place.
    pub(super) garrisons: Vec<i32>,
    pub(super) held_since: Option<Steps>,
    pub(crate) outcome: Option<Outcome>,
}

/// What is to come.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Agenda {
    /// By time, and within an instant by lot.
    pub(super) queue: BinaryHeap<Reverse<(Steps, u32, Event)>>,
    pub(super) dice: Dice,
    /// How many events have been taken from the queue.
    pub(super) events: u64,
    /// How many happenings have been perceived, for their ids.
    pub(super) happenings: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Event {
    Move(FighterId),
    /// His declared action is due, unless it has been delayed since.
    Act(FighterId),
    /// He counts friends and foes.
    Look(FighterId),
    /// His faction's mood is imposed on him.
    Onset(FighterId),
    Command(FactionId, DirectiveId),
    Appoint(FactionId),
    Reckoning,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fighter {
    pub(crate) faction: FactionId,
    pub(crate) troop: TroopId,
    /// Among his faction's fighters of this troop, from 1; 0 for the only one.
    pub(super) number: u32,
    /// Breaks ties between fighters without favouring a faction.
    pub(super) lot: u32,
    pub(crate) fate: Fate,
    pub(crate) cell: Cell,
    pub(crate) health: u32,
    pub(crate) energy: u32,
    /// What heavy wounds take from his rolls.
    pub(super) penalty: i32,
    /// The wounds from the last blow at him, and by him.
    pub(super) last_taken: u32,
    pub(super) last_dealt: u32,
    pub(crate) task: Task,
    pub(super) due: Steps,
    pub(crate) intent: Intent,
    pub(super) detour: Detour,
    pub(crate) order: Option<Order>,
    pub(crate) is_commander: bool,
    pub(super) flag: Option<FlagId>,
    /// The nearest enemy, and when that may no longer be so.
    pub(super) foe: Option<FighterId>,
    pub(super) foe_until: Steps,
    pub(super) surroundings: Surroundings,
    /// A position among his profile's moods.
    pub(crate) mood: usize,
    /// Each that he has been in, the present one included.
    pub(super) past_moods: SmallVec<[usize; 4]>,
    /// His mood is imposed, so he appraises nothing.
    pub(crate) is_held: bool,
    pub(super) tally: Tally,
    /// When the tally began, when he last struck or was struck at, and when he died or fled.
    pub(super) counted_from: Steps,
    pub(super) last_blow: Steps,
    pub(super) left_at: Option<Steps>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fate {
    Present,
    Dead,
    Fled,
}

/// A declared action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Task {
    Rest,
    Run,
    Attack(AttackId),
}

/// A way round something that the straight line runs into.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Detour {
    /// The next cell is the last.
    pub(super) cells: Vec<Cell>,
    pub(super) goal: Cell,
}

/// What he made out when he last looked about.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Surroundings {
    pub(super) allies: u32,
    pub(super) enemies: u32,
    /// The nearest ally, and the nearest fleeing enemy.
    pub(super) friend: Option<FighterId>,
    pub(super) quarry: Option<FighterId>,
}

/// How a faction stands.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Camp {
    pub(crate) present: u32,
    pub(crate) kills: u32,
    pub(crate) flags: u32,
    pub(super) commanders: Vec<FighterId>,
    pub(super) successions: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Flag {
    Lying(Cell),
    Carried(FighterId),
    Safe,
}

impl Board {
    /// `None` once it is safe.
    pub(crate) fn flag_cell(&self, flag: FlagId) -> Option<Cell> {
        match self.flags[flag] {
            Flag::Lying(cell) => Some(cell),
            Flag::Carried(who) => Some(self.fighters[who].cell),
            Flag::Safe => None,
        }
    }
}

impl Fighter {
    pub(crate) fn is_present(&self) -> bool {
        self.fate == Fate::Present
    }

    pub(super) fn is_fleeing(&self) -> bool {
        self.is_present() && self.intent == Intent::Escape
    }

    /// His order, while his steps follow it.
    pub(super) fn heeded(&self) -> Option<Order> {
        self.order.filter(|_| self.intent == Intent::Obey)
    }

    /// Since the start, or since his mood was imposed.
    pub(crate) fn tally(&self, now: Steps) -> Tally {
        let mut tally = self.tally;
        tally.add(
            Measure::Seconds,
            (self.left_at.unwrap_or(now) - self.counted_from).seconds(),
        );
        tally
    }

    pub(super) fn spend(&mut self, energy: u32) {
        let spent = energy.min(self.energy);
        self.energy -= spent;
        self.tally.add(Measure::EnergySpent, spent);
    }

    /// Puts off the end of his declared action.
    pub(super) fn delay(&mut self, delay: Steps) {
        self.due += delay;
        self.tally.add(Measure::SecondsDelayed, delay.seconds());
    }
}
