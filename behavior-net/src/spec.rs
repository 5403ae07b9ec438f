//! A network as it is written, unchecked. Wherever a state is named, a leading `!` negates it.

use std::fmt;

use affect_core::{Format, ImpactSpec, Name, NameOr, OneOrMany, Table};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::argument::Argument;

/// A whole network file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NetworkSpec {
    /// The version of the file's shape.
    pub(crate) format: Format<1>,
    /// Emotions and needs beyond the built-in ones.
    pub emotions: Vec<Name>,
    /// States that start false and that only this network's behaviors change.
    /// Only [`Network::warnings`](crate::Network::warnings) reads this.
    pub internal: Vec<Name>,
    /// The constants of spreading and selection.
    pub params: ParamsSpec,
    /// How feelings bend them.
    pub emotional: EmotionalSpec,
    /// How much there is of each resource. One that is not listed has 1.
    pub resources: Table<f64>,
    /// For a state, the states that are at least as true as it. An effect on it counts for them too.
    pub implications: Table<OneOrMany<Name>>,
    /// What the character wants.
    pub goals: Table<GoalSpec>,
    /// What it can do.
    pub behaviors: Table<BehaviorSpec>,
}

/// Something that a character wants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GoalSpec {
    /// Static importance (I_s), from 0 to 1. The default is 1.
    pub importance: f32,
    /// The states that it wants true.
    pub wants: OneOrMany<Name>,
    /// The states whose truths multiply its importance (I_d).
    pub relevance: OneOrMany<Name>,
}

impl Default for GoalSpec {
    fn default() -> Self {
        Self {
            importance: 1.0,
            wants: OneOrMany::default(),
            relevance: OneOrMany::default(),
        }
    }
}

/// Something that a character can do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BehaviorSpec {
    /// What the host should do for it, if that is not its own name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Name>,
    /// Passed to the host as written.
    pub args: Table<Argument>,
    /// Its preconditions.
    pub needs: OneOrMany<Name>,
    /// What it may bring about. A bare state is certain and immediate.
    pub effects: OneOrMany<NameOr<EffectSpec>>,
    /// The strength, from −10 to 10, with which each emotion favours it.
    pub influences: Table<f32>,
    /// How much it takes of each resource. Behaviors that name none exclude each other.
    pub resources: Table<f64>,
}

/// One possible outcome of a behavior.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EffectSpec {
    /// The state that comes true.
    pub state: Name,
    /// How likely that is, from 0 to 1. The default is 1.
    #[serde(default = "certain")]
    pub probability: f32,
    /// How good it seems, from −1 to 1. Optimists expect good effects more, and sooner.
    #[serde(default)]
    pub benevolence: f32,
    /// How long it takes to come true.
    #[serde(default)]
    pub delay: DelaySpec,
}

impl EffectSpec {
    /// A certain, neutral and immediate effect.
    pub fn new(state: impl Into<Name>) -> Self {
        Self {
            state: state.into(),
            probability: certain(),
            benevolence: 0.0,
            delay: DelaySpec::default(),
        }
    }
}

fn certain() -> f32 {
    1.0
}

/// The earliest and the latest delay in seconds, written `[7, 9]`, or `8` if they are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct DelaySpec(pub f64, pub f64);

#[cfg(feature = "unstable-schemas")]
impl schemars::JsonSchema for DelaySpec {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "DelaySpec".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "type": "number" }, generator.subschema_for::<[f64; 2]>()] })
    }
}

