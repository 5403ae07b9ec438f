//! All that changes in a battle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use affect_runtime::ById;
use affect_scenario::Verdict;
use pathfind::Cell;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::choice::Intent;
use super::dice::Dice;
use super::ids::{AttackId, DirectiveId, FactionId, FighterId, FlagId, PropId, TroopId};
use super::order::Order;
use super::tally::{Measure, Tally};
use super::time::Steps;
use crate::choosing::Progress;

/// A battle's state but for its fighters' feelings.
#[derive(Clone, Debug)]
pub struct State {
    pub board: Board,
    pub(crate) queue: EventQueue,
    pub(crate) mind_states: ById<FighterId, MindStates>,
    /// How many ticks have been played.
    pub ticks: u64,
    /// How many make the whole battle. Time is called then.
    pub(crate) length: u64,
    /// One for each expectation.
    pub verdicts: Vec<Verdict>,
}

/// What everyone can see.
#[derive(Clone, Debug)]
pub struct Board {
    /// The thesis's current instant counter.
    pub now: Steps,
    pub fighters: ById<FighterId, Fighter>,
    pub factions: ById<FactionId, FactionState>,
    pub props: ById<PropId, Cell>,
    pub flags: ById<FlagId, Flag>,
    /// How many of the holders stand in each key place.
    pub(crate) garrisons: Vec<i32>,
    pub(crate) held_since: Option<Steps>,
    pub result: Option<BattleResult>,
}

/// What is to come.
#[derive(Clone, Debug)]
pub(crate) struct EventQueue {
    /// By time, and within an instant by lot.
    pub(crate) due: BinaryHeap<Reverse<(Steps, u32, Scheduled)>>,
    pub(crate) dice: Dice,
    /// How many events have been taken from the queue.
    pub(crate) events: u64,
    /// How many events have been appraised, for their ids.
    pub(crate) appraised: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Scheduled {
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

#[derive(Clone, Debug)]
pub struct Fighter {
    pub faction: FactionId,
    pub troop: TroopId,
    /// Among his faction's fighters of this troop, from 1; 0 for the only one.
    pub(crate) number: u32,
    /// Breaks ties between fighters without favouring a faction.
    pub(crate) lot: u32,
    pub fate: Fate,
    pub cell: Cell,
    pub health: u32,
    pub energy: u32,
    /// What heavy wounds take from his rolls.
    pub(crate) penalty: i32,
    /// The wounds from the last blow at him, and by him.
    pub(crate) last_taken: u32,
    pub(crate) last_dealt: u32,
    pub task: Task,
    pub(crate) due: Steps,
    pub intent: Intent,
    pub(crate) detour: Detour,
    pub order: Option<Order>,
    pub(crate) is_commander: bool,
    pub(crate) flag: Option<FlagId>,
    /// The nearest enemy, and when that may no longer be so.
    pub(crate) foe: Option<FighterId>,
    pub(crate) foe_until: Steps,
    pub(crate) surroundings: Surroundings,
    /// A position among his profile's moods.
    pub mood: usize,
    /// Each that he has been in, the present one included.
    pub(crate) past_moods: SmallVec<[usize; 4]>,
    /// His mood is imposed, so he appraises nothing.
    pub(crate) is_held: bool,
    pub(crate) tally: Tally,
    /// When the tally began, when he last struck or was struck at, and when he died or fled.
    pub(crate) counted_from: Steps,
    pub(crate) last_blow: Steps,
    pub(crate) left_at: Option<Steps>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Present,
    Dead,
    Fled,
}

/// A declared action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    Rest,
    Run,
    Attack(AttackId),
}

/// A way round something that the straight line runs into.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detour {
    /// The next cell is the last.
    pub(crate) cells: Vec<Cell>,
    pub(crate) goal: Cell,
}

/// What he made out when he last looked about.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Surroundings {
    pub(crate) allies: u32,
    pub(crate) enemies: u32,
    /// The nearest ally, and the nearest fleeing enemy.
    pub(crate) friend: Option<FighterId>,
    pub(crate) quarry: Option<FighterId>,
}

/// How a faction stands.
#[derive(Clone, Debug, Default)]
pub struct FactionState {
    pub present: u32,
    pub kills: u32,
    pub flags: u32,
    pub(crate) commanders: Vec<FighterId>,
    pub(crate) successions: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flag {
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
    pub fn is_present(&self) -> bool {
        self.fate == Fate::Present
    }

    pub(crate) fn is_fleeing(&self) -> bool {
        self.is_present() && self.intent == Intent::Escape
    }

    /// His order, while his steps follow it.
    pub(crate) fn heeded(&self) -> Option<Order> {
        self.order.filter(|_| self.intent == Intent::Obey)
    }

    /// Since the start, or since his mood was imposed.
    #[doc(hidden)]
    pub fn tally(&self, now: Steps) -> Tally {
        let mut tally = self.tally;
        tally.add(
            Measure::Seconds,
            (self.left_at.unwrap_or(now) - self.counted_from).seconds(),
        );
        tally
    }

    pub(crate) fn spend(&mut self, energy: u32) {
        let spent = energy.min(self.energy);
        self.energy -= spent;
        self.tally.add(Measure::EnergySpent, spent);
    }

    /// Puts off the end of his declared action.
    pub(crate) fn delay(&mut self, delay: Steps) {
        self.due += delay;
        self.tally.add(Measure::SecondsDelayed, delay.seconds());
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BattleResult {
    /// `None` in a draw.
    pub winner: Option<FactionId>,
    pub reason: Reason,
    pub at: Steps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Rout,
    Kills,
    Flags,
    Holding,
    Time,
}

/// What a mind remembers for one fighter at one level.
#[derive(Clone, Debug, Default)]
pub struct MindState {
    /// The set of trees that `progress` belongs to.
    pub(crate) set: Option<usize>,
    pub(crate) progress: Progress,
}

pub(crate) type MindStates = [MindState; 3];
