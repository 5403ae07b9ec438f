//! One duel from the first declaration to the verdict: the thesis's algorithm 4.

use learn_werewolf::Action;
use rand::Rng;

use super::combatant::Kind;
use super::rules::Side;
use super::state::{Doing, Duel};
use super::view::View;
use crate::chance::uniform;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Won(Side),
    BothFell,
    OutOfTime,
}

/// Something that one side does.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// He begins `action`, which is a rest if he cannot pay for the one `wanted`.
    Declares {
        action: Action,
        wanted: Action,
    },
    Misses {
        attack: Action,
    },
    /// `broken` is the move that the stun cut short.
    Hits {
        attack: Action,
        blow: Blow,
        broken: Option<Action>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub damage: f64,
    pub drain: f64,
    pub stun: u32,
    pub blocked_by: Option<Action>,
}

impl Duel<'_> {
    /// Asks `choose` for a move whenever a fighter is free, until it is over.
    #[inline]
    pub(crate) fn fight<R: Rng>(
        &mut self,
        rng: &mut R,
        mut choose: impl FnMut(View<'_>, &mut R) -> Action,
        mut watch: impl FnMut(&Self, Side, Event),
    ) -> Verdict {
        loop {
            for side in [Side::Opponent, Side::Challenger] {
                if self.fighter(side).doing == Doing::Nothing {
                    let wanted = choose(View::new(self, side), rng);
                    let action = self.declare(side, wanted);
                    watch(self, side, Event::Declares { action, wanted });
                }
            }
            let next = self.fighters[0].until.min(self.fighters[1].until);
            self.pass_time(next.min(self.rules.time_limit));
            if next > self.rules.time_limit {
                return Verdict::OutOfTime;
            }
            // All is rolled before anything changes, so that the blows of one instant land together.
            let swings = [
                self.swing(Side::Challenger, rng),
                self.swing(Side::Opponent, rng),
            ];
            self.conclude(Side::Challenger);
            self.conclude(Side::Opponent);
            for (side, swing) in Side::BOTH.into_iter().zip(swings) {
                let event = match swing {
                    None => continue,
                    Some((attack, None)) => Event::Misses { attack },
                    Some((attack, Some(blow))) => Event::Hits {
                        attack,
                        blow,
                        broken: self.suffer(side.other(), blow),
                    },
                };
                watch(self, side, event);
            }
            match self.fighters.map(|fighter| fighter.health > 0.0) {
                [true, true] if self.now < self.rules.time_limit => {}
                [true, true] => return Verdict::OutOfTime,
                [true, false] => return Verdict::Won(Side::Challenger),
                [false, true] => return Verdict::Won(Side::Opponent),
                [false, false] => return Verdict::BothFell,
            }
        }
    }

    #[inline]
    fn declare(&mut self, side: Side, wanted: Action) -> Action {
        let (combatant, fighter) = (
            self.rules.combatant(side),
            &mut self.fighters[side as usize],
        );
        let can_pay = combatant.get(wanted).cost <= fighter.energy;
        let action = if can_pay { wanted } else { combatant.rest() };
        fighter.doing = Doing::Move(action);
        fighter.until = self.now + combatant.get(action).time;
        action
    }

    #[inline]
    fn pass_time(&mut self, until: u32) {
        let regained = f64::from(until - self.now) * self.rules.recovery;
        self.add_energy(Side::Challenger, regained);
        self.add_energy(Side::Opponent, regained);
        self.now = until;
    }

    /// The attack that `side` completes now, and its blow if it hits.
    #[inline]
    fn swing(&self, side: Side, rng: &mut impl Rng) -> Option<(Action, Option<Blow>)> {
        let (action, Kind::Attack(attack)) = self
            .declared(side)
            .filter(|_| self.fighter(side).until == self.now)?
        else {
            return None;
        };
        if uniform(rng) >= attack.chance {
            return Some((action, None));
        }
        let mut blow = Blow {
            damage: attack.damage,
            drain: attack.drain,
            stun: attack.stun,
            blocked_by: None,
        };
        if let Some((guard, Kind::Defence(defence))) = self.declared(side.other())
            && uniform(rng) < defence.chance
        {
            blow.damage -= blow.damage * defence.reduction;
            blow.drain -= blow.drain * defence.reduction;
            blow.stun = if defence.stops_stun { 0 } else { blow.stun };
            blow.blocked_by = Some(guard);
        }
        Some((action, Some(blow)))
    }

    /// Frees a fighter whose time is up, and settles the energy of his move.
    #[inline]
    fn conclude(&mut self, side: Side) {
        let fighter = &mut self.fighters[side as usize];
        if fighter.until == self.now
            && let Doing::Move(action) = std::mem::replace(&mut fighter.doing, Doing::Nothing)
        {
            self.add_energy(side, -self.rules.combatant(side).get(action).cost);
        }
    }

    /// Returns the move that the blow cuts short, which is never paid for.
    #[inline]
    fn suffer(&mut self, side: Side, blow: Blow) -> Option<Action> {
        self.add_energy(side, -blow.drain);
        let fighter = &mut self.fighters[side as usize];
        fighter.health = (fighter.health - blow.damage).max(0.0);
        if blow.stun == 0 {
            return None;
        }
        let before = std::mem::replace(&mut fighter.doing, Doing::Stunned);
        let already = if before == Doing::Stunned {
            fighter.until
        } else {
            0
        };
        fighter.until = already.max(self.now + blow.stun);
        if let Doing::Move(broken) = before {
            Some(broken)
        } else {
            None
        }
    }

    #[inline]
    fn add_energy(&mut self, side: Side, amount: f64) {
        let energy = &mut self.fighters[side as usize].energy;
        let (sum, most) = (*energy + amount, self.rules.combatant(side).energy);
        // `clamp` would check its bounds, in the innermost loop of an experiment.
        let sum = if sum < most { sum } else { most };
        *energy = if sum > 0.0 { sum } else { 0.0 };
    }
}
