//! How a tree reports its reasons.

use affect_core::Name;
use serde::{Deserialize, Serialize};

use crate::outline::NodeId;
use crate::status::Status;

/// Hears what a tree does and why. `()` hears nothing and costs nothing.
///
/// [`Tree::node`](crate::Tree::node) says what each node is.
pub trait Observer {
    /// A node was ticked. Children are reported before their parents.
    fn ticked(&mut self, _node: NodeId, _status: Status) {}

    /// A node was skipped. By default it is reported as having failed.
    fn skipped(&mut self, node: NodeId) {
        self.ticked(node, Status::Failure);
    }

    /// An expression of a node, or of its score, read this name. `value` is in words, with numbers rounded.
    fn read(&mut self, _node: NodeId, _name: &Name, _value: &str) {}

    /// A running node was halted. Children are reported before their parents.
    fn halted(&mut self, _node: NodeId) {}

    /// A selector weighed one of its options. All are reported, as written, before any is ticked.
    fn weighed(&mut self, _selector: NodeId, _option: Weighing) {}

    /// A `feel` or `value` condition read this number.
    fn measured(&mut self, _node: NodeId, _reading: f64) {}

    /// Whether to report at all. While this is false a tree skips the work of explaining itself.
    fn is_listening(&self) -> bool {
        true
    }
}

impl Observer for () {
    #[inline]
    fn is_listening(&self) -> bool {
        false
    }
}

/// How one option of a random, weighted, emotional or utility selector stood.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Weighing {
    /// The option.
    pub node: NodeId,
    /// Its weight or score. An emotional selector prefers low ones, the others high ones.
    pub weight: f32,
    /// Its chance of being tried first, from 0 to 1. A utility selector gives 0 or 1.
    pub odds: f32,
    /// What an emotional selector's weight is the sum of.
    pub factors: Option<Factors>,
}

/// How much each factor counts against an option, as the character feels now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Factors {
    /// For its danger (W_risk).
    pub risk: f32,
    /// For how long it takes (W_time).
    pub time: f32,
    /// For the thought that it needs (W_plan).
    pub plan: f32,
}

impl Factors {
    pub(crate) fn total(self) -> f32 {
        self.risk + self.time + self.plan
    }
}
