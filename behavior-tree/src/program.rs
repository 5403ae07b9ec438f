//! The compiled form of a tree: one flat array of nodes, and the state cells that each owns.
//!
//! Nodes lie in preorder, so a node's first child follows it and each child's `end` is its next sibling.
//! A parent knows which of its children run and tells them, so leaves need no state.
//!
//! Nested sequences, selectors, ifs and inverters are fused into a *flow*. The nodes that hang from
//! it are its *steps*, and each step knows which step follows its success and its failure. A flow
//! needs one cell however deep it is, and resumes at its running step without walking down to it.

use std::sync::Arc;
use std::time::Duration;

use affect_core::{Name, Table, seconds};

use crate::blackboard::Blackboard;
use crate::custom::CustomNode;
use crate::emotional::Temperament;
use crate::leaf::{Argument, Leaf};
use crate::outline::{NodeId, NodeInfo, NodeKind};
use crate::status::Status;
use crate::threshold::Threshold;
use crate::utility::Utility;

/// The cell that says whether the root is running.
pub(crate) const ROOT_CELL: usize = 0;
/// How many cells a 64-bit number takes.
pub(crate) const WIDE: usize = 4;
/// The most options that a selector can weigh without allocating.
pub(crate) const MOST_OPTIONS: usize = 256;
/// Jumps from here up leave a flow; the excess is the flow's status.
pub(crate) const EXIT: u32 = 1 << 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(crate) nodes: Vec<Node>,
    pub(crate) outline: Vec<NodeInfo>,
    pub(crate) leaves: Vec<Leaf>,
    /// The conditions with hysteresis, which follow their gauges even while they are not ticked.
    pub(crate) latches: Vec<u16>,
    pub(crate) cells: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) op: Op,
    /// For a step of a flow, where to go after failure and after success. Always forwards.
    pub(crate) next: [u32; 2],
    /// The first of its state cells.
    pub(crate) cell: u32,
    /// One past its last descendant.
    pub(crate) end: u16,
}

/// What a node does. Each comment lists its state cells. A cell that names a node holds 0 for none.
#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum Op {
    Action {
        leaf: u16,
    },
    /// It holds if the host answers `wanted`.
    Condition {
        leaf: u16,
        wanted: Status,
    },
    /// Cells: the running step.
    Flow {
        entry: u16,
    },
    /// Cells: the running step.
    ReactiveFlow {
        entry: u16,
    },
    /// Part of the flow above it, and never run by itself.
    Fused,
    /// What failure and success become.
    Map([Status; 2]),
    /// What starting the guard's child displaces, nearest first.
    Guard(Box<[Rivals]>),
    Always(Status),
    /// Cells, with hysteresis: whether it holds.
    Threshold(Box<Threshold>),
    /// Whether the first equals the second, or without one, whether it is set and not false.
    Is(Box<(Argument, Option<Argument>)>),
    Chance(Box<Argument>),
    Set(Box<[(Name, Argument)]>),
    Unset(Box<Name>),
    /// Cells: the deadline.
    Wait(Box<Span>),
    /// Cells: the current child; whether it runs.
    Memory {
        goes_on: Status,
    },
    /// Cells: each child's progress.
    Parallel {
        successes: u16,
        failures: u16,
    },
    /// Cells: whether each child runs.
    While,
    /// Cells: the position in the order; the order.
    Drawn(Box<Draw>),
    /// Cells: the running child.
    Utility(Box<Utility>),
    /// Without a count it is endless. Cells: whether the child runs; with a count, the rounds left.
    Loop {
        goes_on: Status,
        count: Option<Box<Argument>>,
    },
    /// Cells: whether the child runs.
    KeepRunning,
    /// Cells: the deadline.
    Timeout(Box<Span>),
    /// Cells: the deadline; whether the child runs.
    Delay(Box<Span>),
    /// Cells: when it is ready again.
    Cooldown(Box<Span>),
    /// Cells: its memory; whether each child runs.
    Custom(Box<Custom>),
}

/// The later branches of a reactive selector above a guard.
#[derive(Clone, Debug)]
pub(crate) struct Rivals {
    /// The cell of the selector's flow.
    pub(crate) cell: u32,
    pub(crate) nodes: std::ops::Range<u16>,
}

/// How a selector draws the order of its options.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub(crate) options: Box<[u16]>,
    pub(crate) by: Lottery,
}

#[derive(Clone, Debug)]
pub(crate) enum Lottery {
    Weights(Box<[f32]>),
    Feelings(Temperament),
}

#[derive(Clone, Debug)]
pub(crate) struct Custom {
    pub(crate) node: Arc<dyn CustomNode>,
    pub(crate) args: Table<Argument>,
    pub(crate) children: Box<[u16]>,
}

