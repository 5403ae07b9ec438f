//! The version number that heads every stored form.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The `format` key of a file or a save: written as `NEWEST`, and refused on reading when newer.
///
/// As a struct's first field it refuses a newer form before the rest can fail to make sense.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Format<const NEWEST: u32>;

/// A training's checkpoint holds a hash of its settings as they print, so this must not change.
impl<const NEWEST: u32> fmt::Debug for Format<NEWEST> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Version")
    }
}

#[cfg(feature = "unstable-schemas")]
impl<const NEWEST: u32> schemars::JsonSchema for Format<NEWEST> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Format {NEWEST}").into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "integer", "minimum": 1, "maximum": NEWEST })
    }
}

impl<const NEWEST: u32> Serialize for Format<NEWEST> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(NEWEST)
    }
}

impl<'de, const NEWEST: u32> Deserialize<'de> for Format<NEWEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::number(deserializer).map(|_| Self)
    }
}

impl<const NEWEST: u32> Format<NEWEST> {
    /// Reads the number itself, for a struct that is written in the oldest format that holds it.
    pub fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
        match u32::deserialize(deserializer)? {
            0 => Err(D::Error::custom("there is no format 0; the first is 1")),
            found if found > NEWEST => {
                let newer = NewerFormat {
                    found,
                    newest: NEWEST,
                };
                MET.set(Some(newer));
                Err(D::Error::custom(newer))
            }
            found => Ok(found),
        }
    }
}

/// Stored data that a later release wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "format {found} is newer than this release, which reads up to format {newest}; update Affect"
)]
pub struct NewerFormat {
    found: u32,
    newest: u32,
}

thread_local! {
    static MET: Cell<Option<NewerFormat>> = const { Cell::new(None) };
}

impl NewerFormat {
    /// Runs `read`, and fails if that met a newer format in any part of what it read.
    ///
    /// It tells a newer save from a damaged one in formats such as `postcard`, whose errors keep no message.
    pub fn check<T>(read: impl FnOnce() -> T) -> Result<T, Self> {
        MET.set(None);
        let result = read();
        MET.get().map_or(Ok(result), Err)
    }
}

/// Reads a struct that starts with its `format`, and to which later formats added fields with defaults.
///
/// Formats such as `postcard` do not say where a struct ends, so the number has to.
#[doc(hidden)]
#[derive(Debug)]
pub struct Grown<T> {
    inner: T,
    /// How many fields each older format has, from format 1 on.
    lengths: &'static [usize],
}

impl<T> Grown<T> {
    /// `lengths` has the number of fields in each format but the newest.
    pub fn new(deserializer: T, lengths: &'static [usize]) -> Self {
        Self {
            inner: deserializer,
            lengths,
        }
    }
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Grown<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.inner
            .deserialize_struct(name, fields, Grown::new(visitor, self.lengths))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Grown<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(map)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rest: A) -> Result<V::Value, A::Error> {
        let format: u32 = rest
            .next_element()?
            .ok_or_else(|| A::Error::missing_field("format"))?;
        let length = self.lengths.get((format as usize).wrapping_sub(1)).copied();
        self.inner.visit_seq(Fields {
            format: Some(format),
            rest,
            left: length.unwrap_or(usize::MAX),
        })
    }
}

struct Fields<A> {
    /// Until it is handed on.
    format: Option<u32>,
    rest: A,
    left: usize,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Fields<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        let Some(left) = self.left.checked_sub(1) else {
            return Ok(None);
        };
        self.left = left;
        match self.format.take() {
            Some(format) => seed.deserialize(format.into_deserializer()).map(Some),
            None => self.rest.next_element_seed(seed),
        }
    }
}
