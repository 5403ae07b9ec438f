//! Parents that follow their children one by one: memory nodes, parallel, while and custom nodes.

use affect_core::EmotionView;
use rand::Rng;

use super::{Entry, RUNNING, Run};
use crate::blackboard::Blackboard;
use crate::custom::{Children, Engine, Phase};
use crate::host::Host;
use crate::observer::Observer;
use crate::program::{Custom, WIDE};
use crate::status::Status;

/// Further values of a parallel node's cells.
const SUCCEEDED: u16 = 2;
const FAILED: u16 = 3;

impl<H: Host + ?Sized, O: Observer + ?Sized> Run<'_, H, O> {
    /// Moves to the next child when one gives `goes_on`, and back to the first only after the last.
    /// A child that starts and ends in one tick ends the tick.
    pub(super) fn memory(&mut self, at: usize, cell: usize, goes_on: Status) -> Status {
        loop {
            let child = self.place(at, cell);
            let was_running = self.cells[cell + 1] == RUNNING;
            let status = self.tick_flagged(child, cell + 1);
            if status != goes_on {
                return status;
            }
            let next = self.program.end(child);
            if next == self.program.end(at) {
                self.cells[cell] = 0;
                return status;
            }
            self.cells[cell] = next as u16;
            if !was_running {
                return Status::Running;
            }
        }
    }

    /// The child that a memory node has got to.
    pub(super) fn place(&self, at: usize, cell: usize) -> usize {
        usize::from(self.cells[cell]).max(at + 1)
    }

    /// Ticks each unfinished child. As soon as enough have succeeded or failed, halts the rest and finishes.
    pub(super) fn parallel(
        &mut self,
        at: usize,
        cells: usize,
        successes: u16,
        failures: u16,
    ) -> Status {
        let children = self.program.children(at).zip(cells..);
        let count = |outcome| {
            children
                .clone()
                .filter(|&(_, cell)| self.cells[cell] == outcome)
                .count()
        };
        let (mut succeeded, mut failed) = (count(SUCCEEDED), count(FAILED));
        for (child, cell) in children {
            if !matches!(self.cells[cell], SUCCEEDED | FAILED) {
                match self.tick_flagged(child, cell) {
                    Status::Success => (self.cells[cell], succeeded) = (SUCCEEDED, succeeded + 1),
                    Status::Failure => (self.cells[cell], failed) = (FAILED, failed + 1),
                    Status::Running => {}
                }
            }
            let has_succeeded = succeeded >= successes.into();
            if has_succeeded || failed >= failures.into() {
                self.halt_children(at, cells);
                return has_succeeded.into();
            }
        }
        Status::Running
    }

    /// Ticks the condition, halts the branch that it did not choose, and passes the other's status on.
    /// Fails if that branch is missing. While the condition itself runs, both branches are left alone.
    pub(super) fn while_else(&mut self, at: usize, flags: usize) -> Status {
        let mut branches = self.program.children(at).zip(flags..).skip(1);
        let (then, otherwise) = (branches.next(), branches.next());
        let (chosen, other) = match self.tick_flagged(at + 1, flags) {
            Status::Running => return Status::Running,
            Status::Success => (then, otherwise),
            Status::Failure => (otherwise, then),
        };
        if let Some((other, flag)) = other {
            self.halt_flagged(other, flag);
        }
        chosen.map_or(Status::Failure, |(chosen, flag)| {
            self.tick_flagged(chosen, flag)
        })
    }

    pub(super) fn custom(
        &mut self,
        at: usize,
        cell: usize,
        custom: &Custom,
        entry: Entry,
    ) -> Status {
        let phase = if entry == Entry::Start {
            Phase::Starting
        } else {
            Phase::GoingOn
        };
        let status = self.lend(cell, custom, phase, |children| custom.node.tick(children));
        if status != Status::Running {
            self.halt_children(at, cell + WIDE);
        }
        status
    }

    pub(super) fn halt_custom(&mut self, at: usize, cell: usize, custom: &Custom) {
        self.halt_children(at, cell + WIDE);
        self.lend(cell, custom, Phase::Halting, |children| {
            custom.node.halt(children)
        });
    }

    fn lend<T>(
        &mut self,
        cell: usize,
        custom: &Custom,
        phase: Phase,
        call: impl FnOnce(&mut Children<'_>) -> T,
    ) -> T {
        let mut children = Children {
            nodes: &custom.children,
            flags: cell + WIDE,
            args: &custom.args,
            memory: self.wide(cell),
            phase,
            now: self.now,
            engine: self,
        };
        let result = call(&mut children);
        let memory = children.memory;
        self.set_wide(cell, memory);
        result
    }
}

impl<H: Host + ?Sized, O: Observer + ?Sized> Engine for Run<'_, H, O> {
    fn tick_child(&mut self, node: usize, flag: usize) -> Status {
        self.tick_flagged(node, flag)
    }

    fn halt_child(&mut self, node: usize, flag: usize) {
        self.halt_flagged(node, flag);
    }

    fn is_running(&self, flag: usize) -> bool {
        self.cells[flag] == RUNNING
    }

    fn blackboard(&self) -> &Blackboard {
        self.blackboard
    }

    fn blackboard_mut(&mut self) -> &mut Blackboard {
        self.blackboard
    }

    fn feelings(&self) -> &dyn EmotionView {
        self.host.feelings()
    }

    fn rng(&mut self) -> &mut dyn Rng {
        self.rng
    }
}
