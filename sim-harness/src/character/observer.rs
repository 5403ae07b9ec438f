//! Hearing why a character decides as it does.

use appraisal::Deliberation;
use behavior_net::{BehaviorId, Network, Record};
use behavior_tree::{NodeId, NodeInfo, Status, Tree, Weighing};

/// Hears the reasons of whichever brain is thinking, and what the character feels meanwhile.
/// `()` hears nothing and costs nothing.
pub trait Observer: appraisal::Observer {
    /// A node of a tree was ticked. Children are reported before their parents.
    fn ticked(&mut self, _node: &NodeInfo, _status: Status) {}

    /// A running node of a tree was halted.
    fn halted(&mut self, _node: &NodeInfo) {}

    /// A selector weighed one of its options. All are reported before any is ticked.
    fn weighed(&mut self, _option: &NodeInfo, _weighing: Weighing) {}

    /// A network ran its cycles for this tick. `record` explains the last, and these behaviors are about to start.
    fn cycled(&mut self, _network: &Network, _record: &Record, _started: &[BehaviorId]) {}

    /// A dilemma was decided, and the chosen action has started or goes on.
    fn deliberated(&mut self, _why: &Deliberation) {}

    /// Whether to report at all. While this is false a brain skips the work of explaining itself.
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

pub(super) struct TreeObserver<'a, O> {
    pub(super) tree: &'a Tree,
    pub(super) observer: &'a mut O,
}

impl<O: Observer> behavior_tree::Observer for TreeObserver<'_, O> {
    fn ticked(&mut self, node: NodeId, status: Status) {
        self.observer
            .ticked(&self.tree.nodes()[node.index()], status);
    }

    fn halted(&mut self, node: NodeId) {
        self.observer.halted(&self.tree.nodes()[node.index()]);
    }

    fn weighed(&mut self, _selector: NodeId, option: Weighing) {
        self.observer
            .weighed(&self.tree.nodes()[option.node.index()], option);
    }

    #[inline]
    fn is_listening(&self) -> bool {
        self.observer.is_listening()
    }
}
