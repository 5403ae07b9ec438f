//! Amounts and cells, which may each be written in several forms.

use std::fmt;

use affect_core::Name;
use pathfind::Cell;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A number, or two to draw between.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(with = "behavior_net::DelaySpec", inline)
)]
pub struct AmountSpec(pub [f64; 2]);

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
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(untagged)
)]
pub enum CellsSpec {
    One(Cell),
    Zone(Name),
    Shape(ShapeSpec),
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ShapeSpec {
    /// One corner of a rectangle.
    pub from: Option<Cell>,
    /// The opposite corner, which is included.
    pub to: Option<Cell>,
    /// The cells that are marked so on the map.
    pub mark: Option<String>,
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
