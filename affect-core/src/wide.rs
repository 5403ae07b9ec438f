//! Stores a `u64` so that JavaScript cannot round it: in a format for people, one above 2⁵³ is a string.

use std::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const EXACT: u64 = 1 << 53;

/// For `#[serde(with)]`.
pub fn serialize<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    match *number > EXACT && serializer.is_human_readable() {
        true => serializer.collect_str(number),
        false => serializer.serialize_u64(*number),
    }
}

/// For `#[serde(with)]`. It takes a number of any size too.
pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    match deserializer.is_human_readable() {
        true => deserializer.deserialize_any(NumberOrDigits),
        false => u64::deserialize(deserializer),
    }
}

/// The same, inside a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Wide(#[serde(with = "self")] pub u64);

struct NumberOrDigits;

impl Visitor<'_> for NumberOrDigits {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number from 0, or its digits in a string")
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<u64, E> {
        Ok(number)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<u64, E> {
        number
            .try_into()
            .map_err(|_| E::invalid_value(serde::de::Unexpected::Signed(number), &self))
    }

    fn visit_str<E: Error>(self, digits: &str) -> Result<u64, E> {
        digits
            .parse()
            .map_err(|_| E::invalid_value(serde::de::Unexpected::Str(digits), &self))
    }
}
