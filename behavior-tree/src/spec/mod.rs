//! Trees as they are written, in a file or in Rust.

mod build;
mod node;
mod settings;
mod value;

use affect_core::{Format, Name, Table};
use serde::{Deserialize, Serialize};

pub use node::NodeSpec;
pub(crate) use node::{Ending, Keys, TimeUnit};
pub use settings::{EmotionalSpec, Preset, ScoreSpec};
pub use value::ValueSpec;

/// A whole tree file, unchecked. [`Tree::compile`](crate::Tree::compile) checks it.
///
/// It reads and writes through self-describing formats such as TOML and JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TreeSpec {
    /// The version of the file format.
    #[serde(default)]
    pub(crate) format: Format<1>,
    /// Emotions beyond the built-in ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub emotions: Vec<Name>,
    /// What a character's blackboard holds at first.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub blackboard: Table<ValueSpec>,
    /// The settings of every emotional selector.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub emotional: Option<EmotionalSpec>,
    /// Whether BehaviorTree.CPP's rules hold where they differ from ours, as they do for a tree from XML.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) btcpp: bool,
    /// The top node.
    pub root: NodeSpec,
    /// Branches that nodes can use by name.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub subtrees: Table<NodeSpec>,
}

impl TreeSpec {
    /// The tree that has `root` at its top.
    pub fn new(root: NodeSpec) -> Self {
        Self {
            format: Format,
            emotions: Vec::new(),
            blackboard: Table::new(),
            emotional: None,
            btcpp: false,
            root,
            subtrees: Table::new(),
        }
    }

    /// This tree with a branch that [`NodeSpec::subtree`] can use.
    #[must_use]
    pub fn with_subtree(mut self, name: impl Into<Name>, top: NodeSpec) -> Self {
        self.subtrees.insert(name, top);
        self
    }

    /// This tree with an initial value for the blackboard.
    #[must_use]
    pub fn with_value(mut self, key: impl Into<Name>, value: impl Into<ValueSpec>) -> Self {
        self.blackboard.insert(key, value.into());
        self
    }
}
