//! A compiled tree's nodes as people see them, for drawings and explanations.

use std::fmt;

use affect_core::{KeyPath, Name};
use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;
use crate::trail::Trail;

/// A node's number. Nodes count from the root in the order written, with subtrees expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NodeId(pub(crate) u16);

impl NodeId {
    /// The top of every tree.
    pub const ROOT: Self = Self(0);

    /// The node's position in [`Tree::nodes`](crate::Tree::nodes).
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Compiling refuses trees whose positions would not fit.
    pub(crate) fn at(index: usize) -> Self {
        Self(index as u16)
    }
}

/// What one node is, and where.
#[derive(Clone, Debug)]
pub struct NodeInfo {
    pub(crate) id: NodeId,
    pub(crate) parent: Option<NodeId>,
    pub(crate) depth: u16,
    pub(crate) kind: NodeKind,
    pub(crate) name: Option<Name>,
    pub(crate) summary: Box<str>,
    pub(crate) estimate: Estimate,
    pub(crate) trail: Trail,
}

impl NodeInfo {
    /// Its number.
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// The node above it; the root has none.
    pub fn parent(&self) -> Option<NodeId> {
        self.parent
    }

    /// How many nodes are above it.
    pub fn depth(&self) -> usize {
        self.depth.into()
    }

    /// What sort of node it is.
    pub fn kind(&self) -> NodeKind {
        self.kind
    }

    /// The `name` that the designer gave it.
    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    /// What it does, in a few words: `sequence`, `cooldown 5 s`, `fear above 0.6`, `walk(speed = 2)`.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Its name if it has one, and otherwise its summary.
    pub fn label(&self) -> &str {
        self.name.as_ref().map_or(&self.summary, Name::as_str)
    }

    /// Its risk, time and planning effort, rolled up from its leaves.
    pub fn estimate(&self) -> Estimate {
        self.estimate
    }

    /// Where it is written in the spec.
    pub fn path(&self) -> KeyPath {
        self.trail.path()
    }
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $keyword:literal,)*) => {
        /// The sorts of node. Each prints as the key that makes one in a file.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum NodeKind {
            $($(#[$doc])* $kind,)*
        }

        impl NodeKind {
            /// The key that makes such a node in a file.
            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$kind => $keyword,)*
                }
            }
        }
    };
}

kinds! {
    /// Something that the host does.
    Action "action",
    /// Something that the host checks.
    Condition "condition",
    /// An action or a condition; the file does not say.
    Leaf "leaf",
    /// A condition on a feeling.
    Feel "feel",
    /// A condition on a blackboard value.
    Value "value",
    /// A condition that holds by chance.
    Chance "chance",
    /// A fixed status.
    Always "always",
    /// Writes to the blackboard.
    Set "set",
    /// Takes a key off the blackboard.
    Unset "unset",
    /// Lets time pass.
    Wait "wait",
    /// Children in turn until one fails.
    Sequence "sequence",
    /// A sequence that starts from its first child every tick.
    ReactiveSequence "reactive_sequence",
    /// A sequence that keeps its place after failure and halts.
    MemorySequence "memory_sequence",
    /// Children in turn until one succeeds.
    Selector "selector",
    /// A selector that starts from its first child every tick.
    ReactiveSelector "reactive_selector",
    /// A selector that keeps its place after success and halts.
    MemorySelector "memory_selector",
    /// A selector in shuffled order.
    RandomSelector "random_selector",
    /// A selector in an order drawn by weight.
    WeightedSelector "weighted_selector",
    /// A selector in an order drawn by how risk, time and planning feel.
    EmotionalSelector "emotional_selector",
    /// A selector that follows the best score.
    UtilitySelector "utility_selector",
    /// All children at once.
    Parallel "parallel",
    /// A child that runs only while a condition holds.
    Guard "when",
    /// A branch chosen once.
    If "if",
    /// A branch chosen every tick.
    While "while",
    /// Swaps success and failure.
    Invert "invert",
    /// Turns failure into success.
    ForceSuccess "force_success",
    /// Turns success into failure.
    ForceFailure "force_failure",
    /// Runs its child again after success, a number of times.
    Repeat "repeat",
    /// Runs its child again after failure, a number of times.
    Retry "retry",
    /// Runs its child until it fails.
    KeepRunning "keep_running",
    /// Gives its child a time limit.
    Timeout "timeout",
    /// Waits before its child.
    Delay "delay",
    /// Rests its child after it finishes.
    Cooldown "cooldown",
    /// A use of a named subtree, which is its child.
    Subtree "subtree",
    /// A composite or decorator of the game's own.
    Custom "custom",
    /// A condition that is an expression.
    Test "test",
    /// Statements that write to the blackboard.
    Script "script",
    /// A condition that a key has been written.
    Updated "updated",
    /// A sequence that takes one tick for each child at least.
    AsyncSequence "async_sequence",
    /// A selector that takes one tick for each child at least.
    AsyncSelector "async_selector",
    /// Runs its child only once.
    Once "once",
    /// Runs its second child if the first fails.
    Try "try",
    /// Runs its child for each item of a list.
    ForEach "for_each",
    /// Runs its child when a key has been written.
    OnUpdate "on_update",
    /// The scripts of its child, such as `skip_if` and `on_success`.
    Hooks "hooks",
}

impl fmt::Display for NodeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.keyword())
    }
}
