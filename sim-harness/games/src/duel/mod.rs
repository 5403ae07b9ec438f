//! The duel of Peña's thesis (2013, chapter 5 and appendix C): two fighters trade timed blows.

mod combatant;
pub mod experiment;
mod fight;
mod leaves;
mod mind;
mod rules;
mod smart;
mod sparring;
mod state;
#[cfg(test)]
mod tests;
mod view;

pub use combatant::{Combatant, CombatantSpec};
pub use fight::{Event, Verdict};
pub use leaves::FightingTree;
pub use mind::{Match, Mind, Score};
pub use rules::{Rules, RulesSpec, Side};
pub use sparring::Sparring;
pub use state::Duel;
