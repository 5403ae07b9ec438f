//! How a kind of character remembers.

use std::time::Duration;

use affect_core::{GameTime, Intensity, KeyPath, Problems, seconds};
use serde::{Deserialize, Serialize};

use super::Memory;
use crate::Preset;

/// How events are remembered, forgotten and relived.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MemorySpec {
    /// How many memories it holds, from 0 to 4096. The default is 32.
    pub capacity: Option<usize>,
    /// How much an event's strongest emotion adds to its importance, from 0 to 1, the default.
    pub from_feeling: Option<f32>,
    /// The seconds in which a memory of importance 0 fades to 1/e. The default is 60.
    pub shortest: Option<f64>,
    /// The same for importance 1. In between it grows geometrically. The default is 30 days.
    pub longest: Option<f64>,
    /// The importance below which an event is not kept, and the retention below which it is gone,
    /// from 0.001 to 1. The default is 0.05.
    pub floor: Option<f32>,
    /// How much more easily a memory comes to mind when its emotions are all felt now, from 0 to 100. The default is 2.
    pub congruence: Option<f32>,
    /// How far from a memory's place it is relived and weighs on routes. The default is 3.
    pub radius: Option<f32>,
    /// If given, places bring their memories back.
    pub ecphory: Option<EcphorySpec>,
}

/// Gomes's location ecphory: near the place of a memory, it is appraised again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EcphorySpec {
    /// Seconds that must pass since it happened or was last relived. The default is 60.
    pub after: Option<f64>,
    /// How strongly it is felt beside the first time, from 0 to 1. The default is 0.5.
    pub strength: Option<f32>,
    /// The share of its force that each reliving takes away, from 0.01 to 1. The default is 0.2.
    pub extinction: Option<f32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Remembering {
    pub(crate) capacity: usize,
    pub(crate) from_feeling: f32,
    shortest: f64,
    /// The logarithm of how many times longer the longest lasts.
    growth: f64,
    pub(crate) floor: f32,
    /// How many times S a memory takes to fall to the floor.
    span: f64,
    pub(crate) congruence: f32,
    pub(crate) radius: f32,
    pub(crate) ecphory: Option<Ecphory>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ecphory {
    pub(crate) after: Duration,
    pub(crate) strength: f32,
    pub(crate) extinction: f32,
}

impl Remembering {
    pub(crate) fn compile(settings: &MemorySpec, preset: Preset, problems: &mut Problems) -> Self {
        let path = KeyPath::root().key("memory");
        let mut number = |path: KeyPath, value: f32, range| problems.within(&path, value, range);
        let from_feeling = number(
            path.key("from_feeling"),
            settings.from_feeling.unwrap_or(1.0),
            0.0..=1.0,
        );
        let floor = number(
            path.key("floor"),
            settings.floor.unwrap_or(0.05),
            0.001..=1.0,
        );
        let congruence = number(
            path.key("congruence"),
            settings.congruence.unwrap_or(2.0),
            0.0..=100.0,
        );
        let radius = number(
            path.key("radius"),
            settings.radius.unwrap_or(3.0),
            0.0..=16_384.0,
        );
        let inner = path.key("ecphory");
        let ecphory = settings.ecphory.as_ref().map(|ecphory| {
            let strength = number(
                inner.key("strength"),
                ecphory.strength.unwrap_or(0.5),
                0.0..=1.0,
            );
            // Without extinction a character who stays put would relive it for ever.
            (
                ecphory.after,
                strength,
                number(
                    inner.key("extinction"),
                    ecphory.extinction.unwrap_or(0.2),
                    0.01..=1.0,
                ),
            )
        });
        let mut time =
            |path: KeyPath, value: f64, least: f64| problems.within(&path, value, least..=1e9);
        let shortest = time(
            path.key("shortest"),
            settings
                .shortest
                .unwrap_or(60.0_f64.min(settings.longest.unwrap_or(60.0).max(0.001))),
            0.001,
        );
        let longest = time(
            path.key("longest"),
            settings.longest.unwrap_or(shortest.max(30.0 * 86_400.0)),
            shortest,
        );
        let ecphory = ecphory.map(|(after, strength, extinction)| Ecphory {
            after: seconds(time(inner.key("after"), after.unwrap_or(60.0), 0.001))
                .unwrap_or_default(),
            strength,
            extinction,
        });
        let capacity = settings
            .capacity
            .unwrap_or(if preset == Preset::Thesis { 0 } else { 32 });
        let capacity = problems.within(&path.key("capacity"), capacity, 0..=4096);
        Self {
            capacity,
            from_feeling,
            shortest,
            growth: libm::log(longest / shortest),
            floor,
            span: -libm::log(floor.into()),
            congruence,
            radius,
            ecphory,
        }
    }

    /// S, for a memory of this importance.
    pub(crate) fn lasts(&self, importance: Intensity) -> GameTime {
        GameTime::from_nanos(
            (self.shortest * libm::exp(self.growth * f64::from(importance.get())) * 1e9) as u64,
        )
    }

    /// Whether `memory` is still above the floor.
    #[inline]
    pub(crate) fn keeps(&self, memory: &Memory, now: GameTime) -> bool {
        let (age, lasts) = (
            now.as_nanos().saturating_sub(memory.learned.as_nanos()),
            memory.lasts.as_nanos(),
        );
        // Most are young, which whole numbers tell sooner.
        memory.is_pinned
            || age <= lasts && self.span >= 1.0
            || age as f64 <= lasts as f64 * self.span
    }
}
