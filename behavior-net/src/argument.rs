//! The values that a behavior passes to its host.

use std::fmt;

use affect_core::Name;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One of a behavior's `args`. The network gives it no meaning.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(untagged)
)]
#[non_exhaustive]
pub enum Argument {
    /// `2.5`. In a compiled network it is finite.
    Number(f64),
    /// `true`
    Flag(bool),
    /// `"gate"`, or any other text.
    Name(Name),
    /// `[x, y]`, `[x, y, area]` or `[x, y, area, z]`. In a compiled network it is one of those.
    Place(Vec<f64>),
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Name(name) => name.fmt(f),
            Self::Place(numbers) => write!(f, "{numbers:?}"),
        }
    }
}

impl Serialize for Argument {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(serializer),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Name(name) => name.serialize(serializer),
            Self::Place(numbers) => numbers.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Argument {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyArgument)
    }
}

struct AnyArgument;

impl<'de> Visitor<'de> for AnyArgument {
    type Value = Argument;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, true or false, text, or a place [x, y]")
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Argument, E> {
        Ok(Argument::Flag(flag))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Argument, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Argument, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Argument, E> {
        Ok(Argument::Number(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Argument, E> {
        Ok(Argument::Name(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Argument, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Argument::Place)
    }
}
