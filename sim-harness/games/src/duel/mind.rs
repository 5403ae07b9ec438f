//! The fixed ways of fighting, and matches between them.

use std::cell::RefCell;
use std::time::Duration;

use affect_trace::{Fact, Log, Record};
use learn_werewolf::{Action, Actions, Strategy};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::fight::Verdict;
use super::leaves::FightingTree;
use super::rules::{Rules, Side};
use super::smart;
use super::state::Duel;
use super::view::{Ledger, View};
use crate::chance::uniform;
use crate::choosing::Progress;

/// A way of fighting that does not learn. A tree or a strategy is made for one side of given rules.
#[derive(Debug)]
pub enum Mind {
    Random,
    Smart,
    Tree(Box<FightingTree>),
    Learned(Strategy),
}

/// A mind, and what it remembers within a duel.
#[derive(Debug)]
pub(crate) struct Player<'a> {
    mind: &'a Mind,
    progress: Progress,
}

/// Two minds that meet any number of times.
#[derive(Debug)]
pub struct Match<'a> {
    rules: &'a Rules,
    players: [Player<'a>; 2],
}

/// How the challenger fared in some duels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Score {
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
    /// The mean sum of a duel's rewards.
    pub reward: f64,
}

impl<'a> Player<'a> {
    pub(crate) fn new(mind: &'a Mind) -> Self {
        Self {
            mind,
            progress: Progress::default(),
        }
    }

    pub(crate) fn begin(&mut self) {
        if let Mind::Tree(tree) = self.mind {
            tree.begin(&mut self.progress);
        }
    }

    #[inline]
    pub(crate) fn choose(&mut self, own: View<'_>, rng: &mut impl Rng) -> Action {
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
    fn choose_noted(&mut self, own: View<'_>, rng: &mut impl Rng, log: &mut Log) -> Action {
        let name = |action| own.combatant().move_name(action).as_str();
        let (action, reason) = match self.mind {
            Mind::Tree(tree) => return tree.choose(&mut self.progress, own, rng, Some(log)),
            Mind::Learned(strategy) => {
                let (action, state, space) = (self.choose(own, rng), own.state(), strategy.space());
                let odds = space.actions().map(|action| {
                    (
                        name(action),
                        strategy.probability(state, Actions::ALL, action),
                    )
                });
                let state = space.state_name(state).unwrap_or_default();
                log.note(own.side, || {
                    Fact::drew(None, space.name(), &state, odds, name(action))
                });
                return action;
            }
            Mind::Smart => smart::choose(own, rng),
            Mind::Random => (self.choose(own, rng), "he draws among all his moves alike"),
        };
        log.note(own.side, || Fact::ruled(None, name(action), reason));
        action
    }
}

impl<'a> Match<'a> {
    pub fn new(rules: &'a Rules, challenger: &'a Mind, opponent: &'a Mind) -> Self {
        Self {
            rules,
            players: [challenger, opponent].map(Player::new),
        }
    }

    /// Fights one duel, and returns it as it ended.
    fn fight(&mut self, rng: &mut impl Rng) -> (Verdict, Duel<'a>) {
        self.players.iter_mut().for_each(Player::begin);
        let mut duel = Duel::new(self.rules);
        let verdict = duel.fight(
            rng,
            |own, rng| self.players[own.side as usize].choose(own, rng),
            |_, _, _| {},
        );
        (verdict, duel)
    }

    /// Fights the duel that `fight` would. After each event it shows `watch` the records since the last.
    pub fn fight_logged(
        &mut self,
        rng: &mut impl Rng,
        log: Log,
        mut watch: impl FnMut(&Duel<'a>, Vec<Record>),
    ) -> (Verdict, Duel<'a>) {
        self.players.iter_mut().for_each(Player::begin);
        let (mut duel, log) = (Duel::new(self.rules), RefCell::new(log));
        let log_at = |now: u32| {
            let mut log = log.borrow_mut();
            log.now = Duration::from_secs(now.into());
            log
        };
        let verdict = duel.fight(
            rng,
            |own, rng| {
                self.players[own.side as usize].choose_noted(own, rng, &mut log_at(own.now()))
            },
            |duel, side, event| {
                let mut log = log_at(duel.now);
                log.note(side, || Fact::Own(Box::new(event)));
                watch(duel, log.take());
            },
        );
        (verdict, duel)
    }

    /// Its start, for a reader who must be ready before the first event.
    pub fn opening(&self) -> Duel<'a> {
        Duel::new(self.rules)
    }

    pub fn score(&mut self, duels: u32, rng: &mut impl Rng) -> Score {
        let mut score = Score::default();
        for _ in 0..duels {
            let (verdict, duel) = self.fight(rng);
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
