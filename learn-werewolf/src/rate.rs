//! Rates that stay constant or anneal as training goes on.

use std::fmt;
use std::ops::RangeInclusive;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::problem::Problems;

/// A setting that may change from episode to episode.
///
/// In a file it is a number, or `{ from = 0.4, to = 0.01 }` with an optional `shape` and `over`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate(Course);

/// How a [`Rate`] passes from its first value to its last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// By equal steps.
    #[default]
    Linear,
    /// By equal factors.
    Geometric,
    /// As 1/(a + bt): quickly at first, with a long tail.
    Harmonic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Course {
    /// The value in the first episode.
    from: f64,
    /// The value in the last.
    to: f64,
    /// How it passes from one to the other.
    #[serde(default)]
    shape: Shape,
    /// The episodes that this takes. The default is the whole training.
    #[serde(default)]
    over: Option<u64>,
}

impl Rate {
    /// The same in every episode.
    pub fn constant(value: f64) -> Self {
        Self::annealed(value, value, Shape::Linear)
    }

    /// Passes from one value to another over the whole training.
    pub fn annealed(from: f64, to: f64, shape: Shape) -> Self {
        Self(Course {
            from,
            to,
            shape,
            over: None,
        })
    }

    /// Reaches the last value after so many episodes instead, and stays there.
    #[must_use]
    pub fn over(mut self, episodes: u64) -> Self {
        self.0.over = Some(episodes);
        self
    }

    /// The value after `played` episodes of a training of `planned`.
    #[inline]
    pub fn at(&self, played: u64, planned: u64) -> f64 {
        let Course {
            from,
            to,
            shape,
            over,
        } = self.0;
        let length = over.unwrap_or(planned);
        if from == to || played >= length {
            return to;
        }
        let share = played as f64 / length as f64;
        match shape {
            Shape::Linear => from + (to - from) * share,
            Shape::Geometric => from * libm::exp(share * libm::log(to / from)),
            Shape::Harmonic => 1.0 / ((1.0 - share) / from + share / to),
        }
    }

    pub(crate) fn stretches(&self) -> bool {
        self.0.from != self.0.to && self.0.over.is_none()
    }

    pub(crate) fn check(&self, key: &str, range: RangeInclusive<f64>, problems: &mut Problems) {
        const LEAST_FACTOR: f64 = 1e-12;
        let Course {
            from,
            to,
            shape,
            over,
        } = self.0;
        if from.to_bits() == to.to_bits() {
            problems.check_range(&[key], from, range);
        } else {
            for (end, value) in [("from", from), ("to", to)] {
                problems.check_range(&[key, end], value, range.clone());
                if shape != Shape::Linear && range.contains(&value) && value < LEAST_FACTOR {
                    problems.add(&[key, end], "only a linear rate can start or end at 0");
                }
            }
        }
        if over == Some(0) {
            problems.add(&[key, "over"], "must be at least 1 episode");
        }
    }
}

impl From<f64> for Rate {
    fn from(value: f64) -> Self {
        Self::constant(value)
    }
}

#[cfg(feature = "unstable-schemas")]
impl schemars::JsonSchema for Rate {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Rate".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "type": "number" }, generator.subschema_for::<Course>()] })
    }
}

impl Serialize for Rate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() && *self == Self::constant(self.0.from) {
            serializer.serialize_f64(self.0.from)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(NumberOrCourse)
        } else {
            Course::deserialize(deserializer).map(Self)
        }
    }
}

struct NumberOrCourse;

impl<'de> Visitor<'de> for NumberOrCourse {
    type Value = Rate;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a table such as { from = 0.4, to = 0.01 }")
    }

    fn visit_f64<E>(self, value: f64) -> Result<Rate, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Rate, E> {
        Ok((value as f64).into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Rate, E> {
        Ok((value as f64).into())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Rate, A::Error> {
        Course::deserialize(MapAccessDeserializer::new(map)).map(Rate)
    }
}
