//! The fixed ways of fighting, and matches between them.

use std::cell::RefCell;

use learn_werewolf::{Action, Actions, Strategy};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::fight::{Duel, Event, Side, Verdict};
use super::leaves::FightingTree;
use super::rules::Rules;
use super::view::{Ledger, View};
use super::{smart, uniform};
use crate::trace::Notes;
use crate::worlds::choosing::Progress;

/// A way of fighting that does not learn. A tree or a strategy is made for one side of given rules.
#[derive(Debug)]
pub(crate) enum Mind {
    Random,
    Smart,
    Tree(Box<FightingTree>),
    Learned(Strategy),
}

/// A mind, and what it remembers within a duel.
#[derive(Debug)]
pub(super) struct Player<'a> {
    mind: &'a Mind,
    progress: Progress,
}

/// Two minds that meet any number of times.
#[derive(Debug)]
pub(crate) struct Match<'a> {
    rules: &'a Rules,
    players: [Player<'a>; 2],
}

/// How the challenger fared in some duels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Score {
    pub(crate) won: u32,
    pub(crate) drawn: u32,
    pub(crate) lost: u32,
    /// The mean sum of a duel's rewards.
    pub(crate) reward: f64,
}

impl<'a> Player<'a> {
    pub(super) fn new(mind: &'a Mind) -> Self {
        Self {
            mind,
            progress: Progress::default(),
        }
    }

    pub(super) fn begin(&mut self) {
        if let Mind::Tree(tree) = self.mind {
            tree.begin(&mut self.progress);
        }
    }

    #[inline]
    pub(super) fn choose(&mut self, own: View<'_>, rng: &mut impl Rng) -> Action {
        match self.mind {
            Mind::Random => {
                Action::new((uniform(rng) * own.combatant().moves.len() as f64) as usize)
            }
            Mind::Smart => smart::choose(own, rng).0,
            Mind::Tree(tree) => tree.choose(&mut self.progress, own, rng, None),
            Mind::Learned(strategy) => strategy.choose(own.state(), Actions::ALL, rng),
        }
    }

    /// Chooses as [`choose`](Self::choose) does, and notes why.
    fn choose_noted(&mut self, own: View<'_>, rng: &mut impl Rng, notes: &mut Notes) -> Action {
        let name = |action| own.combatant().move_name(action).as_str();
        let (action, reason) = match self.mind {
            Mind::Tree(tree) => return tree.choose(&mut self.progress, own, rng, Some(notes)),
            Mind::Learned(strategy) => {
                let (action, state, space) = (self.choose(own, rng), own.state(), strategy.space());
                let odds = space.actions().map(|action| {
                    (
                        name(action),
                        strategy.probability(state, Actions::ALL, action),
                    )
                });
                notes.drew(
                    space.name(),
                    &space.state_name(state).unwrap_or_default(),
                    odds,
                    name(action),
                );
                return action;
            }
            Mind::Smart => smart::choose(own, rng),
            Mind::Random => (self.choose(own, rng), "he draws among all his moves alike"),
        };
        notes.ruled(None, name(action), reason);
        action
    }
}

impl<'a> Match<'a> {
    pub(crate) fn new(rules: &'a Rules, challenger: &'a Mind, opponent: &'a Mind) -> Self {
        Self {
            rules,
            players: [challenger, opponent].map(Player::new),
        }
    }

    /// Fights one duel, and returns it as it ended.
    pub(crate) fn fight(
        &mut self,
        rng: &mut impl Rng,
        watch: impl FnMut(&Duel<'a>, Side, Event),
    ) -> (Verdict, Duel<'a>) {
        self.players.iter_mut().for_each(Player::begin);
        let mut duel = Duel::new(self.rules);
        let verdict = duel.fight(
            rng,
            |own, rng| self.players[own.side as usize].choose(own, rng),
            watch,
        );
        (verdict, duel)
    }

    /// Fights the duel that [`fight`](Self::fight) would, and shows `watch` the notes on each side's choices.
    pub(crate) fn fight_noted(
        &mut self,
        rng: &mut impl Rng,
        mut watch: impl FnMut(&Duel<'a>, Side, Event, &mut [Notes; 2]),
    ) -> (Verdict, Duel<'a>) {
        self.players.iter_mut().for_each(Player::begin);
        let (mut duel, notes) = (Duel::new(self.rules), RefCell::<[Notes; 2]>::default());
        let verdict = duel.fight(
            rng,
            |own, rng| {
                self.players[own.side as usize].choose_noted(
                    own,
                    rng,
                    &mut notes.borrow_mut()[own.side as usize],
                )
            },
            |duel, side, event| watch(duel, side, event, &mut notes.borrow_mut()),
        );
        (verdict, duel)
    }

    pub(crate) fn score(&mut self, duels: u32, rng: &mut impl Rng) -> Score {
        let mut score = Score::default();
        for _ in 0..duels {
            let (verdict, duel) = self.fight(rng, |_, _, _| {});
            match verdict {
                Verdict::Won(Side::Challenger) => score.won += 1,
                Verdict::Won(Side::Opponent) => score.lost += 1,
                Verdict::BothFell | Verdict::OutOfTime => score.drawn += 1,
            }
            // Rewards are differences, so their sum is the difference from start to end.
            score.reward += { Ledger::OPENING }
                .settle(View::new(&duel, Side::Challenger))
                .reward();
        }
        score.reward /= f64::from(duels.max(1));
        score
    }
}
