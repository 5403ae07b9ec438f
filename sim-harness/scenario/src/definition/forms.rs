//! Amounts, bounds, times, targets and cells, which may each be written in several forms.

use std::fmt;
use std::marker::PhantomData;

use affect_core::{Name, Place};
use pathfind::Cell;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IntoDeserializer, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use super::spec::ConditionRef;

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

/// A number, or else a `T` that is written as text or a table.
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(untagged, inline)
)]
pub(crate) enum FigureOr<T> {
    Figure(f64),
    Other(T),
}

/// A number, or a measure to compare with.
pub(crate) type BoundSpec = FigureOr<ConditionRef>;
/// Seconds, or a date.
pub(crate) type TimeSpec = FigureOr<String>;

impl<T> Default for FigureOr<T> {
    fn default() -> Self {
        Self::Figure(0.0)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for FigureOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = FigureOr<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number")
            }

            fn visit_i64<E: Error>(self, whole: i64) -> Result<Self::Value, E> {
                self.visit_f64(whole as f64)
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
                Ok(FigureOr::Figure(number))
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
                match text.trim().parse::<f64>() {
                    Ok(_) => Err(E::invalid_type(Unexpected::Str(text), &self)),
                    Err(_) => T::deserialize(text.into_deserializer()).map(FigureOr::Other),
                }
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(FigureOr::Other)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}

/// The name of a target, or a place. That goes by its written form, such as `[9, 1]`, wherever a name may stand.
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(with = "TargetSchema", inline)
)]
pub struct TargetSpec(pub(crate) Name);

#[cfg(feature = "unstable-schemas")]
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline)]
#[allow(dead_code)]
enum TargetSchema {
    Name(Name),
    Place(Vec<f64>),
}

impl TargetSpec {
    /// The place that `name` is the written form of.
    pub(crate) fn place(name: &Name) -> Option<Place> {
        let numbers = name
            .as_str()
            .trim()
            .strip_prefix('[')?
            .strip_suffix(']')?
            .split(',');
        let numbers: Option<Vec<f64>> = numbers.map(|number| number.trim().parse().ok()).collect();
        Place::from_written(&numbers?).ok()
    }
}

impl<'de> Deserialize<'de> for TargetSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = TargetSpec;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name in quotes, or a place [x, y]")
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<TargetSpec, E> {
                Name::deserialize(name.into_deserializer()).map(TargetSpec)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<TargetSpec, A::Error> {
                let numbers = Vec::deserialize(SeqAccessDeserializer::new(items))?;
                let place = Place::from_written(&numbers).map_err(A::Error::custom)?;
                Ok(TargetSpec(place.to_string().into()))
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
