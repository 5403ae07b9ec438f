//! Values that people may write in a short or a long form.
//!
//! serde's untagged enums buffer their input, which loses both its position and the real error.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{KeyPath, Name};

/// A bare name, or a table that says more.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(inline)
)]
#[serde(untagged)]
pub enum NameOr<T> {
    /// The short form.
    Name(Name),
    /// The long form.
    Table(T),
}

impl<T> From<&str> for NameOr<T> {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for NameOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = NameOr<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name or a table")
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
                Ok(name.into())
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(NameOr::Table)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}

/// A bare number, or a table that says more.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(inline)
)]
#[serde(untagged)]
pub enum NumberOr<T> {
    /// The short form.
    Number(f32),
    /// The long form.
    Table(T),
}

impl<T> From<f32> for NumberOr<T> {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for NumberOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = NumberOr<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number or a table")
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
                Ok(NumberOr::Number(number as f32))
            }

            fn visit_i64<E: Error>(self, whole: i64) -> Result<Self::Value, E> {
                self.visit_f64(whole as f64)
            }

            fn visit_u64<E: Error>(self, whole: u64) -> Result<Self::Value, E> {
                self.visit_f64(whole as f64)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(NumberOr::Table)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}

/// One name or table, or a list of them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(inline)
)]
#[serde(untagged)]
pub enum OneOrMany<T> {
    /// The short form.
    One(T),
    /// The long form.
    Many(Vec<T>),
}

impl<T> OneOrMany<T> {
    /// The items, however they were written.
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }

    /// The items of the value at `path`, each with its own path.
    #[doc(hidden)]
    pub fn located<'a>(
        &'a self,
        path: &KeyPath,
    ) -> impl Iterator<Item = (&'a T, KeyPath)> + use<'a, T> {
        let (path, is_list) = (path.clone(), matches!(self, Self::Many(_)));
        let each = self.as_slice().iter().enumerate();
        each.map(move |(index, item)| {
            (
                item,
                if is_list {
                    path.index(index)
                } else {
                    path.clone()
                },
            )
        })
    }
}

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = OneOrMany<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name, a table or a list")
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
                T::deserialize(StrDeserializer::new(name)).map(OneOrMany::One)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(OneOrMany::One)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(items)).map(OneOrMany::Many)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}
