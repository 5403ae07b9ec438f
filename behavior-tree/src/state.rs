//! One character's progress through one tree.

use affect_core::Format;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::{SmallVec, smallvec};

/// Where one character stands in one tree: what runs, counts, timers and cooldowns.
///
/// It takes 64 bytes, and nothing on the heap unless the tree is large. It carries a fingerprint of
/// its tree; see [`Tree::fits`](crate::Tree::fits). The default fits no tree, so any tree starts it afresh.
#[derive(Clone, Debug, Default)]
pub struct TreeState {
    /// The tree's fingerprint, plus `UNCHECKED` until that tree has checked restored cells.
    /// One comparison in each tick thus catches both foreign and damaged state.
    pub(crate) seal: u64,
    pub(crate) cells: SmallVec<[u16; 24]>,
}

pub(crate) const UNCHECKED: u64 = 1 << 63;

impl TreeState {
    pub(crate) fn new(fingerprint: u64, cells: usize) -> Self {
        Self {
            seal: fingerprint,
            cells: smallvec![0; cells],
        }
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.seal & !UNCHECKED
    }

    /// Whether the last tick left the tree running, and it has not been halted since.
    pub fn is_running(&self) -> bool {
        self.cells.first().is_some_and(|&root| root != 0)
    }
}

impl PartialEq for TreeState {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint() && self.cells == other.cells
    }
}

impl Eq for TreeState {}

#[derive(Serialize, Deserialize)]
#[serde(rename = "TreeState", deny_unknown_fields)]
struct Saved {
    format: Format<1>,
    #[serde(with = "affect_core::wide")]
    tree: u64,
    cells: Vec<u16>,
}

impl Serialize for TreeState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved {
            format: Format,
            tree: self.fingerprint(),
            cells: self.cells.to_vec(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TreeState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        if saved.tree & UNCHECKED != 0 {
            return Err(D::Error::custom(format_args!(
                "{} is not the fingerprint of a tree",
                saved.tree
            )));
        }
        Ok(Self {
            seal: saved.tree | UNCHECKED,
            cells: SmallVec::from_slice(&saved.cells),
        })
    }
}
