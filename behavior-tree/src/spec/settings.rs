//! The settings of emotional and utility selectors, as they are written.

use affect_core::{CurveSpec, ImpactSpec, Name};
use serde::{Deserialize, Serialize};

/// How feelings sway an emotional selector. The symbols are Johansson's (2012, §4.2.4).
///
/// What a selector leaves out comes from its tree's `[emotional]` table, and then from the preset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EmotionalSpec {
    /// The settings to start from, in place of the tree's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<Preset>,
    /// What raises and lowers the taste for risk (E_risk).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<ImpactSpec>,
    /// What raises and lowers impatience (E_time).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<ImpactSpec>,
    /// What raises and lowers the distaste for planning (E_plan).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<ImpactSpec>,
    /// What makes a character expect the short or the long end of a time interval (E_opt).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimism: Option<ImpactSpec>,
    /// How far feelings move the weight of risk (δ), from 0 to 1. Default 0.9.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk_sway: Option<f32>,
    /// How far feelings move the weight of time (λ), from 0 to 1. Default 0.5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_sway: Option<f32>,
    /// How far feelings move the weight of planning (φ), from 0 to 1. Default 0.5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan_sway: Option<f32>,
    /// How far optimism moves the expected time (σ), from 0 to 1. Default 0.5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimism_sway: Option<f32>,
    /// How soon a delay weighs fully (μ), per second, from 0 to 1000. Default 0.2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_discount: Option<f32>,
    /// How soon planning effort weighs fully (ω), from 0 to 1000. Default 0.2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan_discount: Option<f32>,
    /// How much risk counts in the total, from 0 to 1000. Default 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk_weight: Option<f32>,
    /// How much time counts in the total, from 0 to 1000. Default 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_weight: Option<f32>,
    /// How much planning counts in the total, from 0 to 1000. Default 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan_weight: Option<f32>,
    /// The chance of taking the best option left (a), from 0.5 to 1. Default 0.7.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decisiveness: Option<f32>,
}

/// A ready-made choice of which emotions bear on which factor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Preset {
    /// As `Fighter`, and anger and joy make for boldness too, and anger for haste and optimism.
    #[default]
    General,
    /// The paper's fighter. Distress makes for boldness and fear for caution, both for haste and
    /// pessimism, joy for optimism, and fatigue for simple plans.
    Fighter,
}

impl From<Preset> for EmotionalSpec {
    fn from(preset: Preset) -> Self {
        Self {
            preset: Some(preset),
            ..Self::default()
        }
    }
}

/// One consideration in the score of a utility selector's option: a reading put through a curve.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ScoreSpec {
    /// The emotion to read; `stress` and `fatigue` are among them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feel: Option<Name>,
    /// The blackboard key to read instead. A flag counts 0 or 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Name>,
    /// An expression to read instead, such as `fear * (1 - health / 10)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expression: Option<String>,
    /// The readings that count as 0 and as 1. Default `[0, 1]`; it may run downwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// The response to the reading. Default linear.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curve: Option<CurveSpec>,
    /// Whether to use 1 minus the response.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invert: Option<bool>,
}

impl ScoreSpec {
    /// The level of an emotion.
    pub fn feel(emotion: impl Into<Name>) -> Self {
        Self {
            feel: Some(emotion.into()),
            ..Self::default()
        }
    }

    /// A number on the blackboard.
    pub fn value(key: impl Into<Name>) -> Self {
        Self {
            value: Some(key.into()),
            ..Self::default()
        }
    }

    /// The value of an expression.
    pub fn expression(expression: impl Into<String>) -> Self {
        Self {
            expression: Some(expression.into()),
            ..Self::default()
        }
    }

    /// With the readings that count as 0 and as 1.
    #[must_use]
    pub fn with_range(self, zero: f64, one: f64) -> Self {
        Self {
            range: Some([zero, one]),
            ..self
        }
    }

    /// With a response curve.
    #[must_use]
    pub fn with_curve(self, curve: CurveSpec) -> Self {
        Self {
            curve: Some(curve),
            ..self
        }
    }

    /// With 1 minus the response.
    #[must_use]
    pub fn invert(self) -> Self {
        Self {
            invert: Some(true),
            ..self
        }
    }
}
