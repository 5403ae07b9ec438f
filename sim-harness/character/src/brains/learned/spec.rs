//! A learned brain as written. `docs/learned.md` explains every key.

use affect_core::{Format, Name, NameOr, Table};
use learn_werewolf::{LearnerSpec, Repository};
use serde::Deserialize;

/// A brain that chooses among actions by what it has learned for its mood.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LearnedSpec {
    /// The version of the file format.
    format: Format<1>,
    /// What it chooses among.
    pub actions: Vec<Name>,
    /// The conditions that make a state, each with the edges that cut its number into bands. With no edges it is yes or no.
    pub features: Table<Vec<f64>>,
    /// What it is after in each mood. A mood with no entry takes that of a more general one.
    pub goals: Table<MoodGoalSpec>,
    /// The file that `train` writes. Without one it acts at random.
    #[cfg_attr(feature = "unstable-schemas", schemars(with = "Option<String>"))]
    pub(super) strategies: Option<NameOr<Repository>>,
    /// Seconds after which it chooses again, though its action has not ended and its state is the same. The default is 2.
    pub reconsider: Option<f64>,
    /// How far the strategies of other moods reach, as a distance between moods such as 0.3. The default is 0.
    pub blend: f32,
    /// If given, each character goes on learning in play.
    pub in_play: Option<InPlaySpec>,
    /// How `train` learns. The default is annealed SARSA.
    pub learner: LearnerSpec,
    /// How many episodes `train` plays for each goal. The default is 2,000.
    pub episodes: Option<u64>,
}

/// What one mood is rewarded for.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MoodGoalSpec {
    /// For a stat or a condition, what a rise of 1 in its number is worth. A fall counts the other way.
    pub reward: Table<f64>,
    /// For one of its own emotions, what a rise of 1 is worth. Fading counts for nothing.
    pub feelings: Table<f64>,
    /// What each second is worth.
    pub per_second: f64,
    /// What being removed from the scene is worth.
    pub removed: f64,
    /// Actions that it never takes.
    pub forbids: Vec<Name>,
}

/// How a character goes on learning.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct InPlaySpec {
    /// How far a value moves towards each new estimate of it (α), from 0 to 1. The default is 0.1.
    pub learning_rate: f64,
    /// The odds of trying any action (ε), from 0 to 1. The default is 0.05.
    pub epsilon: f64,
}

impl LearnedSpec {
    /// This spec with what was learned for it, in place of any file.
    #[must_use]
    pub fn with_strategies(mut self, strategies: Repository) -> Self {
        self.strategies = Some(NameOr::Table(strategies));
        self
    }

    /// Whether it names any.
    #[doc(hidden)]
    pub fn has_strategies(&self) -> bool {
        self.strategies.is_some()
    }
}

impl Default for InPlaySpec {
    fn default() -> Self {
        Self {
            learning_rate: 0.1,
            epsilon: 0.05,
        }
    }
}
