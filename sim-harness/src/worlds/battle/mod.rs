//! The tactical game of Peña's thesis (2013, chapter 6 and appendix D), in which moods choose among strategies.
//!
//! `spec` is compiled into a `plan`, which never changes. A `world` plays it from a queue of events:
//! `movement`, `combat`, `command` and `morale` are its rules, and ask a `mind` whenever there is a choice.

mod choice;
mod combat;
mod command;
mod condition;
mod crowd;
mod deployment;
mod dice;
mod drill;
mod faction;
mod field;
mod hex;
mod ids;
mod learning;
mod lint;
mod mind;
mod morale;
mod movement;
mod plan;
mod record;
mod rules;
mod saved;
mod spec;
mod state;
mod tally;
#[cfg(test)]
mod tests;
mod time;
mod troop;
mod victory;
mod view;
mod world;

pub(crate) use choice::{Defence, Intent, Level};
pub(crate) use drill::Drill;
pub(crate) use faction::{Order, Spot};
pub(crate) use field::LONGEST_SIDE;
pub(crate) use ids::{FactionId, FighterId, FlagId, MindId};
pub(crate) use learning::{Learning, Pursuit};
pub(crate) use mind::{Learned, Mind};
pub(crate) use plan::{Imposed, Plan, Supplies};
pub(crate) use record::{Blow, Hit, Log, Record, Why};
pub(crate) use spec::{BattleSpec, LearningSpec, MindSpec, TroopSpec};
pub(crate) use state::{Fate, Task};
pub(crate) use tally::{Measure, Tally};
pub(crate) use time::Steps;
pub(crate) use victory::{Outcome, Reason};
pub(crate) use world::{Battle, Side};

pub(crate) use super::grid::ids::Id;
