//! The duel as an environment to learn in.

use learn_werewolf::{Actions, Agent, Environment, Error, Payoff, Seat, Space, Trial};
use rand::Rng;

use super::mind::{Mind, Player};
use super::rules::{Rules, Side};
use super::state::Duel;
use super::view::{Ledger, View};
use crate::chance::uniform;

/// The learner is the challenger. Each duel is against one of his partners, drawn at random.
#[derive(Debug)]
pub struct Sparring<'a> {
    rules: &'a Rules,
    /// `None` is the learner himself.
    partners: Vec<Option<Player<'a>>>,
}

/// A side that the learner plays.
#[derive(Debug)]
struct Account {
    seat: Seat,
    ledger: Ledger,
}

impl<'a> Sparring<'a> {
    /// `None` stands for self-play, which needs both sides to have the same moves.
    pub fn new(rules: &'a Rules, partners: impl IntoIterator<Item = Option<&'a Mind>>) -> Self {
        Self {
            rules,
            partners: partners
                .into_iter()
                .map(|mind| mind.map(Player::new))
                .collect(),
        }
    }

    /// Not generic, so that learning is built in this package, with optimisation.
    pub fn run(&mut self, trial: Trial<'_>) -> Result<(), Error> {
        trial.run(self)
    }
}

impl Environment for Sparring<'_> {
    fn space(&self) -> &Space {
        self.rules.space(Side::Challenger)
    }

    fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
        let drawn = (uniform(rng) * self.partners.len() as f64) as usize;
        let mut partner = self.partners.get_mut(drawn).and_then(Option::as_mut);
        if let Some(partner) = &mut partner {
            partner.begin();
        }
        let mut accounts = Side::BOTH.map(|_| Account {
            seat: Seat::new(),
            ledger: Ledger::OPENING,
        });
        let mut duel = Duel::new(self.rules);
        duel.fight(
            rng,
            |own, rng| match (&mut partner, own.side) {
                (Some(partner), Side::Opponent) => partner.choose(own, rng),
                _ => {
                    let seat = accounts[own.side as usize].settle(own, agent);
                    agent.choose(seat, own.state(), Actions::ALL, rng)
                }
            },
            |_, _, _| {},
        );
        let sides = if partner.is_some() { 1 } else { 2 };
        for (account, side) in accounts.iter_mut().zip(Side::BOTH).take(sides) {
            let seat = account.settle(View::new(&duel, side), agent);
            agent.finish(seat);
        }
    }
}

impl Account {
    #[inline]
    fn settle(&mut self, own: View<'_>, agent: &mut impl Agent) -> &mut Seat {
        let payoff = self.ledger.settle(own);
        // In self-play the two sides' fitness would cancel.
        let fitness = if own.side == Side::Challenger {
            payoff.fitness()
        } else {
            0.0
        };
        agent.reward(&mut self.seat, Payoff::new(payoff.reward(), fitness));
        &mut self.seat
    }
}
