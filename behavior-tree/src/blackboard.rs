//! What one character knows, by name.

use affect_core::{ActorId, Format, Grown, Name, Table, Tag};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::value::Value;

/// A character's values by name. It belongs to no tree, so it outlives edits and serves several trees.
///
/// ```
/// # use behavior_tree::{Blackboard, Value, affect_core::{ActorId, Name}};
/// let target = Name::new("target");
/// let mut blackboard = Blackboard::new();
/// blackboard.set(&target, ActorId(7));
/// assert_eq!(blackboard.get(&target).and_then(Value::as_actor), Some(ActorId(7)));
/// ```
#[derive(Debug, Default, PartialEq)]
pub struct Blackboard {
    /// Sorted by tag.
    entries: Vec<(Name, Value)>,
    /// How often each key has been written, for the few that a tree watches.
    writes: Option<Box<Table<u64>>>,
}

impl Blackboard {
    /// An empty blackboard.
    pub const fn new() -> Self {
        Self {
            entries: Vec::new(),
            writes: None,
        }
    }

    /// The value under `key`.
    #[inline]
    pub fn get(&self, key: impl Into<Tag>) -> Option<&Value> {
        let position = self.find(key.into()).ok()?;
        Some(&self.entries[position].1)
    }

    /// Puts `value` under `key`. This allocates only to hold more entries than ever before.
    pub fn set(&mut self, key: &Name, value: impl Into<Value>) {
        match self.find(key.tag()) {
            Ok(position) => self.entries[position].1 = value.into(),
            Err(position) => self.entries.insert(position, (key.clone(), value.into())),
        }
        if let Some(writes) = &mut self.writes
            && let Some(&count) = writes.get(key)
        {
            writes.insert(key.clone(), count.wrapping_add(1));
        }
    }

    /// If `key` is set, a number above 0 that differs after each write from now on.
    pub(crate) fn watch(&mut self, key: &Name) -> Option<u64> {
        self.get(key)?;
        let writes = self.writes.get_or_insert_default();
        if writes.get(key).is_none() {
            writes.insert(key.clone(), 1);
        }
        writes.get(key).copied()
    }

    /// Takes away the value under `key`.
    pub fn remove(&mut self, key: impl Into<Tag>) -> Option<Value> {
        let position = self.find(key.into()).ok()?;
        Some(self.entries.remove(position).1)
    }

    /// Takes away every entry that holds `actor`, for when they leave the game.
    pub fn forget_actor(&mut self, actor: ActorId) {
        self.entries
            .retain(|(_, value)| value.as_actor() != Some(actor));
    }

    /// The entries, in an order that depends only on their names.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &Value)> + Clone {
        self.entries.iter().map(|(key, value)| (key, value))
    }

    pub(crate) fn make_room(&mut self, further_entries: usize) {
        self.entries.reserve_exact(further_entries);
    }

    #[inline]
    fn find(&self, key: Tag) -> Result<usize, usize> {
        self.entries
            .binary_search_by_key(&key, |(known, _)| known.tag())
    }
}

impl Clone for Blackboard {
    /// A copy keeps the spare room too, so that a character spawned from a template ticks without allocating.
    fn clone(&self) -> Self {
        let mut entries = Vec::with_capacity(self.entries.capacity());
        entries.extend_from_slice(&self.entries);
        Self {
            entries,
            writes: self.writes.clone(),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Blackboard", deny_unknown_fields)]
struct Saved {
    /// 2 once it has `writes`.
    #[serde(deserialize_with = "Format::<2>::number")]
    format: u32,
    values: Table<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    writes: Option<Box<Table<u64>>>,
}

impl Serialize for Blackboard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = self.entries.iter().cloned().collect();
        Saved {
            format: 1 + u32::from(self.writes.is_some()),
            writes: self.writes.clone(),
            values,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Blackboard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(Grown::new(deserializer, &[2]))?;
        let mut entries: Vec<_> = saved
            .values
            .iter()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        entries.sort_by_key(|(key, _)| key.tag());
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(D::Error::custom(format_args!(
                "the blackboard holds `{}` twice",
                pair[1].0
            ))),
            None => Ok(Self {
                entries,
                writes: saved.writes,
            }),
        }
    }
}
