//! Nodes without children: the host's leaves and the built-in ones.

use affect_core::Name;

use super::{Entry, Run};
use crate::host::{Call, Host};
use crate::leaf::Argument;
use crate::observer::Observer;
use crate::outline::NodeId;
use crate::program::Op;
use crate::status::Status;
use crate::threshold::Threshold;
use crate::value::Value;

impl<H: Host + ?Sized, O: Observer + ?Sized> Run<'_, H, O> {
    #[inline(always)]
    pub(super) fn action(&mut self, leaf: u16, entry: Entry) -> Status {
        if self.challenged.is_some() {
            self.halt_challenged();
        }
        let (host, call) = self.call(leaf, entry);
        host.tick(call)
    }

    #[inline(always)]
    pub(super) fn condition(&mut self, leaf: u16, wanted: Status) -> Status {
        let (host, call) = self.call(leaf, Entry::Start);
        (host.tick(call) == wanted).into()
    }

    pub(super) fn halt_action(&mut self, leaf: u16) {
        let (host, call) = self.call(leaf, Entry::Resume);
        host.halt(call);
    }

    /// Succeeds while the reading is within its bounds. Fails if there is nothing to read.
    pub(super) fn threshold(&mut self, at: usize, cell: usize, threshold: &Threshold) -> Status {
        let (reading, holds) = self.measure(cell, threshold);
        if let Some(reading) = reading.filter(|_| self.observer.is_listening()) {
            self.observer.measured(NodeId::at(at), reading);
        }
        holds.into()
    }

    /// Lets hysteresis see every reading, whichever branch the tree is in.
    pub(super) fn update_latches(&mut self) {
        for &latch in &self.program.latches {
            let node = &self.program.nodes[usize::from(latch)];
            if let Op::Threshold(threshold) = &node.op {
                self.measure(node.cell as usize, threshold);
            }
        }
    }

    /// Succeeds if `subject` equals `other`, or without one, if it is set and not false.
    pub(super) fn is(&self, subject: &Argument, other: Option<&Argument>) -> Status {
        let holds = |value: &Value| match other {
            Some(other) => other.resolve(self.blackboard) == Some(value),
            None => *value != Value::Flag(false),
        };
        subject.resolve(self.blackboard).is_some_and(holds).into()
    }

    pub(super) fn chance(&mut self, odds: &Argument) -> Status {
        let odds = odds.number(self.blackboard);
        odds.is_some_and(|odds| self.uniform() < odds).into()
    }

    /// Writes each entry in turn and succeeds. Fails at one that copies a key that is not set.
    pub(super) fn set(&mut self, entries: &[(Name, Argument)]) -> Status {
        for (key, source) in entries {
            let Some(value) = source.resolve(self.blackboard).cloned() else {
                return Status::Failure;
            };
            self.blackboard.set(key, value);
        }
        Status::Success
    }

    pub(super) fn unset(&mut self, key: &Name) -> Status {
        self.blackboard.remove(key);
        Status::Success
    }

    fn measure(&mut self, cell: usize, threshold: &Threshold) -> (Option<f64>, bool) {
        let reading = threshold.gauge.read(self.host.feelings(), self.blackboard);
        let latch = threshold.has_hysteresis().then(|| &mut self.cells[cell]);
        let held = latch.as_deref().is_some_and(|&latch| latch != 0);
        let holds = reading.is_some_and(|reading| threshold.holds(reading, held, self.blackboard));
        if let Some(latch) = latch {
            *latch = holds.into();
        }
        (reading, holds)
    }

    #[inline(always)]
    pub(super) fn call(&mut self, leaf: u16, entry: Entry) -> (&mut H, Call<'_>) {
        let call = Call {
            leaves: &self.program.leaves,
            index: leaf,
            is_starting: entry == Entry::Start,
            now: self.now,
            blackboard: self.blackboard,
            rng: self.rng,
        };
        (self.host, call)
    }
}
