//! A duel as one side sees it: the readings that trees test, and a learner's state and reward.

use learn_werewolf::{Action, Payoff, State};

use super::combatant::{Combatant, Kind};
use super::rules::{MEASURES, Side};
use super::state::{Doing, Duel, Fighter};

#[derive(Clone, Copy, Debug)]
pub(crate) struct View<'a> {
    duel: &'a Duel<'a>,
    pub(crate) side: Side,
}

/// The measures as they stood at a fighter's last choice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ledger([f64; MEASURES.len()]);

impl<'a> View<'a> {
    pub(crate) fn new(duel: &'a Duel<'a>, side: Side) -> Self {
        Self { duel, side }
    }

    pub(crate) fn enemy(self) -> Self {
        Self {
            side: self.side.other(),
            ..self
        }
    }

    pub(crate) fn now(self) -> u32 {
        self.duel.now
    }

    pub(crate) fn combatant(self) -> &'a Combatant {
        self.duel.rules.combatant(self.side)
    }

    pub(crate) fn fighter(self) -> &'a Fighter {
        self.duel.fighter(self.side)
    }

    pub(crate) fn health_percent(self) -> f64 {
        100.0 * self.fighter().health / self.combatant().health
    }

    pub(crate) fn can_pay(self, action: Action) -> bool {
        self.combatant().get(action).cost <= self.fighter().energy
    }

    /// The sort of move that he has declared.
    pub(crate) fn declared(self) -> Option<&'a Kind> {
        self.duel.declared(self.side).map(|(_, kind)| kind)
    }

    pub(crate) fn is_stunned(self) -> bool {
        self.fighter().doing == Doing::Stunned
    }

    /// AP until he is free.
    pub(crate) fn time_left(self) -> u32 {
        self.fighter().until - self.now()
    }

    #[inline]
    pub(crate) fn state(self) -> State {
        let (corner, enemy) = (&self.duel.rules.corners[self.side as usize], self.enemy());
        if self.is_exhausted() {
            return corner.exhausted;
        } else if enemy.is_exhausted() {
            return corner.enemy_exhausted;
        }
        // One who is stunned or has yet to declare is as harmless, and as open, as one who rests.
        let declared = self
            .duel
            .declared(enemy.side)
            .map_or(enemy.combatant().rest(), |(action, _)| action);
        corner.space.state([
            declared.index() as f64,
            enemy.time_left().into(),
            self.health_percent(),
            (self.fighter().health > enemy.fighter().health).into(),
        ])
    }

    fn is_exhausted(self) -> bool {
        self.fighter().energy < self.combatant().least_cost
    }

    fn energy_percent(self) -> f64 {
        100.0 * self.fighter().energy / self.combatant().energy
    }

    /// 1 − τ if he has fallen, and otherwise 0.
    fn fall(self) -> f64 {
        if self.fighter().health > 0.0 {
            0.0
        } else {
            1.0 - f64::from(self.now()) / f64::from(self.duel.rules.time_limit)
        }
    }
}

impl Ledger {
    pub(crate) const OPENING: Self = Self([100.0, 100.0, 100.0, 100.0, 0.0, 0.0]);

    /// What has changed since the last call is worth.
    #[inline]
    pub(crate) fn settle(&mut self, own: View<'_>) -> Payoff {
        let enemy = own.enemy();
        let now = [
            own.health_percent(),
            enemy.health_percent(),
            own.energy_percent(),
            enemy.energy_percent(),
            enemy.fall(),
            own.fall(),
        ];
        let before = std::mem::replace(&mut self.0, now);
        let changes: [f64; MEASURES.len()] =
            std::array::from_fn(|measure| now[measure] - before[measure]);
        own.duel.rules.goal.payoff(&changes)
    }
}
