//! One tick or halt of one character: the dispatch over nodes, and access to state cells.

mod composites;
mod decorators;
mod flows;
mod leaves;
mod scripts;
mod selectors;

use std::time::Duration;

use rand::Rng;

use crate::blackboard::Blackboard;
use crate::host::Host;
use crate::observer::Observer;
use crate::outline::NodeId;
use crate::program::{Node, Op, Program, ROOT_CELL, WIDE, wide};
use crate::status::Status;

/// Whether a node starts, or goes on from an earlier tick.
#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Start,
    Resume,
}

impl Entry {
    #[inline]
    fn resume_if(was_running: bool) -> Self {
        if was_running {
            Self::Resume
        } else {
            Self::Start
        }
    }
}

/// The values of a cell that follows one child.
const IDLE: u16 = 0;
const RUNNING: u16 = 1;
const SUCCEEDED: u16 = 2;
const FAILED: u16 = 3;

/// No tree has this many nodes.
const NOBODY: u16 = u16::MAX;

pub(crate) struct Run<'a, H: ?Sized, O: ?Sized> {
    program: &'a Program,
    cells: &'a mut [u16],
    blackboard: &'a mut Blackboard,
    now: Duration,
    host: &'a mut H,
    rng: &'a mut dyn Rng,
    observer: &'a mut O,
    /// A utility selector's running option, to halt as soon as its challenger starts an action.
    challenged: Option<u16>,
    /// A node that is skipped gives failure and leaves its number here, for a parent that tells the two apart.
    skipped: u16,
}

impl<'a, H: Host + ?Sized, O: Observer + ?Sized> Run<'a, H, O> {
    #[inline]
    pub(crate) fn new(
        program: &'a Program,
        cells: &'a mut [u16],
        blackboard: &'a mut Blackboard,
        now: Duration,
        host: &'a mut H,
        rng: &'a mut dyn Rng,
        observer: &'a mut O,
    ) -> Self {
        Self {
            program,
            cells,
            blackboard,
            now,
            host,
            rng,
            observer,
            challenged: None,
            skipped: NOBODY,
        }
    }

    #[inline]
    pub(crate) fn tick_root(&mut self) -> Status {
        if !self.program.latches.is_empty() {
            self.update_latches();
        }
        // Most roots are flows. Running them from here puts a whole plain tick in the game's own loop.
        let root = &self.program.nodes[0];
        let status = match root.op {
            Op::Flow { entry } => self.flow(0, root.cell as usize, entry),
            Op::ReactiveFlow { entry } => self.reactive_flow(0, root.cell as usize, entry),
            _ => return self.outcome(0, ROOT_CELL).unwrap_or(Status::Success),
        };
        self.cells[ROOT_CELL] = (status == Status::Running).into();
        if self.observer.is_listening() {
            self.observer.ticked(NodeId::ROOT, status);
        }
        status
    }

    pub(crate) fn halt_root(&mut self) {
        self.halt_flagged(0, ROOT_CELL);
    }

    /// Ticks a node. The host's leaves, which most ticks end in, are dealt with in the caller's own loop.
    #[inline(always)]
    fn tick(&mut self, at: usize, entry: Entry) -> Status {
        self.tick_node(at, &self.program.nodes[at], entry)
    }

    #[inline(always)]
    fn tick_node(&mut self, at: usize, node: &'a Node, entry: Entry) -> Status {
        let status = match node.op {
            Op::Action { leaf } => self.action(leaf, entry),
            Op::Condition { leaf, wanted } => self.condition(leaf, wanted),
            _ => self.tick_other(at, node, entry),
        };
        if self.observer.is_listening() {
            match usize::from(self.skipped) == at && status == Status::Failure {
                true => self.observer.skipped(NodeId::at(at)),
                false => self.observer.ticked(NodeId::at(at), status),
            }
        }
        status
    }

