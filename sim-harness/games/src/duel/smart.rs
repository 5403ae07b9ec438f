//! The rule-based fighter, who makes use of the time that the enemy's move still needs.
//!
//! He goes by the numbers of his moves and not their names, so he can drive any combatant.

use learn_werewolf::Action;
use rand::Rng;

use super::combatant::{Attack, Kind, Move};
use super::view::View;
use crate::chance::uniform;

/// How often he answers the enemy's move. Otherwise he just attacks, so that he cannot be read.
const ATTENTION: f64 = 0.8;

/// His move, and the reason for it.
#[inline]
pub(crate) fn choose(own: View<'_>, rng: &mut impl Rng) -> (Action, &'static str) {
    let answer = if uniform(rng) < ATTENTION {
        answer(own)
    } else {
        None
    };
    let attack = || {
        Some((
            any_attack(own, rng)?,
            "he gave no answer to the enemy, and drew an attack by its damage for each AP",
        ))
    };
    answer.or_else(attack).unwrap_or((
        own.combatant().rest(),
        "he could not pay for the attack that he drew",
    ))
}

fn answer(own: View<'_>) -> Option<(Action, &'static str)> {
    let (enemy, rest) = (own.enemy(), own.combatant().rest());
    let gap = enemy.time_left();
    let in_time = || {
        Some((
            best_attack(own, |time, _| time <= gap)?,
            "no attack that lands before the enemy is free does more damage for each AP",
        ))
    };
    match enemy.declared() {
        Some(Kind::Attack(threat)) => {
            best_attack(own, |time, attack| time < gap && attack.stun > 0)
                .map(|action| {
                    (
                        action,
                        "it lands first and stuns, which breaks the enemy's attack off",
                    )
                })
                .or_else(|| {
                    Some((
                        best_guard(own, gap, threat)?,
                        "he cannot break the enemy's attack off, and no guard saves more",
                    ))
                })
                .or_else(in_time)
        }
        Some(Kind::Defence(_)) => best_attack(own, |time, _| time > gap)
            .map(|action| {
                (
                    action,
                    "it is the best attack that lands after the enemy's guard drops",
                )
            })
            .or(Some((
                rest,
                "no attack that he can pay for would outlast the enemy's guard",
            ))),
        _ => in_time(),
    }
}

/// Expected damage for each AP.
fn punch(known: &Move) -> f64 {
    match known.kind {
        Kind::Attack(attack) => attack.chance * attack.damage / f64::from(known.time),
        Kind::Defence(_) | Kind::Rest => 0.0,
    }
}

fn best_attack(own: View<'_>, suits: impl Fn(u32, &Attack) -> bool) -> Option<Action> {
    best(own, |known| match &known.kind {
        Kind::Attack(attack) if suits(known.time, attack) => punch(known),
        _ => 0.0,
    })
}

/// The guard that lasts until the blow and saves the most, if it saves more than it costs.
fn best_guard(own: View<'_>, gap: u32, threat: &Attack) -> Option<Action> {
    let harm = threat.chance * (threat.damage + threat.drain + f64::from(threat.stun));
    best(own, |known| match known.kind {
        Kind::Defence(defence) if known.time >= gap => {
            defence.chance * defence.reduction * harm - f64::from(known.time)
        }
        _ => 0.0,
    })
}

/// The affordable move of the most worth, if any is worth something.
fn best(own: View<'_>, worth: impl Fn(&Move) -> f64) -> Option<Action> {
    let mut best = (None, 0.0);
    for (action, known) in affordable(own) {
        if worth(known) > best.1 {
            best = (Some(action), worth(known));
        }
    }
    best.0
}

/// An attack drawn by its punch, or none if the one drawn is beyond his means.
fn any_attack(own: View<'_>, rng: &mut impl Rng) -> Option<Action> {
    let moves = &own.combatant().moves;
    let mut mark = uniform(rng) * moves.iter().map(punch).sum::<f64>();
    let drawn = moves.iter().position(|known| {
        mark -= punch(known);
        mark < 0.0
    });
    drawn.map(Action::new).filter(|&action| own.can_pay(action))
}

fn affordable(own: View<'_>) -> impl Iterator<Item = (Action, &Move)> {
    let moves = (0..).map(Action::new).zip(&own.combatant().moves);
    moves.filter(move |&(action, _)| own.can_pay(action))
}