/// A length of time.
#[derive(Clone, Debug)]
pub(crate) enum Span {
    Fixed(Duration),
    Key { key: Name, per_second: f64 },
}

impl Span {
    pub(crate) fn is_fixed(&self) -> bool {
        matches!(self, Self::Fixed(_))
    }

    /// `None` if the blackboard holds no fit number.
    pub(crate) fn length(&self, blackboard: &Blackboard) -> Option<Duration> {
        match self {
            Self::Fixed(length) => Some(*length),
            Self::Key { key, per_second } => {
                seconds(blackboard.get(key)?.as_number()? / per_second).ok()
            }
        }
    }
}

/// What a fused node does when one of its children finishes.
pub(crate) enum Route {
    /// It starts this child.
    To(usize),
    /// It finishes too.
    Up(Status),
}

impl Op {
    pub(crate) fn cells(&self, children: usize) -> usize {
        match self {
            Self::Action { .. }
            | Self::Condition { .. }
            | Self::Fused
            | Self::Map(_)
            | Self::Guard(_)
            | Self::Always(_)
            | Self::Is(_)
            | Self::Chance(_)
            | Self::Set(_)
            | Self::Unset(_) => 0,
            Self::Threshold(threshold) => threshold.has_hysteresis().into(),
            Self::Flow { .. }
            | Self::ReactiveFlow { .. }
            | Self::Utility(_)
            | Self::KeepRunning
            | Self::Loop { count: None, .. } => 1,
            Self::Memory { .. } => 2,
            Self::Wait(_) | Self::Timeout(_) | Self::Cooldown(_) => WIDE,
            Self::Delay(_) | Self::Loop { .. } => WIDE + 1,
            Self::Parallel { .. } | Self::While => children,
            Self::Drawn(_) => 1 + children,
            Self::Custom(_) => WIDE + children,
        }
    }
}

impl Program {
    #[inline]
    pub(crate) fn end(&self, node: usize) -> usize {
        self.nodes[node].end.into()
    }

    #[inline]
    pub(crate) fn children(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        let end = self.end(node);
        let within = move |child: usize| (child < end).then_some(child);
        std::iter::successors(within(node + 1), move |&child| within(self.end(child)))
    }

    pub(crate) fn parent(&self, node: usize) -> Option<usize> {
        self.outline[node].parent.map(NodeId::index)
    }

    /// The nearest node at or above `node` that is not fused.
    pub(crate) fn flow_of(&self, mut node: usize) -> usize {
        while let (Op::Fused, Some(parent)) = (&self.nodes[node].op, self.parent(node)) {
            node = parent;
        }
        node
    }

    /// What `parent`, a flow or part of one, does when `child` gives `status`.
    pub(crate) fn route(&self, parent: usize, child: usize, status: Status) -> Route {
        use NodeKind::*;
        use Status::*;
        let or_finish = |next: usize| {
            if next < self.end(parent) {
                Route::To(next)
            } else {
                Route::Up(status)
            }
        };
        match (self.outline[parent].kind, status) {
            (Sequence | ReactiveSequence, Success) | (Selector | ReactiveSelector, Failure) => {
                or_finish(self.end(child))
            }
            (If, Success) if child == parent + 1 => Route::To(self.end(child)),
            (If, Failure) if child == parent + 1 => or_finish(self.end(self.end(child))),
            (Invert | ForceFailure, Success) => Route::Up(Failure),
            (Invert | ForceSuccess, Failure) => Route::Up(Success),
            _ => Route::Up(status),
        }
    }

    /// Whether every restored cell that names a node names one that it could.
    pub(crate) fn accepts(&self, cells: &[u16]) -> bool {
        let is_sound = |(at, node): (usize, &Node)| {
            let own = &cells[node.cell as usize..];
            let parent_of = |named: u16| {
                self.outline
                    .get(usize::from(named))?
                    .parent
                    .map(NodeId::index)
            };
            let is_child = |&named: &u16| named == 0 || parent_of(named) == Some(at);
            match &node.op {
                Op::Flow { .. } | Op::ReactiveFlow { .. } => {
                    own[0] == 0
                        || parent_of(own[0]).is_some_and(|parent| self.flow_of(parent) == at)
                            && !matches!(self.nodes[usize::from(own[0])].op, Op::Fused)
                }
                Op::Memory { .. } | Op::Utility(_) => is_child(&own[0]),
                Op::Drawn(draw) => own[1..=draw.options.len()].iter().all(is_child),
                _ => true,
            }
        };
        cells.len() == self.cells && self.nodes.iter().enumerate().all(is_sound)
    }
}
