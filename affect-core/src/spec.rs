//! A temperament as written.

use serde::{Deserialize, Serialize};

use crate::{
    BigFive, Convention, CurveSpec, EverydayMoodSpec, Name, StressSpec, Table, WrittenMoods,
    spec_with_moods,
};

spec_with_moods! {
    /// What a [`Temperament`](crate::Temperament) is compiled from. The default is a neutral character.
    #[derive(Clone, Debug, Default, PartialEq, Serialize)]
    #[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
    #[serde(default, deny_unknown_fields)]
    #[non_exhaustive]
    pub struct TemperamentSpec {
        /// Emotions beyond the built-in ones.
        pub emotions: Vec<Name>,
        /// The traits that set the resting mood.
        pub personality: BigFive,
        /// How the mood moves and gets its tag.
        pub mood: MoodSpec,
        /// How emotions rise, fade and bear on each other.
        pub signals: SignalSpec,
        /// What strains it. Without this, `stress` and `fatigue` are emotions like any other.
        pub stress: Option<StressSpec>,
    }
}

/// How a mood moves and gets its tag.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MoodSpec {
    /// How the Big Five become the resting mood.
    pub convention: Option<Convention>,
    /// Seconds in which the mood comes halfway back to rest, in tangent space. The default is 120.
    pub half_life: Option<f64>,
    /// Whether the mood comes back to rest at all. The default is true.
    pub decays: Option<bool>,
    /// How much nearer another tag must be before it takes over, from 0 to 1. The default is 0.05.
    pub margin: Option<f32>,
    /// For a tag, the emotions that it keeps at or above a level while it lasts.
    pub sustains: Table<Table<f32>>,
    /// For a tag, the more general one that it falls back to.
    pub parents: Table<Name>,
    /// For an emotion, the push that it gives the mood in place of the built-in one.
    pub pushes: Table<[f32; 3]>,
    /// The everyday moods, which a file lists under `moods`. The default spec is the stock mood of its name.
    #[serde(skip_serializing_if = "Table::is_empty")]
    #[cfg_attr(feature = "unstable-schemas", schemars(skip))]
    pub everyday: Table<EverydayMoodSpec>,
    /// How much of its first emotion brings on an everyday mood, as summed intensities from 0.01 to 10. The default is 0.5.
    pub threshold: Option<f32>,
    /// For an emotion, how many times longer it keeps up an everyday mood when its cause is rated ±1.
    /// The default is 30 for distress, pity and fears_confirmed, 10 for shame, anger and joy, and otherwise 1.
    pub lasting: Table<f32>,
}

/// How emotions rise, fade and bear on each other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SignalSpec {
    /// The phases of every emotion's signals.
    pub envelope: EnvelopeSpec,
    /// For an emotion, the phases that differ from `envelope`.
    pub envelopes: Table<EnvelopeSpec>,
    /// For an emotion, the others that start with it, each at a share of its intensity from −1 to 1.
    pub correlations: Table<Table<f32>>,
    /// How present emotions change new signals, applied in order.
    pub filters: Vec<FilterSpec>,
    /// How many signals live at once before they merge, from 1 to 1024. The default is 32.
    pub limit: Option<usize>,
}

/// The phases of a signal, in seconds. An absent one keeps its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EnvelopeSpec {
    /// Before anything is felt. The default is 0.
    pub delay: Option<f64>,
    /// From nothing to the peak. The default is 0.25.
    pub attack: Option<f64>,
    /// At the peak. The default is 2.
    pub sustain: Option<f64>,
    /// From the peak to nothing. The default is 8.
    pub decay: Option<f64>,
}

/// One present emotion's effect on new signals of another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FilterSpec {
    /// The emotion whose new signals change.
    pub emotion: Name,
    /// The emotion whose level decides by how much.
    pub by: Name,
    /// What changes.
    #[serde(default)]
    pub changes: SignalParameter,
    /// What it is multiplied by when `by` is at 1, from 0 to 100. At 0 it is left as it is.
    pub factor: f32,
    /// How the factor sets in between those ends.
    #[serde(default)]
    pub curve: CurveSpec,
}

impl FilterSpec {
    /// A linear filter by which `by` multiplies the intensity of `emotion` by up to `factor`.
    pub fn new(emotion: impl Into<Name>, by: impl Into<Name>, factor: f32) -> Self {
        Self {
            emotion: emotion.into(),
            by: by.into(),
            changes: SignalParameter::Intensity,
            factor,
            curve: CurveSpec::Linear,
        }
    }
}

/// The five parameters of a signal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SignalParameter {
    /// The height of the peak.
    #[default]
    Intensity,
    /// The time before anything is felt.
    Delay,
    /// The time from nothing to the peak.
    Attack,
    /// The time at the peak.
    Sustain,
    /// The time from the peak to nothing.
    Decay,
}
