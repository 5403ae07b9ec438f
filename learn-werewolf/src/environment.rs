//! What passes between a game and whoever plays it.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::action::{Action, Actions};
use crate::error::Error;
use crate::space::{Space, State};

/// A game, as a learner sees it. The game keeps its own loop, and asks when there is a choice.
pub trait Environment {
    /// The states and actions of the decision that is learned.
    fn space(&self) -> &Space;

    /// Plays one whole episode from a fresh start. It must end, however badly `agent` plays.
    ///
    /// Take all chance from `rng` and carry nothing over from earlier episodes. Training then gives
    /// the same result when it is stopped and resumed, and on any number of threads.
    fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng);
}

/// Whoever makes the choices: a [`Learner`](crate::Learner), or a `&`[`Strategy`](crate::Strategy).
///
/// One agent can play any number of characters at once, each with its own [`Seat`]. Put them on one
/// side and a squad pools its experience; put them on opposite sides and it is self-play.
pub trait Agent {
    /// Picks one of the `allowed` actions. This also closes the account of the seat's last choice.
    fn choose(
        &mut self,
        seat: &mut Seat,
        state: State,
        allowed: Actions,
        rng: &mut (impl Rng + ?Sized),
    ) -> Action;

    /// Credits the seat's last choice. Call it as often as things happen; the amounts add up.
    fn reward(&mut self, _seat: &mut Seat, _payoff: impl Into<Payoff>) {}

    /// Says that the seat's last choice had no future: its character won, died or left.
    ///
    /// Where an episode is merely cut short, [`choose`](Self::choose) once more and drop the seat.
    fn finish(&mut self, _seat: &mut Seat) {}
}

/// One character's place in an episode: its last choice, and what has come of it so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub(crate) last: Option<Choice>,
    pub(crate) reward: f64,
}

impl Seat {
    /// The seat of a character who has yet to choose.
    pub fn new() -> Self {
        Self::default()
    }
}

/// An action that was taken, and the situation that it was taken in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub(crate) allowed: Actions,
    pub(crate) state: State,
    pub(crate) action: Action,
}

impl Choice {
    /// In `state`, `action` was taken from among those `allowed`.
    #[inline]
    pub fn new(state: State, allowed: Actions, action: Action) -> Self {
        Self {
            allowed,
            state,
            action,
        }
    }
}

/// What something that happened is worth. A plain number is both its reward and its fitness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Payoff {
    reward: f64,
    fitness: f64,
}

impl Payoff {
    /// Small enough that no sum of them overflows.
    pub(crate) const GREATEST: f64 = 1e12;

    /// A `reward`, which teaches the learner, and a `fitness`, whose sum over an episode ranks it in
    /// a population.
    #[inline]
    pub fn new(reward: f64, fitness: f64) -> Self {
        Self { reward, fitness }
    }

    /// What teaches the learner.
    #[inline]
    pub fn reward(self) -> f64 {
        self.reward
    }

    /// What ranks it among others.
    #[inline]
    pub fn fitness(self) -> f64 {
        self.fitness
    }

    #[inline]
    pub(crate) fn checked(self) -> Result<Self, Error> {
        match [self.reward, self.fitness]
            .into_iter()
            .find(|&part| !Self::is_tame(part))
        {
            Some(wild) => Err(Error::WildPayoff(wild)),
            None => Ok(self),
        }
    }

    #[inline]
    pub(crate) fn is_tame(amount: f64) -> bool {
        amount.abs() <= Self::GREATEST
    }
}

impl From<f64> for Payoff {
    #[inline]
    fn from(both: f64) -> Self {
        Self::new(both, both)
    }
}

/// The fitness of the episode under way, and its first fault: a game's loop has no use for errors.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) fitness: f64,
    fault: Option<Error>,
}

impl Tally {
    /// Counts a payoff and returns its reward. A wild one counts nothing.
    #[inline]
    pub(crate) fn count(&mut self, payoff: Payoff) -> f64 {
        let payoff = self.note(payoff.checked()).unwrap_or(0.0.into());
        self.fitness += payoff.fitness;
        payoff.reward
    }

    #[inline]
    pub(crate) fn note<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|fault| self.keep(fault)).ok()
    }

    pub(crate) fn close(&mut self) -> Result<f64, Error> {
        let Self { fitness, fault } = std::mem::take(self);
        fault.map_or(Ok(fitness), Err)
    }

    #[cold]
    fn keep(&mut self, fault: Error) {
        self.fault.get_or_insert(fault);
    }
}
