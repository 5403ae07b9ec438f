//! Stress as written.

use serde::{Deserialize, Serialize};

use crate::{CurveSpec, NumberOr, Table};

/// What strains a kind of character, and how it all adds up to the level of `stress`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StressSpec {
    /// Whether it is used to such situations.
    pub experience: Experience,
    /// What goes into the pool, each an intensity or a table that says more.
    pub stressors: Table<NumberOr<StressorSpec>>,
    /// How the stressors make one level.
    pub pool: Pooling,
    /// Seconds in which that level comes halfway to its target. The default is 0.3.
    pub easing: Option<f64>,
    /// How recent setbacks and successes count.
    pub events: EventStressSpec,
    /// What tires it.
    pub reservoirs: Table<ReservoirSpec>,
    /// How it takes each factor, in place of what its neuroticism says.
    pub construal: ConstrualSpec,
    /// How the three factors make one level.
    pub rule: Combining,
}

/// How used a character is to the situations that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Experience {
    /// It starts uneasy, and loses its head early.
    #[default]
    Novice,
    /// It starts confident, and knows the right choice at a glance.
    Expert,
}

/// One kind of stressor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StressorSpec {
    /// From −1 to 1: distress above 0, and eustress, which offsets it, below.
    pub intensity: f32,
    /// Seconds in which it fades by half. The default is 10.
    #[serde(default)]
    pub half_life: Option<f64>,
    /// Seconds for which it holds before it fades. A repeat renews a lasting stressor, and adds to an instant one.
    #[serde(default)]
    pub lasts: Option<f64>,
}

/// How the stressors in the pool make one level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pooling {
    /// Their sum, which saturates at 1.
    #[default]
    Sum,
    /// The paper's mean, under which a faint new stressor calms.
    Mean,
}

/// Event stress (ES): a count of recent setbacks less successes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EventStressSpec {
    /// Where it stands without any, from 0 to 1. The default is 0.5 for a novice and 0.1 for an expert.
    pub start: Option<f32>,
    /// What each adds or takes away, from 0 to 1. The default is 0.1.
    pub step: Option<f32>,
    /// Seconds for which each counts (τ). The default is 60.
    pub window: Option<f64>,
}

/// A store of stamina that one kind of load drains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReservoirSpec {
    /// The load that drains it at half the greatest rate (FT). The default is 1.
    pub tolerance: Option<f32>,
    /// A factor on what it adds to fatigue (w), from 0 to 100. The default is 1.
    pub weight: Option<f32>,
    /// The seconds in one period of the paper's equation. The default is 60.
    pub period: Option<f64>,
    /// The load up to which it does not drain. The default is 0.
    pub threshold: f32,
    /// When it recovers.
    pub recovers: Recovery,
    /// The share of its fatigue that goes in a period of recovery, from 0 to 1. The default is 0.1.
    pub recovery: Option<f32>,
}

/// When a reservoir recovers. Any can also be [refilled](crate::Strain::refill) at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Recovery {
    /// Whenever its load is no more than its threshold, as with noise or exertion.
    #[default]
    Unloaded,
    /// Only while the character rests, and then whatever the load, as with sleep.
    Resting,
    /// Never by itself, as with hunger or a wound.
    Refilled,
}

/// For each factor, the curve from what it is to how it is taken. The default is the power 2^−neuroticism.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ConstrualSpec {
    /// For event stress.
    pub events: Option<CurveSpec>,
    /// For time pressure.
    pub time: Option<CurveSpec>,
    /// For fatigue.
    pub fatigue: Option<CurveSpec>,
}

/// The built-in rules for integrated stress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Combining {
    /// The strongest factor, which the other two raise once they are high too.
    #[default]
    Compound,
    /// The strongest factor alone.
    Strongest,
    /// The mean of the three.
    Mean,
}
