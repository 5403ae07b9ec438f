//! The duel of Peña's thesis (2013, chapter 5 and appendix C): two fighters trade timed blows.

mod combatant;
mod fight;
mod leaves;
mod mind;
mod rules;
mod smart;
mod sparring;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use combatant::{Combatant, CombatantSpec};
pub(crate) use fight::{Duel, Event, Side, Verdict};
pub(crate) use leaves::FightingTree;
pub(crate) use mind::{Match, Mind, Score};
pub(crate) use rules::{Rules, RulesSpec};
pub(crate) use sparring::Sparring;

/// A number from 0 up to, but not, 1. Drawn here so that no change in `rand` can alter a replay.
fn uniform(rng: &mut impl rand::Rng) -> f64 {
    (rng.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
}
