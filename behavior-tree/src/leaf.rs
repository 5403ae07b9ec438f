//! The leaves that a tree asks of its host.

use std::fmt;

use affect_core::{KeyPath, Name, Table};

use crate::blackboard::Blackboard;
use crate::outline::NodeId;
use crate::trail::Trail;
use crate::value::Value;

/// One use of an action or condition in a tree. A subtree that is used twice has its leaves twice.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub(crate) index: u16,
    pub(crate) node: NodeId,
    pub(crate) name: Name,
    pub(crate) kind: LeafKind,
    pub(crate) args: Table<Argument>,
    pub(crate) trail: Trail,
}

impl Leaf {
    /// Its position in [`Tree::leaves`](crate::Tree::leaves).
    pub fn index(&self) -> usize {
        self.index.into()
    }

    /// The node that it is.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// What the tree calls it, less any `!`, which the tree applies itself.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Whether it acts or only checks.
    pub fn kind(&self) -> LeafKind {
        self.kind
    }

    /// Its arguments, with the parameters of subtrees filled in.
    pub fn args(&self) -> &Table<Argument> {
        &self.args
    }

    /// Where its node is written in the spec.
    pub fn path(&self) -> KeyPath {
        self.trail.path()
    }
}

/// What a tree expects of a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LeafKind {
    /// It may take many ticks, and be halted.
    Action,
    /// It answers at once, and is never halted. An answer of running counts as failure.
    Condition,
    /// The file does not say, as with a bare XML tag. It is ticked as an action.
    Either,
}

/// What a node is given under one name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Argument {
    /// A value written in the tree.
    Fixed(Value),
    /// Whatever the blackboard holds under this key, written `"{key}"`.
    Key(Name),
}

impl Argument {
    /// The value for a character with this blackboard, or `None` if its key is not set.
    #[inline]
    pub fn resolve<'a>(&'a self, blackboard: &'a Blackboard) -> Option<&'a Value> {
        match self {
            Self::Fixed(value) => Some(value),
            Self::Key(key) => blackboard.get(key),
        }
    }

    pub(crate) fn number(&self, blackboard: &Blackboard) -> Option<f64> {
        self.resolve(blackboard)?.as_number()
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(value) => value.fmt(f),
            Self::Key(key) => write!(f, "{{{key}}}"),
        }
    }
}
