//! The table of named values that specs are made of.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{KeyPath, Name, Problems, Tag};

/// Values by name, in the order written.
///
/// Like the rest of a spec it holds whatever was written, colliding names included;
/// compiling the spec reports those.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<T>(Vec<(Name, T)>);

impl<T> Table<T> {
    /// An empty table.
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Sets the value of `name`, in place of any that it had.
    pub fn insert(&mut self, name: impl Into<Name>, value: T) {
        let name = name.into();
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => *old = value,
            None => self.0.push((name, value)),
        }
    }

    /// The value of `name`, in any spelling.
    pub fn get(&self, name: impl Into<Tag>) -> Option<&T> {
        let tag = name.into();
        self.iter()
            .find(|(known, _)| known.tag() == tag)
            .map(|(_, value)| value)
    }

    /// The entries in the order written.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &T)> + Clone {
        self.0.iter().map(|(name, value)| (name, value))
    }

    pub(crate) fn into_entries(self) -> Vec<(Name, T)> {
        self.0
    }

    /// The names in the order written.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &Name> + Clone {
        self.iter().map(|(name, _)| name)
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entries of the table at `path`, each with its own path.
    /// Blank and colliding names are noted and left out.
    #[doc(hidden)]
    #[inline(never)]
    pub fn checked(&self, path: &KeyPath, problems: &mut Problems) -> Vec<(&Name, &T, KeyPath)> {
        let paths = sound_paths(&mut self.names(), path, problems);
        let entries = self.iter().zip(paths);
        entries
            .filter_map(|((name, value), path)| Some((name, value, path?)))
            .collect()
    }
}

/// The path of each of `names`, unless it is faulty.
fn sound_paths(
    names: &mut dyn Iterator<Item = &Name>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Vec<Option<KeyPath>> {
    let mut seen = BTreeMap::new();
    let check = |name: &Name| {
        let path = path.key(name);
        if name.is_blank() {
            problems.add(&path, "a name cannot be blank");
        } else if let Some(first) = seen.insert(name.tag(), name.clone()) {
            problems.add(
                &path,
                format_args!(
                    "`{name}` and `{first}` are one name: case, `-`, `_` and spaces do not count"
                ),
            );
        } else {
            return Some(path);
        }
        None
    };
    names.map(check).collect()
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<N: Into<Name>, T> FromIterator<(N, T)> for Table<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(entries: I) -> Self {
        Self(
            entries
                .into_iter()
                .map(|(name, value)| (name.into(), value))
                .collect(),
        )
    }
}

impl<N: Into<Name>, T, const LENGTH: usize> From<[(N, T); LENGTH]> for Table<T> {
    fn from(entries: [(N, T); LENGTH]) -> Self {
        entries.into_iter().collect()
    }
}

#[cfg(feature = "unstable-schemas")]
impl<T: schemars::JsonSchema> schemars::JsonSchema for Table<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Table of {}", T::schema_id()).into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        BTreeMap::<String, T>::json_schema(generator)
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Table<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a table")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Table<T>, A::Error> {
                std::iter::from_fn(|| map.next_entry::<Name, T>().transpose()).collect()
            }
        }

        deserializer.deserialize_map(Entries(PhantomData))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colliding_declarations_are_reported() {
        let table: Table<f32> = toml::from_str("be_hit = 1\nBeHit = 2\nother = 3").unwrap();
        let mut problems = Problems::new();
        let sound = table.checked(&KeyPath::root(), &mut problems);
        assert_eq!(
            sound
                .iter()
                .map(|(_, value, _)| **value)
                .collect::<Vec<_>>(),
            [1.0, 3.0]
        );
        assert!(
            problems
                .to_string()
                .starts_with("BeHit: `BeHit` and `be_hit` are one name")
        );
    }
}
