//! The key `moods` as people write it: a list of names, or a table of points and everyday moods.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Name, NameOr, Table};

/// A mood that is measured from the character's own rest. What is left out is as in the stock mood of that name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EverydayMoodSpec {
    /// The emotions that lead to it, the most telling first. With none, it is the mood of rest.
    pub from: Option<Vec<Name>>,
    /// How many times `mood.threshold` it takes, from 0.01 to 20. The default is 1.
    pub depth: Option<f32>,
}

/// Everyday moods by name, as in `["calm", "happy", "sad"]`, or a table of moods.
#[doc(hidden)]
#[derive(Debug)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(untagged)
)]
pub enum WrittenMoods {
    /// Stock moods, and tables of one's own.
    List(Vec<NameOr<Table<EverydayMoodSpec>>>),
    /// Each mood by its name.
    Table(Table<WrittenMood>),
}

/// One entry of a table of moods.
#[doc(hidden)]
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(untagged)
)]
pub enum WrittenMood {
    /// Its reference points, as pleasure, arousal and dominance.
    Points(Vec<[f32; 3]>),
    /// The emotions that lead to it, or `{}` for the stock mood of that name.
    Everyday(EverydayMoodSpec),
}

impl WrittenMoods {
    /// The moods that have points. The others are added to `everyday`.
    pub fn split(self, everyday: &mut Table<EverydayMoodSpec>) -> Table<Vec<[f32; 3]>> {
        let (mut placed, mut named): (Vec<_>, Vec<_>) =
            (Vec::new(), std::mem::take(everyday).into_entries());
        match self {
            Self::List(items) => {
                for item in items {
                    match item {
                        NameOr::Name(name) => named.push((name, EverydayMoodSpec::default())),
                        NameOr::Table(own) => named.extend(own.into_entries()),
                    }
                }
            }
            Self::Table(entries) => {
                for (name, mood) in entries.into_entries() {
                    match mood {
                        WrittenMood::Points(points) => placed.push((name, points)),
                        WrittenMood::Everyday(spec) => named.push((name, spec)),
                    }
                }
            }
        }
        *everyday = named.into_iter().collect();
        placed.into_iter().collect()
    }
}

impl Default for WrittenMoods {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

macro_rules! list_or_table {
    ($name:ident: $list:ident, $table:ident, $expected:literal) => {
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Either;

                impl<'de> Visitor<'de> for Either {
                    type Value = $name;

                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        f.write_str($expected)
                    }

                    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<$name, A::Error> {
                        Deserialize::deserialize(SeqAccessDeserializer::new(items))
                            .map($name::$list)
                    }

                    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<$name, A::Error> {
                        Deserialize::deserialize(MapAccessDeserializer::new(map)).map($name::$table)
                    }
                }

                deserializer.deserialize_any(Either)
            }
        }
    };
}

list_or_table!(WrittenMoods: List, Table, "a list of moods, or a table");
list_or_table!(WrittenMood: Points, Everyday, "a list of points, or a table with `from`");

/// Declares a spec that has a field `mood`, and gives it the field `moods`.
///
/// That field's type is promised and holds only points, so reading the key `moods` fills `mood.everyday` too.
#[doc(hidden)]
#[macro_export]
macro_rules! spec_with_moods {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* $vis:vis $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        pub struct $name {
            $($(#[$doc])* $vis $field: $type,)*
            /// Its moods. In a file: everyday moods by name, or a table in which each has its points or says what
            /// it comes `from`. In Rust this holds the points, and `mood.everyday` the others. With none, the eight octants serve.
            #[cfg_attr(feature = "unstable-schemas", schemars(with = "WrittenMoods"))]
            pub moods: $crate::Table<Vec<[f32; 3]>>,
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                // Errors name the type that is read.
                mod written {
                    use super::*;

                    #[derive(Default, serde::Deserialize)]
                    #[serde(default, deny_unknown_fields)]
                    pub(super) struct $name {
                        $(pub(super) $field: $type,)*
                        pub(super) moods: WrittenMoods,
                    }
                }

                let mut written = written::$name::deserialize(deserializer)?;
                let moods = written.moods.split(&mut written.mood.everyday);
                Ok(Self { $($field: written.$field,)* moods })
            }
        }
    };
}
