//! Nodes that repeat, time or reinterpret one child.
//!
//! A count or a length can come from the blackboard. If no fit number is there, the node fails.

use affect_core::GameTime;

use super::{Entry, RUNNING, Run};
use crate::host::Host;
use crate::leaf::Argument;
use crate::observer::Observer;
use crate::program::{Span, WIDE};
use crate::status::Status;

impl<H: Host + ?Sized, O: Observer + ?Sized> Run<'_, H, O> {
    pub(super) fn map(&mut self, at: usize, outcomes: [Status; 2], entry: Entry) -> Status {
        match self.tick(at + 1, entry) {
            Status::Running => Status::Running,
            finished => outcomes[finished as usize],
        }
    }

    /// Repeat and retry: runs the child again while it gives `goes_on`, and gives that after the last
    /// round. A round that starts and ends in one tick ends the tick, so that no loop can hang it.
    pub(super) fn repeat(
        &mut self,
        at: usize,
        flag: usize,
        goes_on: Status,
        count: Option<&Argument>,
        entry: Entry,
    ) -> Status {
        let mut remaining = u64::MAX;
        if let Some(count) = count {
            remaining = match (entry, count.number(self.blackboard)) {
                (Entry::Resume, _) => self.wide(flag + 1),
                // BehaviorTree.CPP's way of saying "for ever".
                (_, Some(-1.0)) => u64::MAX,
                (_, Some(count)) if count >= 0.0 => count as u64,
                _ => return Status::Failure,
            };
        }
        let status = loop {
            if remaining == 0 {
                break goes_on;
            }
            let was_running = self.cells[flag] == RUNNING;
            let status = self.tick_flagged(at + 1, flag);
            if status != goes_on {
                break status;
            }
            remaining -= 1;
            if remaining > 0 && !was_running {
                break Status::Running;
            }
        };
        if count.is_some() {
            self.set_wide(flag + 1, remaining);
        }
        status
    }

    /// Fails when its child does, and otherwise runs.
    pub(super) fn keep_running(&mut self, at: usize, flag: usize) -> Status {
        match self.tick_flagged(at + 1, flag) {
            Status::Failure => Status::Failure,
            _ => Status::Running,
        }
    }

    /// Runs until the time is up, then succeeds.
    pub(super) fn wait(&mut self, cell: usize, span: &Span, entry: Entry) -> Status {
        if entry == Entry::Start {
            let Some(deadline) = self.deadline(span) else {
                return Status::Failure;
            };
            self.set_wide(cell, deadline);
        }
        if self.is_due(cell) {
            Status::Success
        } else {
            Status::Running
        }
    }

    /// Passes its child's status on until the time is up. Then halts the child, unticked, and fails.
    pub(super) fn timeout(&mut self, at: usize, cell: usize, span: &Span, entry: Entry) -> Status {
        if self.wait(cell, span, entry) == Status::Running {
            return self.tick(at + 1, entry);
        }
        if entry == Entry::Resume {
            self.halt(at + 1);
        }
        Status::Failure
    }

    /// Runs until the time is up, then passes its child's status on.
    pub(super) fn delay(&mut self, at: usize, cell: usize, span: &Span, entry: Entry) -> Status {
        let flag = cell + WIDE;
        if self.cells[flag] != RUNNING {
            let waiting = self.wait(cell, span, entry);
            if waiting != Status::Success {
                return waiting;
            }
        }
        self.tick_flagged(at + 1, flag)
    }

    /// Passes its child's status on, and fails for a while after the child finishes. A halt starts no cooldown.
    pub(super) fn cooldown(&mut self, at: usize, cell: usize, span: &Span, entry: Entry) -> Status {
        let ready_again = self.deadline(span);
        if entry == Entry::Start && (ready_again.is_none() || !self.is_due(cell)) {
            return Status::Failure;
        }
        let status = self.tick(at + 1, entry);
        if let Some(ready_again) = ready_again.filter(|_| status != Status::Running) {
            self.set_wide(cell, ready_again);
        }
        status
    }

    fn deadline(&self, span: &Span) -> Option<u64> {
        Some((GameTime::from(self.now) + span.length(self.blackboard)?).as_nanos())
    }

    fn is_due(&self, cell: usize) -> bool {
        GameTime::from(self.now) >= GameTime::from_nanos(self.wide(cell))
    }
}