impl<'de> Deserialize<'de> for DelaySpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberOrPair;

        impl<'de> Visitor<'de> for NumberOrPair {
            type Value = DelaySpec;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("seconds, or [earliest, latest]")
            }

            fn visit_i64<E: Error>(self, seconds: i64) -> Result<DelaySpec, E> {
                self.visit_f64(seconds as f64)
            }

            fn visit_u64<E: Error>(self, seconds: u64) -> Result<DelaySpec, E> {
                self.visit_f64(seconds as f64)
            }

            fn visit_f64<E: Error>(self, seconds: f64) -> Result<DelaySpec, E> {
                Ok(DelaySpec(seconds, seconds))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<DelaySpec, A::Error> {
                let bounds = std::iter::from_fn(|| list.next_element().transpose());
                match bounds.collect::<Result<Vec<f64>, _>>()?[..] {
                    [earliest, latest] => Ok(DelaySpec(earliest, latest)),
                    ref other => Err(Error::invalid_length(other.len(), &self)),
                }
            }
        }

        deserializer.deserialize_any(NumberOrPair)
    }
}

/// The constants of a network, as they are for a calm character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ParamsSpec {
    /// Share of activation that a helpful link passes on (γ), from 0 to 0.999.
    pub gamma: f32,
    /// Share that a harmful link passes on, as inhibition (δ), from 0 to 0.999.
    pub delta: f32,
    /// Share of last cycle's activation that a behavior keeps (β), from 0 to 0.999.
    pub beta: f32,
    /// The threshold that a behavior must exceed right after a choice (θ).
    pub theta: f32,
    /// How far a threshold falls in a cycle without a choice (Δθ).
    pub delta_theta: f32,
    /// The lowest that a threshold falls. A character does nothing rather than something weaker.
    pub theta_floor: f32,
    /// Impatience (r), per second. An effect that is 1/r seconds away counts half; 0 ignores time.
    pub discount_rate: f32,
    /// The curve through which behaviors pass activation on.
    pub sigmoid: SigmoidShape,
    /// Its steepness (B), from 0.1 to 50.
    pub sigmoid_gain: f32,
    /// Where it is steepest (μ), from 0 to 1.
    pub sigmoid_midpoint: f32,
    /// The share of its standing that a behavior keeps when it fails, from 0 to 1.
    pub after_failure: f32,
    /// Seconds in which it regains half of what it has lost.
    pub recovery: f64,
}

impl Default for ParamsSpec {
    fn default() -> Self {
        Self {
            gamma: 0.8,
            delta: 0.7,
            beta: 0.5,
            theta: 0.8,
            delta_theta: 0.1,
            theta_floor: 0.0,
            discount_rate: 0.0,
            sigmoid: SigmoidShape::default(),
            sigmoid_gain: 5.0,
            sigmoid_midpoint: 0.55,
            after_failure: 0.5,
            recovery: 10.0,
        }
    }
}

/// Which curve behaviors pass activation through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SigmoidShape {
    /// Stretched to run from (0, 0) to (1, 1), so that an unwanted behavior passes nothing on.
    #[default]
    Normalized,
    /// As the paper prints it. It is above zero everywhere.
    Printed,
}

/// How feelings bend a network. A list that is left out is the paper's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EmotionalSpec {
    /// How far feelings move γ, δ, β and Δθ (k), from 0 to 1.
    pub on_params: f32,
    /// How far optimism moves probabilities (K), from 0 to 1.
    pub on_probabilities: f32,
    /// How far optimism moves an expected delay towards an end of its interval (c), from 0 to 1.
    pub on_delays: f32,
    /// What moves γ. By default nothing does while time is discounted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gamma: Option<ImpactSpec>,
    /// What moves δ. By default nothing does while time is discounted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta: Option<ImpactSpec>,
    /// What moves β.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beta: Option<ImpactSpec>,
    /// What moves Δθ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta_theta: Option<ImpactSpec>,
    /// What moves the discount rate (E_k).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discount_rate: Option<ImpactSpec>,
    /// What makes for optimism (E_I).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimism: Option<ImpactSpec>,
}

impl Default for EmotionalSpec {
    fn default() -> Self {
        Self {
            on_params: 1.0,
            on_probabilities: 0.5,
            on_delays: 1.0,
            gamma: None,
            delta: None,
            beta: None,
            delta_theta: None,
            discount_rate: None,
            optimism: None,
        }
    }
}
