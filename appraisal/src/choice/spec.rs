//! A dilemma as written.

use affect_core::{Format, Name, OneOrMany, Table};
use serde::{Deserialize, Serialize};

/// What a [`Dilemma`](crate::Dilemma) is compiled from: the situations that a character may be in,
/// what it can do in each, and what it believes may come of that.
///
/// Conditions are names that the game answers, with `!` before one for its opposite.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DilemmaSpec {
    /// The version of this shape.
    pub(crate) format: Format<1>,
    /// The situations. The character is in the first whose `when` holds.
    pub stages: Table<StageSpec>,
    /// How many choices it looks ahead, the present one included, from 1 to 256. The default is 4.
    pub horizon: Option<u16>,
    /// What a payoff is worth for each choice that lies before it (δ), from 0 to 1. The default is 0.9.
    pub discount: Option<f32>,
    /// How many fresh memories the written chances are worth, from 0.01 to a million. The default is 2.
    pub conviction: Option<f32>,
    /// The share of the odds of success that full time pressure takes away, from 0 to 1. The default is 0.5.
    pub haste: Option<f32>,
    /// How much more pleasant emotions count at the end of a stage, from 0 to 100. The default is 1.
    pub daring: Option<f32>,
    /// What it does in a panic. Without this it seizes on the option with the best immediate outcome.
    pub panic: Option<PanicSpec>,
}

/// One state of the chain.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StageSpec {
    /// The condition under which the character is in it.
    pub when: Option<Name>,
    /// A condition whose truth says how near its end is.
    pub progress: Option<Name>,
    /// What it can do, in the order of its routine.
    pub options: Table<OptionSpec>,
}

/// One thing that a character can do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OptionSpec {
    /// The game's action. The default is the option's name.
    pub action: Option<Name>,
    /// The deed that standards judge and memories are matched by. The default is the action.
    pub deed: Option<Name>,
    /// The condition under which it is open.
    pub when: Option<Name>,
    /// The moods in which it comes to mind. The default is all.
    pub moods: OneOrMany<Name>,
    /// What it takes off the utility, from 0 to 1.
    pub cost: f32,
    /// The seconds that it needs, for a time pressure of its own under a deadline.
    pub takes: Option<f64>,
    /// What may come of it, success first. Outcomes of one name in several options are one state of the world.
    pub outcomes: Table<OutcomeSpec>,
}

/// One thing that may come of an option.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OutcomeSpec {
    /// Its odds before any are remembered. Outcomes without any share what is left.
    pub chance: Option<f32>,
    /// The consequences for `self`, and for others by name or `@group`.
    pub to: Table<OneOrMany<Name>>,
    /// What would be present.
    pub objects: OneOrMany<Name>,
    /// The first stage of a sub-game, which is played out before `next`.
    pub plays: Option<Name>,
    /// The stage that follows. Without one the game, or the sub-game, is over.
    pub next: Option<Name>,
}

/// What a character does in a panic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PanicSpec {
    /// The condition under which it feels safe where it is.
    pub safe: Name,
    /// The action if it does.
    pub cower: Name,
    /// The action if it does not: dropping its things and running.
    pub run: Name,
}

impl PanicSpec {
    /// To `cower` while `safe` holds, and otherwise to `run`.
    pub fn new(safe: impl Into<Name>, cower: impl Into<Name>, run: impl Into<Name>) -> Self {
        Self {
            safe: safe.into(),
            cower: cower.into(),
            run: run.into(),
        }
    }
}
