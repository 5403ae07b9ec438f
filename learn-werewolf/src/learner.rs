//! One learner: how it chooses, and what it learns from each choice.

use affect_core::Format;
use rand::Rng;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::action::{Action, Actions};
use crate::chance;
use crate::environment::{Agent, Choice, Environment, Payoff, Seat, Tally};
use crate::error::Error;
use crate::knowledge::{GREATEST_VALUE, Knowledge, SavedKnowledge};
use crate::problem::Problems;
use crate::space::{Space, State};
use crate::spec::{Algorithm, LearnerSpec};
use crate::strategy::Strategy;

/// An [`Agent`] that learns as it plays, and allocates nothing while it does.
///
/// Use one directly to learn inside a running game, from recorded play, or against another learner.
/// To train beforehand, use a [`Trainer`](crate::Trainer).
#[derive(Clone, Debug)]
pub struct Learner {
    pub(crate) spec: LearnerSpec,
    pub(crate) space: Space,
    pub(crate) planned: u64,
    pub(crate) knowledge: Knowledge,
    played: u64,
    rates: Rates,
    tally: Tally,
}

/// The spec's rates in the present episode.
#[derive(Clone, Copy, Debug)]
struct Rates {
    learning: f64,
    epsilon: f64,
    /// At 0, softmax is the greedy choice.
    temperature: f64,
    policy_step: f64,
    losing_step: f64,
}

impl Learner {
    /// A learner that knows nothing, whose rates anneal over `episodes`. It can play on after those.
    pub fn new(spec: &LearnerSpec, space: &Space, episodes: u64) -> Result<Self, Problems> {
        let mut problems = Problems::new();
        spec.check(&mut problems);
        if spec.evolution.is_some() {
            problems.add(&["evolution"], "one learner cannot evolve; use a `Trainer`");
        }
        problems.finish(())?;
        Ok(Self::blank(spec, space, episodes))
    }

    /// A learner that goes on from a [`Trainer::strategy_with_values`](crate::Trainer::strategy_with_values).
    pub fn from_strategy(
        spec: &LearnerSpec,
        strategy: &Strategy,
        episodes: u64,
    ) -> Result<Self, Problems> {
        let (mut learner, mut problems) = (
            Self::new(spec, strategy.space(), episodes)?,
            Problems::new(),
        );
        if strategy.teach(&mut learner.knowledge).is_none() {
            problems.add(
                &[],
                "the strategy was kept without the values that learning goes on from",
            );
        }
        problems.finish(learner)
    }

    /// Plays one episode, learns from it, and returns its fitness.
    pub fn play(&mut self, game: &mut impl Environment, rng: &mut impl Rng) -> Result<f64, Error> {
        self.space.check_fit(game.space())?;
        game.play(self, rng);
        self.end_episode()
    }

    /// Ends an episode that the caller drove through [`Agent`]: anneals the rates, and returns the
    /// episode's fitness or the first thing that the game got wrong. Such a step taught nothing.
    pub fn end_episode(&mut self) -> Result<f64, Error> {
        self.set_played(self.played.saturating_add(1));
        self.tally.close()
    }

    /// Learns from a recorded step: `choice` earned `reward`, and led to `next` or to the end.
    #[inline]
    pub fn learn(
        &mut self,
        choice: Choice,
        reward: f64,
        next: Option<Choice>,
    ) -> Result<(), Error> {
        let future = match next {
            Some(next) => self.prospect(self.admit(next)?),
            None => 0.0,
        };
        self.settle(choice, reward, self.spec.discount * future)
    }

    /// The part of [`Agent::choose`] that learns, for a game that must try an action to know whether it is allowed.
    /// The seat's last choice lasted for so many `steps`, each of which is discounted.
    #[doc(hidden)]
    pub fn follow(&mut self, seat: &mut Seat, next: Choice, steps: f64) {
        if let Some(next) = self.tally.note(self.admit(next)) {
            self.close(
                seat,
                libm::pow(self.spec.discount, steps) * self.prospect(next),
            );
            seat.last = Some(next);
        }
    }

    /// What it expects of taking `action` in `state`: Q(s, a).
    pub fn value(&self, state: State, action: Action) -> Option<f64> {
        self.knowledge.admit(state, Actions::ALL).ok()?;
        self.knowledge
            .values
            .row(state.index())
            .get(action.index())
            .copied()
    }

