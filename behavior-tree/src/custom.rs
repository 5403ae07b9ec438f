//! Composites and decorators of a game's own.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use affect_core::{EmotionView, Name, Table, Tag};
use rand::Rng;

use crate::blackboard::Blackboard;
use crate::leaf::Argument;
use crate::status::Status;
use crate::value::Value;

/// A sort of parent node that a game adds, written `{ custom = "name", children = [...] }`.
///
/// One value serves every use and every character, so progress belongs in [`Children::memory`].
/// The tree halts any child that still runs when the node finishes or is halted.
///
/// ```
/// # use behavior_tree::{Children, CustomNode, CustomNodes, Status};
/// /// Runs a different child each time.
/// struct TakeTurns;
///
/// impl CustomNode for TakeTurns {
///     fn tick(&self, children: &mut Children<'_>) -> Status {
///         let turn = children.memory() % children.count() as u64;
///         let status = children.tick(turn as usize);
///         if status != Status::Running {
///             children.set_memory(turn + 1);
///         }
///         status
///     }
/// }
///
/// let custom = CustomNodes::new().with("take_turns", TakeTurns);
/// ```
pub trait CustomNode: Send + Sync + 'static {
    /// Ticks the node, which ticks whichever children it likes.
    fn tick(&self, children: &mut Children<'_>) -> Status;

    /// Stops the node while it runs, so that it can undo what it began. Its children have been halted, and
    /// fail if they are ticked now.
    fn halt(&self, _children: &mut Children<'_>) {}

    /// Checks one use while the tree compiles. The error says what to mend.
    fn check(&self, _args: &Table<Argument>, _children: usize) -> Result<(), String> {
        Ok(())
    }
}

/// The custom nodes that a spec may name.
#[derive(Clone, Debug, Default)]
pub struct CustomNodes(pub(crate) Table<Arc<dyn CustomNode>>);

impl CustomNodes {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// These and `node`, under `name`.
    #[must_use]
    pub fn with(mut self, name: impl Into<Name>, node: impl CustomNode) -> Self {
        self.0.insert(name, Arc::new(node));
        self
    }
}

/// A custom node's children and surroundings during one tick.
pub struct Children<'a> {
    pub(crate) engine: &'a mut dyn Engine,
    /// The node number of each child.
    pub(crate) nodes: &'a [u16],
    /// The state cell of the first child's running flag; the others follow.
    pub(crate) flags: usize,
    pub(crate) args: &'a Table<Argument>,
    pub(crate) memory: u64,
    pub(crate) phase: Phase,
    pub(crate) now: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Starting,
    GoingOn,
    Halting,
}

impl Children<'_> {
    /// How many children there are: at least one.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// Ticks a child, which goes on if it is running and starts otherwise. One that does not exist fails.
    pub fn tick(&mut self, child: usize) -> Status {
        match self
            .nodes
            .get(child)
            .filter(|_| self.phase != Phase::Halting)
        {
            Some(&node) => self.engine.tick_child(node.into(), self.flags + child),
            None => Status::Failure,
        }
    }

    /// Halts a child if it is running.
    pub fn halt(&mut self, child: usize) {
        if let Some(&node) = self.nodes.get(child) {
            self.engine.halt_child(node.into(), self.flags + child);
        }
    }

    /// Whether a child is running.
    pub fn is_running(&self, child: usize) -> bool {
        child < self.count() && self.engine.is_running(self.flags + child)
    }

    /// Whether the custom node itself starts now, as against going on.
    pub fn is_starting(&self) -> bool {
        self.phase == Phase::Starting
    }

    /// The node's own saved number for this character. It is 0 at first, and only the node changes it.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// Changes the node's saved number.
    pub fn set_memory(&mut self, memory: u64) {
        self.memory = memory;
    }

    /// The game time of this tick.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The value of an argument; `None` if it is not given, or refers to a key that is not set.
    pub fn arg(&self, name: impl Into<Tag>) -> Option<&Value> {
        self.args.get(name)?.resolve(self.blackboard())
    }

    /// The character's blackboard.
    pub fn blackboard(&self) -> &Blackboard {
        self.engine.blackboard()
    }

    /// The character's blackboard, to write to.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        self.engine.blackboard_mut()
    }

    /// What the character feels now.
    pub fn feelings(&self) -> &dyn EmotionView {
        self.engine.feelings()
    }

    /// The generator that the tree was given.
    pub fn rng(&mut self) -> &mut dyn Rng {
        self.engine.rng()
    }
}

/// A tick in progress, with the host's and the observer's types erased.
pub(crate) trait Engine {
    fn tick_child(&mut self, node: usize, flag: usize) -> Status;
    fn halt_child(&mut self, node: usize, flag: usize);
    fn is_running(&self, flag: usize) -> bool;
    fn blackboard(&self) -> &Blackboard;
    fn blackboard_mut(&mut self) -> &mut Blackboard;
    fn feelings(&self) -> &dyn EmotionView;
    fn rng(&mut self) -> &mut dyn Rng;
}

impl fmt::Debug for dyn CustomNode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CustomNode")
    }
}

impl fmt::Debug for Children<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Children")
            .field("count", &self.count())
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}
