//! A second interpreter for the nodes that the crate fuses into jumps: plain recursion, a flag per node.

use behavior_tree::NodeKind::*;
use behavior_tree::Status::{Failure, Running, Success};
use behavior_tree::{NodeId, Observer, Status, Tree};

/// What an observer hears in one tick.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Heard {
    ticked: Vec<(NodeId, Status)>,
    halted: Vec<NodeId>,
}

impl Observer for Heard {
    fn ticked(&mut self, node: NodeId, status: Status) {
        self.ticked.push((node, status));
    }

    fn halted(&mut self, node: NodeId) {
        self.halted.push(node);
    }
}

pub(crate) trait Leaves {
    fn run(&mut self, node: NodeId, is_action: bool, is_starting: bool) -> Status;
    fn stop(&mut self, node: NodeId);
}

pub(crate) struct Naive<'a, L> {
    tree: &'a Tree,
    running: Vec<bool>,
    pub(crate) leaves: L,
    pub(crate) heard: Heard,
}

impl<'a, L: Leaves> Naive<'a, L> {
    pub(crate) fn new(tree: &'a Tree, leaves: L) -> Self {
        Self {
            tree,
            running: vec![false; tree.nodes().len()],
            leaves,
            heard: Heard::default(),
        }
    }

    pub(crate) fn tick(&mut self, node: NodeId) -> Status {
        let children = self.children(node);
        let resumed = children
            .iter()
            .position(|child| self.running[child.index()]);
        let is_starting = !self.running[node.index()];
        let status = match self.tree.nodes()[node.index()].kind() {
            Action => self.leaves.run(node, true, is_starting),
            Condition => self.leaves.run(node, false, true),
            Sequence => self.scan(&children[resumed.unwrap_or(0)..], Success),
            Selector => self.scan(&children[resumed.unwrap_or(0)..], Failure),
            ReactiveSequence => self.scan(&children, Success),
            ReactiveSelector => self.scan(&children, Failure),
            Invert => self.map(children[0], Success, Failure),
            ForceSuccess => self.map(children[0], Success, Success),
            ForceFailure => self.map(children[0], Failure, Failure),
            KeepRunning => self.map(children[0], Failure, Running),
            If => match resumed {
                Some(branch @ 1..) => self.tick(children[branch]),
                _ => match self.tick(children[0]) {
                    Running => Running,
                    Success => self.tick(children[1]),
                    Failure => children
                        .get(2)
                        .map_or(Failure, |&otherwise| self.tick(otherwise)),
                },
            },
            Guard if self.tick(children[0]) == Success => {
                self.displace(node);
                self.tick(children[1])
            }
            Guard => {
                self.halt(children[1]);
                Failure
            }
            other => panic!("`{other}` is not generated"),
        };
        self.running[node.index()] = status == Running;
        self.heard.ticked(node, status);
        status
    }

    pub(crate) fn halt(&mut self, node: NodeId) {
        if std::mem::take(&mut self.running[node.index()]) {
            self.children(node)
                .into_iter()
                .for_each(|child| self.halt(child));
            if self.tree.nodes()[node.index()].kind() == Action {
                self.leaves.stop(node);
            }
            self.heard.halted(node);
        }
    }

    fn scan(&mut self, children: &[NodeId], goes_on: Status) -> Status {
        for (position, &child) in children.iter().enumerate() {
            let status = self.tick(child);
            if status != goes_on {
                children[position + 1..]
                    .iter()
                    .for_each(|&later| self.halt(later));
                return status;
            }
        }
        goes_on
    }

    fn map(&mut self, child: NodeId, on_failure: Status, on_success: Status) -> Status {
        match self.tick(child) {
            Failure => on_failure,
            Success => on_success,
            Running => Running,
        }
    }

    fn displace(&mut self, mut node: NodeId) {
        while let Some(parent) = self.tree.nodes()[node.index()].parent() {
            if self.tree.nodes()[parent.index()].kind() == ReactiveSelector {
                self.children(parent)
                    .into_iter()
                    .filter(|&sibling| sibling > node)
                    .for_each(|later| self.halt(later));
            }
            node = parent;
        }
    }

    fn children(&self, node: NodeId) -> Vec<NodeId> {
        self.tree.children(node).map(|child| child.id()).collect()
    }
}