    /// The probability that it would choose `action` now, exploration included.
    pub fn probability(&self, state: State, allowed: Actions, action: Action) -> f64 {
        let Ok(Choice { allowed, .. }) = self.admit(Choice::new(state, allowed, action)) else {
            return 0.0;
        };
        let weight = |action| self.weight(state.index(), allowed, action);
        let total: f64 = allowed.indices().map(weight).sum();
        let best = self.knowledge.values.best(state.index(), allowed);
        let preferred = if total > 0.0 {
            weight(action.index()) / total
        } else {
            f64::from(best.contains(action)) / best.len() as f64
        };
        self.rates.epsilon / allowed.len() as f64 + (1.0 - self.rates.epsilon) * preferred
    }

    /// The states and actions that it learns.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Whether the tables of the two have one shape and meaning.
    #[doc(hidden)]
    pub fn is_like(&self, other: &Self) -> bool {
        self.space == other.space && self.spec.algorithm == other.spec.algorithm
    }

    /// Takes the settings of `other`, if it is alike.
    #[doc(hidden)]
    pub fn retune(&mut self, other: &Self) {
        if self.is_like(other) {
            (self.spec, self.planned) = (other.spec.clone(), other.planned);
            self.set_played(self.played);
        }
    }

    /// How it would play from now on with learning and exploration off.
    pub fn strategy(&self) -> Strategy {
        Strategy::distil(&self.space, &self.knowledge)
    }

    /// The episodes that it has ended.
    pub fn episodes(&self) -> u64 {
        self.played
    }

    /// The same as [`new`](Self::new), for a `spec` that is known to be sound.
    #[doc(hidden)]
    pub fn blank(spec: &LearnerSpec, space: &Space, planned: u64) -> Self {
        Self {
            spec: spec.clone(),
            space: space.clone(),
            planned,
            knowledge: Knowledge::blank(spec, space),
            played: 0,
            rates: Rates::at(spec, 0, planned),
            tally: Tally::default(),
        }
    }

    pub(crate) fn set_played(&mut self, played: u64) {
        self.played = played;
        self.rates = Rates::at(&self.spec, played, self.planned);
    }

    #[inline]
    fn admit(&self, choice: Choice) -> Result<Choice, Error> {
        let allowed = self.knowledge.admit(choice.state, choice.allowed)?;
        if allowed.contains(choice.action) {
            Ok(Choice { allowed, ..choice })
        } else {
            Err(Error::ForbiddenAction(choice.action))
        }
    }

    /// The value that the algorithm puts on having come to `next`.
    #[inline]
    fn prospect(&self, next: Choice) -> f64 {
        let values = &self.knowledge.values;
        match self.spec.algorithm {
            Algorithm::Sarsa => values.row(next.state.index())[next.action.index()],
            _ => values.greatest(next.state.index(), next.allowed),
        }
    }

    /// Moves the value of `choice` towards its reward and its discounted future. A seat may have been
    /// restored from a file or used with another agent, so even its choice is checked.
    #[inline]
    fn settle(&mut self, choice: Choice, reward: f64, future: f64) -> Result<(), Error> {
        let Choice {
            state,
            allowed,
            action,
        } = self.admit(choice)?;
        if !Payoff::is_tame(reward) {
            return Err(Error::WildPayoff(reward));
        }
        let offered = &mut self.knowledge.offered[state.index()];
        *offered = offered.or(allowed);
        let value = self
            .knowledge
            .values
            .entry_mut(state.index(), action.index());
        *value += self.rates.learning * (reward + future - *value);
        if self.spec.algorithm.has_policy() {
            self.adapt_policy(state.index(), allowed);
        }
        Ok(())
    }

    #[inline(never)]
    fn adapt_policy(&mut self, state: usize, allowed: Actions) {
        let mut step = self.rates.policy_step;
        if self.spec.algorithm == Algorithm::WolfPhc {
            self.knowledge.note_visit(state);
            if !self.knowledge.is_winning(state, allowed) {
                step = self.rates.losing_step;
            }
        }
        self.knowledge.climb(state, allowed, step);
    }

    #[inline]
    fn close(&mut self, seat: &mut Seat, future: f64) {
        let Seat { last, reward } = std::mem::take(seat);
        if let Some(choice) = last {
            let result = self.settle(choice, reward, future);
            self.tally.note(result);
        }
    }

