//! Nodes that repeat, time or reinterpret one child.
//!
//! A count or a length can come from the blackboard. If no fit number is there, the node fails.

use affect_core::{GameTime, Name};

use super::{Entry, FAILED, RUNNING, Run, SUCCEEDED};
use crate::host::Host;
use crate::leaf::Argument;
use crate::observer::Observer;
use crate::program::{ForEach, Items, Span, WIDE};
use crate::spec::Ending;
use crate::status::Status;

impl<H: Host + ?Sized, O: Observer + ?Sized> Run<'_, H, O> {
    pub(super) fn map(&mut self, at: usize, outcomes: [Status; 2], entry: Entry) -> Status {
        let status = self.tick(at + 1, entry);
        let outcome = self.unless_skipped(at + 1, status);
        self.give(
            at,
            outcome.map(|status| *outcomes.get(status as usize).unwrap_or(&status)),
        )
    }

    /// Repeat and retry: runs the child again while it gives `goes_on`, and gives that after the last
    /// round. A round that starts and ends in one tick ends the tick, so that no loop can hang it.
    pub(super) fn repeat(
        &mut self,
        at: usize,
        flag: usize,
        goes_on: Status,
        count: Option<(&Argument, bool)>,
        entry: Entry,
    ) -> Status {
        /// Marks a cell that counts the rounds done. Without it, as in all saves of release 1, it counts those left.
        const DONE: u64 = 1 << 62;
        let rounds = |count: &Argument| match count.number(self.blackboard)? {
            // BehaviorTree.CPP's way of saying "for ever".
            -1.0 => Some(u64::MAX),
            count => (count >= 0.0).then_some(count as u64),
        };
        let kept = count
            .filter(|_| entry == Entry::Resume)
            .map(|_| self.wide(flag + 1));
        let plan = match count {
            None => Some((0, u64::MAX)),
            Some((count, true)) => rounds(count).map(|rounds| {
                let done = |kept: u64| {
                    if kept >> 62 == DONE >> 62 {
                        kept - DONE
                    } else {
                        rounds.saturating_sub(kept)
                    }
                };
                (kept.map_or(0, done), rounds)
            }),
            Some((count, false)) => kept.or_else(|| rounds(count)).map(|left| (0, left)),
        };
        let Some((mut done, rounds)) = plan else {
            self.halt_flagged(at + 1, flag);
            return Status::Failure;
        };
        let outcome = loop {
            if done >= rounds {
                self.halt_flagged(at + 1, flag);
                break Some(goes_on);
            }
            let was_running = self.cells[flag] == RUNNING;
            let outcome = self.outcome(at + 1, flag);
            if outcome != Some(goes_on) {
                break outcome;
            }
            done += 1;
            if done < rounds && !was_running {
                break Some(Status::Running);
            }
        };
        if let Some((_, recounts)) = count {
            self.set_wide(flag + 1, if recounts { DONE | done } else { rounds - done });
        }
        self.give(at, outcome)
    }

    /// Passes its child's status on until that finishes. From then on it is skipped, or gives that result again.
    pub(super) fn once(&mut self, at: usize, cell: usize, keeps_result: bool) -> Status {
        if let result @ (SUCCEEDED | FAILED) = self.cells[cell] {
            return self.give(at, keeps_result.then_some((result == SUCCEEDED).into()));
        }
        let outcome = self.outcome(at + 1, cell);
        match outcome {
            Some(Status::Success) => self.cells[cell] = SUCCEEDED,
            Some(Status::Failure) => self.cells[cell] = FAILED,
            _ => {}
        }
        self.give(at, outcome)
    }

    /// Runs its child for one item after another, starting one a tick. Fails when the child does.
    #[inline(never)]
    pub(super) fn for_each(
        &mut self,
        at: usize,
        flag: usize,
        each: &ForEach,
        entry: Entry,
    ) -> Status {
        if self.cells[flag] != RUNNING {
            let taken = if entry == Entry::Start {
                0
            } else {
                self.cells[flag + 1]
            };
            let item = match &each.items {
                Items::Fixed(items) => items.get(usize::from(taken)).cloned(),
                Items::Key(key) => self
                    .blackboard
                    .get(key)
                    .and_then(|list| Some(list.items().nth(taken.into())?())),
            };
            let Some((item, taken)) = item.zip(taken.checked_add(1)) else {
                return self.end_with(at, each.afterwards);
            };
            self.cells[flag + 1] = taken;
            if let Some(key) = &each.key {
                self.blackboard.set(key, item);
            }
        }
        self.keep_running(at, flag)
    }

    /// Starts its child only if `key` has been written since it last did, and passes its status on.
    pub(super) fn on_update(
        &mut self,
        at: usize,
        flag: usize,
        key: &Name,
        otherwise: Ending,
    ) -> Status {
        if self.cells[flag] != RUNNING && !self.is_updated(flag + 1, key) {
            return self.end_with(at, otherwise);
        }
        let outcome = self.outcome(at + 1, flag);
        self.give(at, outcome)
    }

    pub(super) fn is_updated(&mut self, cell: usize, key: &Name) -> bool {
        let (before, now) = (self.wide(cell), self.blackboard.watch(key));
        self.set_wide(cell, now.unwrap_or(before));
        now.is_some_and(|now| now != before)
    }

    fn end_with(&mut self, at: usize, ending: Ending) -> Status {
        let statuses = [Status::Failure, Status::Success, Status::Running];
        self.give(at, statuses.get(ending as usize).copied())
    }

    /// Fails when its child does, and otherwise runs.
    pub(super) fn keep_running(&mut self, at: usize, flag: usize) -> Status {
        match self.outcome(at + 1, flag) {
            Some(Status::Failure) => Status::Failure,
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
            return self.pass_on(at, at + 1, entry);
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
        let outcome = self.outcome(at + 1, flag);
        self.give(at, outcome)
    }

    /// Passes its child's status on, and fails for a while after the child finishes. A halt or a skip starts no cooldown.
    pub(super) fn cooldown(&mut self, at: usize, cell: usize, span: &Span, entry: Entry) -> Status {
        let ready_again = self.deadline(span);
        if entry == Entry::Start && (ready_again.is_none() || !self.is_due(cell)) {
            return Status::Failure;
        }
        let status = self.tick(at + 1, entry);
        let outcome = self.unless_skipped(at + 1, status);
        if let Some(ready_again) =
            ready_again.filter(|_| outcome.is_some_and(|status| status != Status::Running))
        {
            self.set_wide(cell, ready_again);
        }
        self.give(at, outcome)
    }

    fn deadline(&self, span: &Span) -> Option<u64> {
        Some((GameTime::from(self.now) + span.length(self.blackboard)?).as_nanos())
    }

    fn is_due(&self, cell: usize) -> bool {
        GameTime::from(self.now) >= GameTime::from_nanos(self.wide(cell))
    }
}
