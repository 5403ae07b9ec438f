//! The compiled form of a tree: one flat array of nodes, and the state cells that each owns.
//!
//! Nodes lie in preorder, so a node's first child follows it and each child's `end` is its next sibling.
//! A parent knows which of its children run and tells them, so leaves need no state.
//!
//! Nested sequences, selectors, ifs and inverters are fused into a *flow*. The nodes that hang from
//! it are its *steps*, and each step knows which step follows its success and its failure. A flow
//! needs one cell however deep it is, and resumes at its running step without walking down to it.
//! A flow knows nothing of skipping, so what is above a node that can be skipped is not fused.

use std::sync::Arc;
use std::time::Duration;

use affect_core::{Name, Table, seconds};

use crate::blackboard::Blackboard;
use crate::custom::CustomNode;
use crate::emotional::Temperament;
use crate::leaf::{Argument, Leaf};
use crate::outline::{NodeId, NodeInfo, NodeKind};
use crate::script::Script;
use crate::spec::Ending;
use crate::status::Status;
use crate::threshold::Threshold;
use crate::utility::Utility;
use crate::value::Value;

/// The cell that says whether the root is running.
pub(crate) const ROOT_CELL: usize = 0;
/// How many cells a 64-bit number takes.
pub(crate) const WIDE: usize = 4;

/// The number that [`WIDE`] cells hold.
#[inline]
pub(crate) fn wide(cells: &[u16]) -> u64 {
    cells
        .iter()
        .rev()
        .fold(0, |whole, &part| whole << 16 | u64::from(part))
}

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
    Map {
        /// What failure and success become.
        outcomes: [Status; 2],
        can_skip: bool,
    },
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
    Test(Box<Script>),
    Script(Box<Script>),
    /// Cells: the key's count of writes when it last asked.
    Updated(Box<Name>),
    /// A sequence or selector that is not fused. Cells: the current child; whether it runs; if it can skip, whether a child was not skipped.
    Series(Series),
    /// The same for a reactive one. Cells: the running child.
    Reactive {
        goes_on: Status,
    },
    /// The same for an if. Cells: the running child.
    If,
    /// Cells: each child's progress.
    Parallel(Box<Parallel>),
    /// Cells: whether each child runs.
    While,
    /// Cells: the position in the order; the order.
    Drawn(Box<Draw>),
    /// Cells: the running child.
    Utility(Box<Utility>),
    /// Without a count it is endless. Cells: whether the child runs; with a count, the rounds left.
    Loop {
        goes_on: Status,
        /// It reads its count at every tick, and keeps the rounds done in place of those left.
        recounts: bool,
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
    /// Cells: the child's progress.
    Once {
        keeps_result: bool,
    },
    /// Cells: the running child.
    Try {
        catches_halt: bool,
    },
    /// Cells: whether the child runs; how many items it has taken.
    ForEach(Box<ForEach>),
    /// Cells: whether the child runs; the key's count of writes when it last started.
    OnUpdate(Ending, Box<Name>),
    /// Cells: whether the child runs.
    Hooks(Box<Hooks>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Series {
    pub(crate) goes_on: Status,
    /// It goes back to its first child only after the last.
    pub(crate) keeps_place: bool,
    /// A child that starts and passes in one tick ends the tick.
    pub(crate) yields: bool,
    pub(crate) can_skip: bool,
}

/// A count below 0 is from the end: −1 is all the children.
#[derive(Clone, Debug)]
pub(crate) struct Parallel {
    pub(crate) successes: Argument,
    pub(crate) failures: Argument,
    pub(crate) waits_for_all: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ForEach {
    pub(crate) items: Items,
    pub(crate) key: Option<Name>,
    pub(crate) afterwards: Ending,
}

#[derive(Clone, Debug)]
pub(crate) enum Items {
    Fixed(Box<[Value]>),
    Key(Name),
}

/// One for each [`Hook`].
pub(crate) type Hooks = [Option<Script>; 9];

#[derive(Clone, Copy)]
pub(crate) enum Hook {
    FailureIf,
    SuccessIf,
    SkipIf,
    OnlyWhile,
    WaitUntil,
    OnSuccess,
    OnFailure,
    OnEnd,
    OnHalt,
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
    Key {
        key: Name,
        per_second: f64,
    },
    /// The same in milliseconds, where 0 is for ever.
    Limit(Name),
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
            Self::Limit(key) => match blackboard.get(key)?.as_number()? {
                0.0 => Some(Duration::MAX),
                length => seconds(length / 1000.0).ok(),
            },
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
    pub(crate) fn map(outcomes: [Status; 2]) -> Self {
        Self::Map {
            outcomes,
            can_skip: false,
        }
    }

    /// Whether it can be skipped, whatever its children do.
    pub(crate) fn skips(&self) -> bool {
        match self {
            Self::Hooks(hooks) => [Hook::SkipIf, Hook::OnlyWhile]
                .iter()
                .any(|&hook| hooks[hook as usize].is_some()),
            Self::Once { keeps_result } => !keeps_result,
            Self::ForEach(each) => each.afterwards == Ending::Skipped,
            Self::OnUpdate(otherwise, _) => *otherwise == Ending::Skipped,
            _ => false,
        }
    }

    pub(crate) fn cells(&self, children: usize) -> usize {
        match self {
            Self::Action { .. }
            | Self::Condition { .. }
            | Self::Fused
            | Self::Map { .. }
            | Self::Guard(_)
            | Self::Always(_)
            | Self::Is(_)
            | Self::Chance(_)
            | Self::Set(_)
            | Self::Test(_)
            | Self::Script(_)
            | Self::Unset(_) => 0,
            Self::Threshold(threshold) => threshold.has_hysteresis().into(),
            Self::Flow { .. }
            | Self::ReactiveFlow { .. }
            | Self::Utility(_)
            | Self::KeepRunning
            | Self::Reactive { .. }
            | Self::If
            | Self::Once { .. }
            | Self::Try { .. }
            | Self::Hooks(_)
            | Self::Loop { count: None, .. } => 1,
            Self::Series(series) => 2 + usize::from(series.can_skip),
            Self::ForEach(_) => 2,
            Self::Wait(_) | Self::Timeout(_) | Self::Cooldown(_) | Self::Updated(_) => WIDE,
            Self::Delay(_) | Self::Loop { .. } | Self::OnUpdate(..) => WIDE + 1,
            Self::Parallel(_) | Self::While => children,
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
                Op::Series(_) | Op::Reactive { .. } | Op::If | Op::Try { .. } | Op::Utility(_) => {
                    is_child(&own[0])
                }
                Op::Drawn(draw) => own[1..=draw.options.len()].iter().all(is_child),
                _ => true,
            }
        };
        cells.len() == self.cells && self.nodes.iter().enumerate().all(is_sound)
    }
}
