//! An observer that keeps what it hears.

use std::collections::BTreeMap;

use affect_core::{Name, Table};

use crate::observer::{Observer, Weighing};
use crate::outline::NodeId;
use crate::status::Status;

/// The last that was heard of each node, for drawing a tree as it stood.
///
/// Use a new one for each tick to show that tick alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record(BTreeMap<NodeId, Heard>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Heard {
    status: Option<Status>,
    was_halted: bool,
    was_skipped: bool,
    values: Table<String>,
    weighing: Option<Weighing>,
    reading: Option<f64>,
}

impl Record {
    /// A record of nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// What the node gave when last ticked, unless it was halted since.
    pub fn status(&self, node: NodeId) -> Option<Status> {
        self.0.get(&node)?.status
    }

    /// Whether the node was halted, and not ticked since.
    pub fn was_halted(&self, node: NodeId) -> bool {
        self.0.get(&node).is_some_and(|heard| heard.was_halted)
    }

    /// Whether the node was skipped when last ticked. It then has no status.
    pub fn was_skipped(&self, node: NodeId) -> bool {
        self.0.get(&node).is_some_and(|heard| heard.was_skipped)
    }

    /// What its expressions last read, such as `fear was 0.72, ammo was 0`.
    pub fn values(&self, node: NodeId) -> Option<String> {
        let values = self
            .0
            .get(&node)?
            .values
            .iter()
            .map(|(name, value)| format!("{name} was {value}"));
        values.reduce(|all, next| format!("{all}, {next}"))
    }

    /// How the node stood when its selector last weighed it.
    pub fn weighing(&self, option: NodeId) -> Option<Weighing> {
        self.0.get(&option)?.weighing
    }

    /// The number that a `feel` or `value` condition last read.
    pub fn reading(&self, node: NodeId) -> Option<f64> {
        self.0.get(&node)?.reading
    }
}

impl Observer for Record {
    fn ticked(&mut self, node: NodeId, status: Status) {
        let heard = self.0.entry(node).or_default();
        (heard.status, heard.was_halted, heard.was_skipped) = (Some(status), false, false);
    }

    fn skipped(&mut self, node: NodeId) {
        let heard = self.0.entry(node).or_default();
        (heard.status, heard.was_halted, heard.was_skipped) = (None, false, true);
    }

    fn read(&mut self, node: NodeId, name: &Name, value: &str) {
        self.0
            .entry(node)
            .or_default()
            .values
            .insert(name.clone(), value.to_owned());
    }

    fn halted(&mut self, node: NodeId) {
        let heard = self.0.entry(node).or_default();
        (heard.status, heard.was_halted) = (None, true);
    }

    fn weighed(&mut self, _: NodeId, option: Weighing) {
        self.0.entry(option.node).or_default().weighing = Some(option);
    }

    fn measured(&mut self, node: NodeId, reading: f64) {
        self.0.entry(node).or_default().reading = Some(reading);
    }
}