    #[inline(never)]
    fn tick_other(&mut self, at: usize, node: &'a Node, entry: Entry) -> Status {
        let cell = node.cell as usize;
        match &node.op {
            Op::Action { leaf } => self.action(*leaf, entry),
            Op::Condition { leaf, wanted } => self.condition(*leaf, *wanted),
            Op::Flow { entry: first } => self.flow(at, cell, *first),
            Op::ReactiveFlow { entry: first } => self.reactive_flow(at, cell, *first),
            Op::Fused => unreachable!("jumps and checked cells lead only to steps"),
            Op::Map { outcomes, .. } => self.map(at, *outcomes, entry),
            Op::Guard(rivals) => self.guard(at, rivals, entry),
            Op::Always(status) => *status,
            Op::Threshold(threshold) => self.threshold(at, cell, threshold),
            Op::Is(operands) => self.is(&operands.0, operands.1.as_ref()),
            Op::Chance(odds) => self.chance(odds),
            Op::Set(entries) => self.set(entries),
            Op::Unset(key) => self.unset(key),
            Op::Wait(span) => self.wait(cell, span, entry),
            Op::Test(test) => self.test(at, test),
            Op::Script(script) => self.evaluate(at, script).is_some().into(),
            Op::Updated(key) => self.is_updated(cell, key).into(),
            Op::Series(series) => self.series(at, cell, *series),
            Op::Reactive { goes_on } => self.reactive(at, cell, *goes_on),
            Op::If => self.if_else(at, cell),
            Op::Parallel(parallel) => self.parallel(at, cell, parallel),
            Op::While => self.while_else(at, cell),
            Op::Drawn(draw) => self.drawn(at, cell, draw, entry),
            Op::Utility(utility) => self.utility(at, cell, utility),
            Op::Loop {
                goes_on,
                recounts,
                count,
            } => self.repeat(
                at,
                cell,
                *goes_on,
                count.as_deref().map(|count| (count, *recounts)),
                entry,
            ),
            Op::KeepRunning => self.keep_running(at, cell),
            Op::Timeout(span) => self.timeout(at, cell, span, entry),
            Op::Delay(span) => self.delay(at, cell, span, entry),
            Op::Cooldown(span) => self.cooldown(at, cell, span, entry),
            Op::Custom(custom) => self.custom(at, cell, custom, entry),
            Op::Once { keeps_result } => self.once(at, cell, *keeps_result),
            Op::Try { .. } => self.try_catch(at, cell),
            Op::ForEach(each) => self.for_each(at, cell, each, entry),
            Op::OnUpdate(otherwise, key) => self.on_update(at, cell, key, *otherwise),
            Op::Hooks(hooks) => self.hooks(at, cell, hooks),
        }
    }

    /// Halts a node that is running.
    fn halt(&mut self, at: usize) {
        let node = &self.program.nodes[at];
        let cell = node.cell as usize;
        match &node.op {
            Op::Action { leaf } => self.halt_action(*leaf),
            Op::Flow { .. } | Op::ReactiveFlow { .. } => self.halt_step(cell, at),
            Op::Map { .. } | Op::Timeout(_) | Op::Cooldown(_) => self.halt(at + 1),
            Op::Guard(_) => self.halt(self.program.end(at + 1)),
            Op::Loop { .. }
            | Op::KeepRunning
            | Op::Once { .. }
            | Op::ForEach(_)
            | Op::OnUpdate(..) => self.halt_flagged(at + 1, cell),
            Op::Delay(_) => self.halt_flagged(at + 1, cell + WIDE),
            Op::Series(series) => self.halt_series(at, cell, *series),
            Op::Try { catches_halt } => self.halt_try(at, cell, *catches_halt),
            Op::Hooks(hooks) => self.halt_hooks(at, cell, hooks),
            Op::Parallel(_) | Op::While => self.halt_children(at, cell),
            Op::Drawn(draw) => self.halt_drawn(cell, draw),
            Op::Utility(_) | Op::Reactive { .. } | Op::If => self.halt_named(cell),
            Op::Custom(custom) => self.halt_custom(at, cell, custom),
            Op::Condition { .. }
            | Op::Fused
            | Op::Always(_)
            | Op::Threshold(_)
            | Op::Is(_)
            | Op::Chance(_)
            | Op::Set(_)
            | Op::Unset(_)
            | Op::Test(_)
            | Op::Script(_)
            | Op::Updated(_)
            | Op::Wait(_) => {}
        }
        if self.observer.is_listening() {
            self.observer.halted(NodeId::at(at));
        }
    }

