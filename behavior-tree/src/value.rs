//! The values that blackboards and arguments hold.

use std::fmt;

use affect_core::{ActorId, Intensity, Name, Place};
use serde::{Deserialize, Serialize};
use thiserror::Error;

/// One entry of a blackboard, or one argument of a leaf. Cloning allocates nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Value {
    /// A number.
    Number(Finite),
    /// True or false.
    Flag(bool),
    /// A name or a short text. It keeps its spelling, and compares as names do.
    Name(Name),
    /// Someone in the game.
    Actor(ActorId),
    /// Somewhere in the game.
    Place(Place),
}

impl Value {
    /// `number` as a value, unless it is NaN or infinite.
    pub fn number(number: f64) -> Option<Self> {
        Finite::new(number).map(Self::Number)
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.get()),
            _ => None,
        }
    }

    /// The flag, if this is one.
    pub fn as_flag(&self) -> Option<bool> {
        match self {
            Self::Flag(flag) => Some(*flag),
            _ => None,
        }
    }

    /// The name, if this is one.
    pub fn as_name(&self) -> Option<&Name> {
        match self {
            Self::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The actor, if this is one.
    pub fn as_actor(&self) -> Option<ActorId> {
        match self {
            Self::Actor(actor) => Some(*actor),
            _ => None,
        }
    }

    /// Its items as a list: the parts of a text between semicolons, or else itself. Each is made only when it is called for.
    pub(crate) fn items(&self) -> impl Iterator<Item = impl FnOnce() -> Self> {
        let parts = self
            .as_name()
            .map(|text| text.as_str().split_terminator(';').map(Some));
        let parts = parts
            .into_iter()
            .flatten()
            .chain(self.as_name().is_none().then_some(None));
        parts.map(move |part| {
            move || match part.map(str::trim) {
                None => self.clone(),
                Some(flag @ ("true" | "false")) => Self::Flag(flag == "true"),
                Some(text) => spelt_number(text)
                    .and_then(Self::number)
                    .unwrap_or_else(|| Name::new(text).into()),
            }
        })
    }

    /// The place, if this is one.
    pub fn as_place(&self) -> Option<Place> {
        match self {
            Self::Place(place) => Some(*place),
            _ => None,
        }
    }
}

/// A number that is neither NaN nor infinite, so that every format can save it.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Finite(#[serde(deserialize_with = "finite")] f64);

impl Finite {
    /// `number`, unless it is NaN or infinite.
    pub fn new(number: f64) -> Option<Self> {
        number.is_finite().then_some(Self(number))
    }

    /// The bare number.
    pub fn get(self) -> f64 {
        self.0
    }
}

#[derive(Debug, Error)]
#[error("{0} is not a finite number")]
pub(crate) struct NotFinite(pub(crate) f64);

fn finite<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let number = f64::deserialize(deserializer)?;
    Finite::new(number)
        .map(Finite::get)
        .ok_or_else(|| serde::de::Error::custom(NotFinite(number)))
}

macro_rules! value_from {
    ($($source:ty => $convert:expr,)*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )*};
}

value_from! {
    Finite => Value::Number,
    i32 => |whole| Value::Number(Finite(f64::from(whole))),
    Intensity => |level: Intensity| Value::Number(Finite(f64::from(level.get()))),
    bool => Value::Flag,
    Name => Value::Name,
    ActorId => Value::Actor,
    Place => Value::Place,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{}", number.get()),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Name(name) => name.fmt(f),
            Self::Actor(actor) => write!(f, "actor {}", actor.0),
            Self::Place(place) => place.fmt(f),
        }
    }
}

/// Codes such as `007`, and whole numbers that an `f64` would round, are not numbers: they keep their digits.
pub(crate) fn spelt_number(text: &str) -> Option<f64> {
    let text = text.trim();
    let digits = text.trim_start_matches(['+', '-']);
    let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_code = is_whole && (digits.len() > 15 || digits.len() > 1 && digits.starts_with('0'));
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && !is_code)
}
