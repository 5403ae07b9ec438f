//! A way of routing, as designers write it.

use affect_core::{CurveSpec, Format, Name, Table};
use serde::{Deserialize, Serialize};

/// Which layers a character heeds, and how much. Compile it into a [`Routing`](crate::Routing).
///
/// A cell's multiplier is 1 plus each layer's weight times its value there, and at least `floor`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RoutingSpec {
    /// The version of this form.
    pub(crate) format: Format<1>,
    /// Further emotions that the rest may name.
    pub emotions: Vec<Name>,
    /// The least multiplier, from 0.001 to 1; by default 0.8. A lower one allows longer detours
    /// through pleasant places, and makes searches slower.
    pub floor: f32,
    /// How much dearer than the best a route may be, from 0 (the default) to 100; 0.1 allows a tenth more.
    pub excess: f32,
    /// Where the character has felt what.
    pub emotion_maps: Option<EmotionMapsSpec>,
    /// Where the character has been.
    pub visited: Option<VisitedSpec>,
    /// The places of [its memories](crate::Impressions::set_memories).
    pub memories: Option<WeightSpec>,
    /// Where enemies tend to be.
    pub probability: Option<WeightSpec>,
    /// What can be seen from where enemies tend to be: the knowledge-based visibility map.
    pub exposure: Option<WeightSpec>,
    /// What enemies can see who are in plain view, or whose rounds are known.
    pub watchers: Option<WatchersSpec>,
    /// How sightings become the maps `probability` and `exposure`.
    pub sightings: SightingsSpec,
    /// How to move when exposed.
    pub gait: GaitSpec,
    /// The [layers](crate::Layer) that the game supplies, by name.
    pub shared: Table<WeightSpec>,
}

/// How much a layer counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WeightSpec {
    /// What the layer adds to the multiplier where it is strongest, within ±10⁶; by default 0. Below 0 it attracts.
    pub weight: f32,
    /// What each emotion adds to `weight` at its fullest.
    pub follows: Table<f32>,
}

/// A map per emotion, painted where the character feels it and mixed by what it feels now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EmotionMapsSpec {
    /// What the worst possible place adds to the multiplier, within ±10⁶; by default 10.
    pub weight: f32,
    /// What each emotion adds to `weight` at its fullest.
    pub follows: Table<f32>,
    /// Up to 16 emotions with their weights (w), of which only the ratios count. Below 0 repels and above 0 attracts.
    pub maps: Table<f32>,
    /// How far a map counts only while its emotion is felt (a), from 0 to 1; by default 0.8.
    pub congruence: f32,
    /// Damps weak feelings before they are painted; by default a sigmoid with midpoint 0.4 and width 0.1.
    pub filter: CurveSpec,
    /// How far paint spreads, from 0 to 32 cells; by default 3.
    pub radius: f32,
    /// Seconds of full feeling that a map's peak needs to count in full, from 0.001; by default 1.
    pub imprint: f64,
    /// Seconds in which the maps fade by half, from 0.1; by default they never fade.
    pub half_life: Option<f64>,
    /// The most seconds between two updates that still leave paint; by default 2.
    pub longest_gap: f64,
    /// The most that the maps may take together, from 1024 bytes to 64 MiB; by default 256 KiB.
    pub bytes: u32,
}

/// A map of the time that the character has spent in each place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VisitedSpec {
    /// What a well-known place adds to the multiplier, within ±10⁶; by default 1.
    /// Above 0 makes an explorer, and below 0 a creature of habit.
    pub weight: f32,
    /// What each emotion adds to `weight` at its fullest.
    pub follows: Table<f32>,
    /// How far a visit spreads, from 0 to 32 cells; by default 1.
    pub radius: f32,
    /// Seconds in a place that make it well known, from 0.001; by default 1.
    pub imprint: f64,
    /// Seconds in which the map fades by half, from 0.1; by default it never fades.
    pub half_life: Option<f64>,
    /// The most seconds between two updates that still count as a visit; by default 2.
    pub longest_gap: f64,
    /// The most that the map may take, from 1024 bytes to 64 MiB; by default 64 KiB.
    pub bytes: u32,
}

/// How [`Sightings`](crate::Sightings) are turned into maps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SightingsSpec {
    /// How far a sighting is smeared, from 0 to 32 cells; by default 2.
    pub radius: f32,
    /// The share of the greatest probability that a cell must exceed for the view from it to count (h),
    /// from 0 to 1; by default 0.1. Higher is faster and rougher.
    pub threshold: f32,
    /// How far enemies are taken to see, from 1 to 16384 cells; by default 16.
    pub range: f32,
    /// The share of visibility that is lost, linearly, over that range: from 0 to 1, the default.
    pub falloff: f32,
    /// Seconds in which a sighting fades by half, from 0.1; by default none fades.
    pub half_life: Option<f64>,
    /// The most that sightings off a grid may take, from 1024 bytes to 64 MiB; by default 16 KiB.
    pub bytes: u32,
}

/// How to keep out of the view of [watchers](crate::Watcher).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WatchersSpec {
    /// What being in one's view adds to the multiplier, within ±10⁶; by default 50.
    pub weight: f32,
    /// What each emotion adds to `weight` at its fullest.
    pub follows: Table<f32>,
    /// How many seconds ahead it looks for a better moment to go, from 0 to 120; by default 30.
    /// One who has stood still for longer is not waited for.
    pub patience: f32,
}

/// How [`Gait`](crate::Gait) follows visibility.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GaitSpec {
    /// The speed in the most visible place, as a multiple of that in hiding: from 0.01 to 100, by default 2.
    pub hurry: f32,
    /// The visibility above which to crouch, from 0 to 1; by default 0.5.
    pub crouch_above: f32,
}

impl WeightSpec {
    /// A weight that follows no emotion.
    pub fn new(weight: f32) -> Self {
        Self {
            weight,
            follows: Table::new(),
        }
    }
}

impl Default for RoutingSpec {
    fn default() -> Self {
        Self {
            format: Format,
            emotions: Vec::new(),
            floor: 0.8,
            excess: 0.0,
            emotion_maps: None,
            visited: None,
            memories: None,
            probability: None,
            exposure: None,
            watchers: None,
            sightings: SightingsSpec::default(),
            gait: GaitSpec::default(),
            shared: Table::new(),
        }
    }
}

impl Default for EmotionMapsSpec {
    fn default() -> Self {
        Self {
            weight: 10.0,
            follows: Table::new(),
            maps: Table::new(),
            congruence: 0.8,
            filter: CurveSpec::Sigmoid {
                midpoint: 0.4,
                width: 0.1,
            },
            radius: 3.0,
            imprint: 1.0,
            half_life: None,
            longest_gap: 2.0,
            bytes: 256 << 10,
        }
    }
}

impl Default for VisitedSpec {
    fn default() -> Self {
        Self {
            weight: 1.0,
            follows: Table::new(),
            radius: 1.0,
            imprint: 1.0,
            half_life: None,
            longest_gap: 2.0,
            bytes: 64 << 10,
        }
    }
}

impl Default for SightingsSpec {
    fn default() -> Self {
        Self {
            radius: 2.0,
            threshold: 0.1,
            range: 16.0,
            falloff: 1.0,
            half_life: None,
            bytes: 16 << 10,
        }
    }
}

impl Default for WatchersSpec {
    fn default() -> Self {
        Self {
            weight: 50.0,
            follows: Table::new(),
            patience: 30.0,
        }
    }
}

impl Default for GaitSpec {
    fn default() -> Self {
        Self {
            hurry: 2.0,
            crouch_above: 0.5,
        }
    }
}
