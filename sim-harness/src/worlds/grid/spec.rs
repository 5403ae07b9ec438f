//! A scenario as written. `docs/scenarios.md` explains every key.

use std::collections::BTreeMap;
use std::fmt;

use affect_core::{Format, Name, NameOr, OneOrMany, Table};
use appraisal::{EventSpec, ProfileSpec};
use pathfind::{Cell, RoutingSpec, Topology};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::NetworkSettings;
use crate::load::{BrainSpec, GroundSpec, MapSettings, TileSpec};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ScenarioSpec {
    #[serde(rename = "format")]
    _format: Format<1>,
    pub(crate) title: Option<String>,
    pub(crate) about: Option<String>,
    pub(crate) tick: Option<f64>,
    pub(crate) ticks: Option<u64>,
    pub(crate) seed: Option<u64>,
    pub(crate) appraisal: Option<bool>,
    pub(crate) player: Option<Name>,
    pub(crate) emotions: Vec<Name>,
    pub(crate) map: MapSpec,
    pub(crate) zones: Table<ZoneSpec>,
    pub(crate) layers: Table<LayerSpec>,
    pub(crate) stats: Table<StatSpec>,
    pub(crate) characters: Table<CharacterSpec>,
    pub(crate) things: Table<ThingSpec>,
    pub(crate) conditions: Table<ConditionRef>,
    pub(crate) actions: Table<ActionSpec>,
    pub(crate) events: Table<OneOrMany<EventSpec>>,
    pub(crate) timeline: Vec<CueSpec>,
    pub(crate) endings: Vec<EndingSpec>,
    pub(crate) expect: Vec<ExpectSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MapSpec {
    pub(crate) rows: Option<OneOrMany<String>>,
    pub(crate) file: Option<String>,
    pub(crate) legend: BTreeMap<String, GroundSpec>,
    pub(crate) neighbours: Option<Topology>,
    solid_layers: Option<OneOrMany<Name>>,
    solid_tiles: Option<Vec<TileSpec>>,
    level: Option<Name>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ZoneSpec {
    pub(crate) area: Option<CellsSpec>,
    pub(crate) emits: Option<EmitSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LayerSpec {
    pub(crate) distance: Option<Name>,
    pub(crate) objects: Option<Table<f32>>,
    pub(crate) visibility: Option<f32>,
    pub(crate) reach: Option<f32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StatSpec {
    pub(crate) start: Option<f64>,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    pub(crate) per_second: f64,
    pub(crate) feels: Option<Name>,
    pub(crate) when_empty: Option<OutcomeSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CharacterSpec {
    pub(crate) profile: ProfileSpec,
    pub(crate) brain: Option<BrainSpec>,
    pub(crate) network: NetworkSettings,
    pub(crate) groups: Vec<Name>,
    pub(crate) stats: Table<f64>,
    pub(crate) start: Option<CellsSpec>,
    pub(crate) count: Option<u32>,
    pub(crate) sight: Option<f32>,
    pub(crate) speed: Option<f32>,
    pub(crate) routes: Option<RoutingSpec>,
    pub(crate) replan: Option<f64>,
    pub(crate) watches: Option<Name>,
    pub(crate) team: Option<Name>,
    pub(crate) sneaks: bool,
    pub(crate) emits: Option<EmitSpec>,
    pub(crate) can: Option<Vec<Name>>,
    pub(crate) reaction: f64,
    pub(crate) cornered: Option<ConditionRef>,
    pub(crate) rests: Option<ConditionRef>,
    pub(crate) loads: OneOrMany<LoadSpec>,
    pub(crate) deadline: OneOrMany<DeadlineSpec>,
    pub(crate) instincts: Table<OutcomeSpec>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LoadSpec {
    pub(crate) reservoir: Name,
    pub(crate) load: Option<f32>,
    #[serde(rename = "while")]
    pub(crate) during: Option<ConditionRef>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DeadlineSpec {
    pub(crate) takes: f64,
    pub(crate) at: f64,
    #[serde(rename = "while")]
    pub(crate) during: Option<ConditionRef>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ThingSpec {
    pub(crate) groups: Vec<Name>,
    pub(crate) stats: Table<f64>,
    pub(crate) start: Option<CellsSpec>,
    pub(crate) count: Option<u32>,
    pub(crate) emits: Option<EmitSpec>,
}

/// A named condition, perhaps with `!` before it, or one written in place.
pub(crate) type ConditionRef = NameOr<Box<ConditionSpec>>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ConditionSpec {
    pub(crate) sees: Option<Name>,
    pub(crate) seen_by: Option<Name>,
    pub(crate) count: Option<Name>,
    pub(crate) distance: Option<Name>,
    pub(crate) at: Option<Name>,
    pub(crate) stat: Option<Name>,
    pub(crate) mood: Option<Name>,
    pub(crate) feels: Option<Name>,
    pub(crate) relation: Option<Name>,
    pub(crate) remembers: Option<Name>,
    pub(crate) goal: Option<Name>,
    pub(crate) response: Option<Name>,
    pub(crate) stimulus: Option<Name>,
    pub(crate) coping: Option<Name>,
    pub(crate) reaches: Option<Name>,
    pub(crate) doing: Option<Name>,
    pub(crate) did: Option<Name>,
    pub(crate) clock: Option<ClockUnit>,
    pub(crate) all: Option<Vec<ConditionRef>>,
    pub(crate) any: Option<Vec<ConditionRef>>,
    pub(crate) not: Option<ConditionRef>,
    pub(crate) of: Option<Name>,
    pub(crate) within: Option<f32>,
    pub(crate) above: Option<f64>,
    pub(crate) below: Option<f64>,
    pub(crate) at_least: Option<f64>,
    pub(crate) at_most: Option<f64>,
    pub(crate) ramp: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ClockUnit {
    Seconds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verb {
    #[default]
    Wait,
    GoTo,
    Follow,
    Flee,
    Wander,
    Say,
}

/// The keys of an outcome, wherever they stand.
#[derive(Clone, Copy)]
pub(crate) struct OutcomeKeys<'a> {
    pub(crate) effects: &'a [EffectSpec],
    pub(crate) event: Option<&'a Name>,
    pub(crate) strength: Option<f32>,
    pub(crate) covert: bool,
    pub(crate) text: Option<&'a str>,
}

/// A spec with the keys of an outcome among its own. serde's `flatten` would lose their lines.
macro_rules! with_outcome {
    ($name:ident { $($field:ident: $kind:ty,)* }) => {
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct $name {
            $(pub(crate) $field: $kind,)*
            effects: OneOrMany<EffectSpec>,
            event: Option<Name>,
            strength: Option<f32>,
            covert: bool,
            text: Option<String>,
        }

        impl $name {
            pub(crate) fn outcome(&self) -> OutcomeKeys<'_> {
                OutcomeKeys {
                    effects: self.effects.as_slice(),
                    event: self.event.as_ref(),
                    strength: self.strength,
                    covert: self.covert,
                    text: self.text.as_deref(),
                }
            }
        }
    };
}

with_outcome!(OutcomeSpec {});

with_outcome!(ActionSpec {
    verb: Verb,
    target: Option<Name>,
    range: Option<f32>,
    needs: Option<ConditionRef>,
    duration: Option<f64>,
    chance: Option<f32>,
    pace: Option<f32>,
    intent: Option<String>,
    refusal: Option<String>,
    onset: Option<OutcomeSpec>,
    miss: Option<OutcomeSpec>,
});

with_outcome!(EmitSpec {
    every: Option<f64>,
    within: Option<f32>,
});

with_outcome!(CueSpec {
    at: f64,
    every: Option<f64>,
    until: Option<f64>,
    source: Option<Name>,
    target: Option<Name>,
    needs: Option<ConditionRef>,
});

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EffectSpec {
    pub(crate) stat: Option<Name>,
    pub(crate) feel: Option<Name>,
    pub(crate) move_to: Option<Name>,
    pub(crate) remove: Option<Role>,
    pub(crate) block: Option<Name>,
    pub(crate) open: Option<Name>,
    pub(crate) tell: Option<Name>,
    pub(crate) blame: Option<Name>,
    pub(crate) forget: Option<Name>,
    pub(crate) refill: Option<Name>,
    pub(crate) relieve: Option<Name>,
    pub(crate) relation: Option<f32>,
    pub(crate) add: Option<AmountSpec>,
    pub(crate) set: Option<AmountSpec>,
    pub(crate) on: Option<Role>,
}

/// A part in an outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    #[default]
    #[serde(rename = "self")]
    Source,
    Target,
}

impl Role {
    pub(super) fn other(self) -> Self {
        if self == Self::Source {
            Self::Target
        } else {
            Self::Source
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EndingSpec {
    pub(crate) name: Option<Name>,
    pub(crate) who: Option<Name>,
    pub(crate) when: Option<ConditionRef>,
    pub(crate) text: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ExpectSpec {
    pub(crate) who: Option<Name>,
    pub(crate) sometime: Option<ConditionRef>,
    pub(crate) always: Option<ConditionRef>,
    pub(crate) never: Option<ConditionRef>,
    pub(crate) finally: Option<ConditionRef>,
    pub(crate) from: Option<f64>,
    pub(crate) by: Option<f64>,
}

/// A number, or two to draw between.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AmountSpec(pub(crate) [f64; 2]);

impl<'de> Deserialize<'de> for AmountSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = AmountSpec;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number or a list of two")
            }

            fn visit_i64<E: Error>(self, whole: i64) -> Result<AmountSpec, E> {
                self.visit_f64(whole as f64)
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<AmountSpec, E> {
                Ok(AmountSpec([number; 2]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<AmountSpec, A::Error> {
                Deserialize::deserialize(SeqAccessDeserializer::new(items)).map(AmountSpec)
            }
        }

        deserializer.deserialize_any(Either)
    }
}

#[derive(Debug)]
pub(crate) enum CellsSpec {
    One(Cell),
    Zone(Name),
    Shape(ShapeSpec),
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ShapeSpec {
    pub(crate) from: Option<Cell>,
    pub(crate) to: Option<Cell>,
    pub(crate) mark: Option<String>,
}

impl<'de> Deserialize<'de> for CellsSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct AnyForm;

        impl<'de> Visitor<'de> for AnyForm {
            type Value = CellsSpec;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("[x, y], a zone's name, { from, to } or { mark }")
            }

            fn visit_str<E: Error>(self, zone: &str) -> Result<CellsSpec, E> {
                Ok(CellsSpec::Zone(zone.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<CellsSpec, A::Error> {
                Cell::deserialize(SeqAccessDeserializer::new(items)).map(CellsSpec::One)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<CellsSpec, A::Error> {
                ShapeSpec::deserialize(MapAccessDeserializer::new(map)).map(CellsSpec::Shape)
            }
        }

        deserializer.deserialize_any(AnyForm)
    }
}

impl ActionSpec {
    /// The action that is nothing but its verb.
    pub(super) fn bare(verb: Verb) -> Self {
        Self {
            verb,
            ..Self::default()
        }
    }
}

impl MapSpec {
    pub(crate) fn settings(&self) -> MapSettings {
        MapSettings {
            neighbours: self.neighbours,
            legend: self.legend.clone(),
            solid_layers: self
                .solid_layers
                .as_ref()
                .map(|layers| layers.as_slice().to_vec()),
            solid_tiles: self.solid_tiles.clone(),
            level: self.level.clone(),
        }
    }
}
