//! The settings of a learner and of the evolution around it.

use affect_core::Format;
use serde::{Deserialize, Serialize};

use crate::environment::Payoff;
use crate::problem::Problems;
use crate::rate::{Rate, Shape};

/// How to learn. The default is SARSA with annealed rates; [`Preset`](crate::Preset) has others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LearnerSpec {
    /// The version of the file format.
    pub(crate) format: Format<1>,
    /// The rule that turns experience into values and choices.
    pub algorithm: Algorithm,
    /// How far a value moves towards each new estimate of it (α), from 0 to 1.
    pub learning_rate: Rate,
    /// What a reward is worth one choice earlier (γ), from 0 to 1. Lower is more short-sighted.
    pub discount: f64,
    /// The odds of trying any allowed action instead of the one preferred (ε), from 0 to 1.
    pub epsilon: Rate,
    /// If given, the preferred action is drawn by softmax over the values (τ, in units of reward).
    /// For Q-learning and SARSA. Set `epsilon` to 0 for softmax alone.
    pub temperature: Option<Rate>,
    /// The value of an action before it is tried. Above the true values, it makes for curiosity.
    pub initial_value: f64,
    /// The probability that PHC moves to the best action at each step, and WoLF-PHC while it is
    /// winning (δ, δw), from 0 to 1.
    pub policy_step: Rate,
    /// The same for WoLF-PHC while it is losing (δl). It should be the greater.
    pub losing_step: Rate,
    /// If given, a [`Trainer`](crate::Trainer) breeds a population of such learners.
    pub evolution: Option<EvolutionSpec>,
}

/// A rule for learning from one choice to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Algorithm {
    /// Learns the value of playing perfectly from here on.
    QLearning,
    /// Learns the value of playing as it really does, slips included.
    Sarsa,
    /// Policy hill climbing: Q-learning, and a mixed policy that creeps towards the best action.
    Phc,
    /// "Win or learn fast": PHC that climbs faster when it does worse than its own average policy.
    WolfPhc,
}

/// How a population of learners is bred. The defaults are those of Peña's thesis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EvolutionSpec {
    /// How the individuals' tables are mixed.
    pub recombination: Recombination,
    /// How many individuals there are, from 4 to 1,000.
    pub population: u32,
    /// How many episodes each learns for in a generation. Its fitness is their mean.
    pub episodes: u32,
    /// For DE, the weight of the difference between two individuals (F), from 0 to 2.
    pub difference_weight: f64,
    /// For DE, the odds that an entry comes from the donor and not the parent (CR), from 0 to 1.
    pub crossover: f64,
    /// For UMDA, the share of the population that the next is modelled on, from 0 to 1. It is never
    /// fewer than two individuals.
    pub selection: f64,
}

/// A way to make new individuals from old.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Recombination {
    /// Differential evolution, DE/rand/1/bin. A trial replaces its parent if it is fitter.
    De,
    /// Each entry is drawn from a bell curve fitted to the fittest. The best one goes on as it is.
    Umda,
}

impl LearnerSpec {
    /// Whether some rate is stretched over the whole training. If none is, a short training is the
    /// beginning of a long one with the same seed.
    #[doc(hidden)]
    pub fn depends_on_length(&self) -> bool {
        let rates = [
            self.learning_rate,
            self.epsilon,
            self.policy_step,
            self.losing_step,
        ];
        rates.iter().chain(&self.temperature).any(Rate::stretches)
    }

    pub(crate) fn check(&self, problems: &mut Problems) {
        const GREATEST: f64 = Payoff::GREATEST;
        self.learning_rate
            .check("learning_rate", 0.0..=1.0, problems);
        problems.check_range(&["discount"], self.discount, 0.0..=1.0);
        self.epsilon.check("epsilon", 0.0..=1.0, problems);
        if let Some(temperature) = &self.temperature {
            temperature.check("temperature", 0.0..=GREATEST, problems);
            if self.algorithm.has_policy() {
                problems.add(
                    &["temperature"],
                    "`phc` and `wolf_phc` draw from their own policy; softmax is for `q_learning` and `sarsa`",
                );
            }
        }
        problems.check_range(&["initial_value"], self.initial_value, -GREATEST..=GREATEST);
        self.policy_step.check("policy_step", 0.0..=1.0, problems);
        self.losing_step.check("losing_step", 0.0..=1.0, problems);
    }
}

impl Default for LearnerSpec {
    fn default() -> Self {
        Self {
            format: Format,
            algorithm: Algorithm::Sarsa,
            learning_rate: Rate::annealed(0.2, 0.002, Shape::Geometric),
            discount: 0.95,
            epsilon: Rate::annealed(0.3, 0.0, Shape::Linear),
            temperature: None,
            initial_value: 0.0,
            policy_step: 0.01.into(),
            losing_step: 0.04.into(),
            evolution: None,
        }
    }
}

impl Algorithm {
    #[inline]
    pub(crate) fn has_policy(self) -> bool {
        matches!(self, Self::Phc | Self::WolfPhc)
    }
}

impl EvolutionSpec {
    /// The default settings with this kind of recombination.
    pub fn new(recombination: Recombination) -> Self {
        Self {
            recombination,
            population: 10,
            episodes: 20,
            difference_weight: 0.5,
            crossover: 0.5,
            selection: 0.5,
        }
    }

    /// The episodes that one generation costs.
    pub(crate) fn generation(&self) -> u64 {
        u64::from(self.population) * u64::from(self.episodes)
    }

    pub(crate) fn check(&self, problems: &mut Problems) {
        let at = |key| ["evolution", key];
        problems.check_range(&at("population"), self.population, 4..=1_000);
        problems.check_range(&at("episodes"), self.episodes, 1..=1_000_000);
        problems.check_range(&at("difference_weight"), self.difference_weight, 0.0..=2.0);
        problems.check_range(&at("crossover"), self.crossover, 0.0..=1.0);
        problems.check_range(&at("selection"), self.selection, 0.0..=1.0);
    }
}

impl Default for EvolutionSpec {
    fn default() -> Self {
        Self::new(Recombination::De)
    }
}
