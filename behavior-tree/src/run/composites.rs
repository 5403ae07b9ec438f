//! Parents that follow their children one by one: those that are not fused into flows.

use affect_core::EmotionView;
use rand::Rng;

use super::{Entry, FAILED, RUNNING, Run, SUCCEEDED};
use crate::blackboard::Blackboard;
use crate::custom::{Children, Engine, Phase};
use crate::host::Host;
use crate::leaf::Argument;
use crate::observer::Observer;
use crate::program::{Custom, Parallel, Series, WIDE};
use crate::status::Status;

impl<H: Host + ?Sized, O: Observer + ?Sized> Run<'_, H, O> {
    /// Moves to the next child when one gives `goes_on` or is skipped. It is skipped if all are.
    pub(super) fn series(&mut self, at: usize, cell: usize, series: Series) -> Status {
        loop {
            let child = usize::from(self.cells[cell]).max(at + 1);
            let was_running = self.cells[cell + 1] == RUNNING;
            let outcome = self.outcome(child, cell + 1);
            match outcome {
                Some(Status::Running) => return Status::Running,
                Some(status) if status != series.goes_on => {
                    self.halt_series(at, cell, series);
                    return status;
                }
                Some(_) if series.can_skip => self.cells[cell + 2] = 1,
                _ => {}
            }
            let next = self.program.end(child);
            if next == self.program.end(at) {
                let is_skipped = series.can_skip && std::mem::take(&mut self.cells[cell + 2]) == 0;
                self.cells[cell] = 0;
                return self.give(at, (!is_skipped).then_some(series.goes_on));
            }
            self.cells[cell] = next as u16;
            if series.yields && !was_running && outcome.is_some() {
                return Status::Running;
            }
        }
    }

    pub(super) fn halt_series(&mut self, at: usize, cell: usize, series: Series) {
        self.halt_flagged(usize::from(self.cells[cell]).max(at + 1), cell + 1);
        if !series.keeps_place {
            self.cells[cell..cell + 2 + usize::from(series.can_skip)].fill(0);
        }
    }

    /// The same from the first child every tick. If an earlier child runs or ends it, halts the one that ran.
    pub(super) fn reactive(&mut self, at: usize, cell: usize, goes_on: Status) -> Status {
        let mut result = None;
        for child in self.program.children(at) {
            match self.outcome_named(child, cell) {
                Some(Status::Running) => return Status::Running,
                Some(status) if status != goes_on => {
                    self.halt_named(cell);
                    return status;
                }
                outcome => result = result.or(outcome),
            }
        }
        self.give(at, result)
    }

    /// Runs the condition and then one branch to its end. A condition that is skipped does not hold.
    pub(super) fn if_else(&mut self, at: usize, cell: usize) -> Status {
        let mut branch = usize::from(self.cells[cell]);
        if branch <= at + 1 {
            let then = self.program.end(at + 1);
            branch = match self.outcome_named(at + 1, cell) {
                Some(Status::Running) => return Status::Running,
                Some(Status::Success) => then,
                _ => self.program.end(then),
            };
        }
        if branch == self.program.end(at) {
            return Status::Failure;
        }
        let outcome = self.outcome_named(branch, cell);
        self.give(at, outcome)
    }

    /// Passes its first child's status on, but after a failure runs the second to its end before it fails.
    pub(super) fn try_catch(&mut self, at: usize, cell: usize) -> Status {
        let catch = self.program.end(at + 1);
        if usize::from(self.cells[cell]) != catch {
            let outcome = self.outcome_named(at + 1, cell);
            if outcome != Some(Status::Failure) {
                return self.give(at, outcome);
            }
        }
        match self.outcome_named(catch, cell) {
            Some(Status::Running) => Status::Running,
            _ => Status::Failure,
        }
    }

    pub(super) fn halt_try(&mut self, at: usize, cell: usize, catches_halt: bool) {
        let was_trying = usize::from(self.cells[cell]) == at + 1;
        self.halt_named(cell);
        if was_trying && catches_halt {
            self.outcome_named(self.program.end(at + 1), cell);
            self.halt_named(cell);
        }
    }

    /// Ticks each unfinished child. As soon as enough have succeeded or failed, halts the rest and finishes.
    /// A skipped child is tried again at the next tick, and is not among all that must succeed.
    #[inline(never)]
    pub(super) fn parallel(&mut self, at: usize, cells: usize, parallel: &Parallel) -> Status {
        let children = self.program.children(at).zip(cells..);
        let count = children.clone().count();
        let threshold = |argument: &Argument| {
            let written = argument.number(self.blackboard)?;
            let threshold = if written < 0.0 {
                count as f64 + 1.0 + written
            } else {
                written
            };
            (threshold <= count as f64).then_some((threshold as usize, written < 0.0))
        };
        let Some(((successes, counts_skips), (failures, _))) =
            threshold(&parallel.successes).zip(threshold(&parallel.failures))
        else {
            self.halt_children(at, cells);
            return Status::Failure;
        };
        let tally = |outcome| {
            self.cells[cells..cells + count]
                .iter()
                .filter(|&&cell| cell == outcome)
                .count()
        };
        let (mut succeeded, mut failed, mut skipped) = (tally(SUCCEEDED), tally(FAILED), 0);
        for (child, cell) in children {
            if !matches!(self.cells[cell], SUCCEEDED | FAILED) {
                match self.outcome(child, cell) {
                    Some(Status::Success) => {
                        (self.cells[cell], succeeded) = (SUCCEEDED, succeeded + 1)
                    }
                    Some(Status::Failure) => (self.cells[cell], failed) = (FAILED, failed + 1),
                    Some(Status::Running) => {}
                    None => skipped += 1,
                }
            }
            let has_succeeded = succeeded + skipped * usize::from(counts_skips) >= successes;
            if !parallel.waits_for_all
                && (has_succeeded || failed >= failures || count - failed < successes)
            {
                self.halt_children(at, cells);
                return has_succeeded.into();
            }
        }
        if skipped == count {
            return self.give(at, None);
        } else if parallel.waits_for_all && succeeded + failed + skipped == count {
            self.halt_children(at, cells);
            return (failed < failures).into();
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
        let outcome = chosen.map_or(Some(Status::Failure), |(chosen, flag)| {
            self.outcome(chosen, flag)
        });
        self.give(at, outcome)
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