    /// Ticks a node, keeping in the cell `flag` whether it runs.
    #[inline]
    fn tick_flagged(&mut self, at: usize, flag: usize) -> Status {
        let status = self.tick(at, Entry::resume_if(self.cells[flag] == RUNNING));
        self.cells[flag] = if status == Status::Running {
            RUNNING
        } else {
            IDLE
        };
        status
    }

    /// The same, but `None` if the node is skipped.
    #[inline]
    fn outcome(&mut self, at: usize, flag: usize) -> Option<Status> {
        let status = self.tick_flagged(at, flag);
        self.unless_skipped(at, status)
    }

    /// The same, keeping in `cell` which of several children runs.
    fn outcome_named(&mut self, at: usize, cell: usize) -> Option<Status> {
        let was_running = usize::from(self.cells[cell]) == at;
        let status = self.tick(at, Entry::resume_if(was_running));
        if was_running && status != Status::Running {
            self.cells[cell] = 0;
        } else if !was_running && status == Status::Running {
            self.halt_named(cell);
            self.cells[cell] = at as u16;
        }
        self.unless_skipped(at, status)
    }

    /// `status` is what the node has just given.
    #[inline]
    fn unless_skipped(&mut self, at: usize, status: Status) -> Option<Status> {
        (usize::from(std::mem::replace(&mut self.skipped, NOBODY)) != at
            || status != Status::Failure)
            .then_some(status)
    }

    /// What a node gives for this `outcome`, which is `None` if it is skipped.
    #[inline]
    fn give(&mut self, at: usize, outcome: Option<Status>) -> Status {
        self.skipped = outcome.map_or(at as u16, |_| NOBODY);
        outcome.unwrap_or(Status::Failure)
    }

    /// Ticks `child`, and gives what it does.
    #[inline]
    fn pass_on(&mut self, at: usize, child: usize, entry: Entry) -> Status {
        let status = self.tick(child, entry);
        let outcome = self.unless_skipped(child, status);
        self.give(at, outcome)
    }

    /// Halts the child that `cell` names, if any.
    fn halt_named(&mut self, cell: usize) {
        match std::mem::take(&mut self.cells[cell]) {
            0 => {}
            running => self.halt(running.into()),
        }
    }

    /// Halts a node if the cell `flag` says that it runs.
    fn halt_flagged(&mut self, at: usize, flag: usize) {
        if std::mem::replace(&mut self.cells[flag], IDLE) == RUNNING {
            self.halt(at);
        }
    }

    /// Halts the running children of a node that has a cell for each, from `flags` on.
    fn halt_children(&mut self, at: usize, flags: usize) {
        for (child, flag) in self.program.children(at).zip(flags..) {
            self.halt_flagged(child, flag);
        }
    }

    fn wide(&self, cell: usize) -> u64 {
        wide(&self.cells[cell..cell + WIDE])
    }

    fn set_wide(&mut self, cell: usize, value: u64) {
        for (position, part) in self.cells[cell..cell + WIDE].iter_mut().enumerate() {
            *part = (value >> (16 * position)) as u16;
        }
    }

    /// A number from 0 up to, but not, 1. Drawn here so that no change in `rand` can alter a replay.
    fn uniform(&mut self) -> f64 {
        (self.rng.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }
}
