//! How a duel stands.

use learn_werewolf::Action;

use super::combatant::Kind;
use super::rules::{Rules, Side};

#[derive(Debug)]
pub struct Duel<'a> {
    pub(crate) rules: &'a Rules,
    /// In AP.
    pub now: u32,
    pub(crate) fighters: [Fighter; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Fighter {
    pub health: f64,
    pub energy: f64,
    pub(crate) doing: Doing,
    /// When he is free again.
    pub(crate) until: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doing {
    Nothing,
    Move(Action),
    Stunned,
}

impl<'a> Duel<'a> {
    pub(crate) fn new(rules: &'a Rules) -> Self {
        let fresh = |side| {
            let combatant = rules.combatant(side);
            Fighter {
                health: combatant.health,
                energy: combatant.energy,
                doing: Doing::Nothing,
                until: 0,
            }
        };
        Self {
            rules,
            now: 0,
            fighters: Side::BOTH.map(fresh),
        }
    }

    pub fn fighter(&self, side: Side) -> &Fighter {
        &self.fighters[side as usize]
    }

    #[inline]
    pub(crate) fn declared(&self, side: Side) -> Option<(Action, &'a Kind)> {
        match self.fighter(side).doing {
            Doing::Move(action) => Some((action, &self.rules.combatant(side).get(action).kind)),
            Doing::Nothing | Doing::Stunned => None,
        }
    }
}