    #[inline]
    fn pick(&self, state: usize, allowed: Actions, rng: &mut (impl Rng + ?Sized)) -> Action {
        if chance::uniform(rng) < self.rates.epsilon {
            return chance::any(allowed, rng);
        }
        let is_drawn = self.spec.algorithm.has_policy() || self.rates.temperature > 0.0;
        let weight = |action| self.weight(state, allowed, action);
        let drawn = is_drawn.then(|| chance::weighted(allowed, weight, rng));
        drawn
            .flatten()
            .unwrap_or_else(|| chance::any(self.knowledge.values.best(state, allowed), rng))
    }

    /// An action's share in the draw, by the policy or by softmax. A greedy learner gives none any.
    #[inline]
    fn weight(&self, state: usize, allowed: Actions, action: usize) -> f64 {
        let Knowledge { values, policy, .. } = &self.knowledge;
        if self.spec.algorithm.has_policy() {
            policy.row(state)[action]
        } else if self.rates.temperature > 0.0 {
            // Measured from the greatest, no weight overflows.
            let lag = values.row(state)[action] - values.greatest(state, allowed);
            libm::exp(lag / self.rates.temperature)
        } else {
            0.0
        }
    }
}

impl PartialEq for Learner {
    fn eq(&self, other: &Self) -> bool {
        (&self.spec, &self.space, &self.knowledge) == (&other.spec, &other.space, &other.knowledge)
            && (self.planned, self.played) == (other.planned, other.played)
    }
}

impl Agent for Learner {
    #[inline]
    fn choose(
        &mut self,
        seat: &mut Seat,
        state: State,
        allowed: Actions,
        rng: &mut (impl Rng + ?Sized),
    ) -> Action {
        let Some(allowed) = self.tally.note(self.knowledge.admit(state, allowed)) else {
            *seat = Seat::new();
            return chance::any(allowed.among(self.knowledge.actions), rng);
        };
        // SARSA learns from its next action. The others can learn first, and choose the wiser for it.
        let action;
        if self.spec.algorithm == Algorithm::Sarsa {
            action = self.pick(state.index(), allowed, rng);
            let future = self.knowledge.values.row(state.index())[action.index()];
            self.close(seat, self.spec.discount * future);
        } else {
            let future = self.knowledge.values.greatest(state.index(), allowed);
            self.close(seat, self.spec.discount * future);
            action = self.pick(state.index(), allowed, rng);
        }
        seat.last = Some(Choice::new(state, allowed, action));
        action
    }

    #[inline]
    fn reward(&mut self, seat: &mut Seat, payoff: impl Into<Payoff>) {
        seat.reward += self.tally.count(payoff.into());
    }

    #[inline]
    fn finish(&mut self, seat: &mut Seat) {
        self.close(seat, 0.0);
    }
}

impl Rates {
    fn at(spec: &LearnerSpec, played: u64, planned: u64) -> Self {
        Self {
            learning: spec.learning_rate.at(played, planned),
            epsilon: spec.epsilon.at(played, planned),
            temperature: spec
                .temperature
                .map_or(0.0, |rate| rate.at(played, planned)),
            policy_step: spec.policy_step.at(played, planned),
            losing_step: spec.losing_step.at(played, planned),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: Format<1>,
    spec: LearnerSpec,
    space: Space,
    planned: u64,
    played: u64,
    fitness: f64,
    knowledge: SavedKnowledge,
}

impl Serialize for Learner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            format: Format,
            spec: self.spec.clone(),
            space: self.space.clone(),
            planned: self.planned,
            played: self.played,
            fitness: self.tally.fitness,
            knowledge: self.knowledge.save(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Learner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        let mut learner =
            Self::new(&saved.spec, &saved.space, saved.planned).map_err(D::Error::custom)?;
        learner
            .knowledge
            .restore(saved.knowledge)
            .map_err(D::Error::custom)?;
        learner.set_played(saved.played);
        learner.tally.fitness = saved.fitness;
        let is_sound = saved.fitness.abs() <= GREATEST_VALUE;
        is_sound
            .then_some(learner)
            .ok_or_else(|| D::Error::custom("the saved fitness is damaged"))
    }
}
