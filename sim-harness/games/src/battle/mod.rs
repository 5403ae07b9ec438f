//! The tactical game of Peña's thesis (2013, chapter 6 and appendix D), in which moods choose among strategies.
//!
//! `spec` is compiled into a `definition`, which never changes. `play` holds the rules, which change the `state`
//! and ask a `mind` whenever there is a choice.

mod choice;
mod condition;
mod custom;
mod definition;
mod dice;
mod environment;
mod event;
mod event_kind;
mod faction;
mod field;
mod hex;
mod ids;
mod learning;
mod lint;
pub mod load;
mod mind;
mod observed;
mod order;
mod play;
mod rules;
mod saved;
mod scope;
mod spec;
mod state;
mod tally;
#[cfg(test)]
mod tests;
mod time;
mod tournament;
mod training;
mod troop;
mod victory;
mod view;

pub use choice::{CombatAction, Defence, Intent, Level};
pub use custom::{CustomMind, Fighter, Score};
pub use definition::{BattleDefinition, LoadedFiles};
pub use event::{BattleEvent, Blow, Hit};
pub use field::Field;
pub use ids::{FactionId, FighterId, FlagId};
pub use learning::{Learning, SELF, TrainingGoal};
pub use mind::{Learned, Mind, Why};
pub use order::{Order, Spot};
pub use play::battle::Battle;
pub use play::context::Side;
pub use saved::SavedBattle;
pub use spec::{BattleSpec, LearningSpec, MindSpec, TroopSpec};
pub use state::{BattleResult, Fate, Reason, Task};
pub use tally::{Measure, Tally};
pub use time::Steps;
pub use tournament::{Meeting, Results, Tournament, TournamentSpec};
pub use training::{BattleTraining, GoalTraining, TrainingPlan};
