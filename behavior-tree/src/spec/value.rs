//! Values as they are written.

use std::fmt;

use affect_core::Name;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An argument, a parameter or an initial value, unchecked.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(untagged)
)]
#[non_exhaustive]
pub enum ValueSpec {
    /// `2.5`
    Number(f64),
    /// `true`
    Flag(bool),
    /// `"gate"`
    Name(Name),
    /// `"{target}"`: a parameter of the subtree around it, or else a key of the blackboard.
    Reference(Name),
    /// `[x, y]`, `[x, y, area]` or `[x, y, area, z]`
    Place(Vec<f64>),
}

impl From<f64> for ValueSpec {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<i32> for ValueSpec {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<bool> for ValueSpec {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for ValueSpec {
    /// A reference if `text` is one name in braces, and otherwise a name.
    fn from(text: &str) -> Self {
        let braced = text
            .trim()
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix('}'));
        match braced.filter(|key| !key.contains(['{', '}'])) {
            Some(key) => Self::Reference(key.trim().into()),
            None => Self::Name(text.into()),
        }
    }
}

impl Serialize for ValueSpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(serializer),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Name(name) => name.serialize(serializer),
            Self::Reference(key) => serializer.collect_str(&format_args!("{{{key}}}")),
            Self::Place(coordinates) => coordinates.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for ValueSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = ValueSpec;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a number, true or false, a name, a "{key}" or a place [x, y]"#)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<ValueSpec, E> {
        Ok(flag.into())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<ValueSpec, E> {
        Ok((number as f64).into())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<ValueSpec, E> {
        Ok((number as f64).into())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<ValueSpec, E> {
        Ok(number.into())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<ValueSpec, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<ValueSpec, A::Error> {
        let coordinates = std::iter::from_fn(|| list.next_element::<f64>().transpose());
        coordinates.collect::<Result<_, _>>().map(ValueSpec::Place)
    }
}
