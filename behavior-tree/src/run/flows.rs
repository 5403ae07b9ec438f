//! Sequences, selectors and ifs, fused into flows, and the guards that interrupt them.

use super::{Entry, Run};
use crate::host::Host;
use crate::observer::Observer;
use crate::outline::NodeId;
use crate::program::{EXIT, Rivals, Route};
use crate::status::Status;

impl<H: Host + ?Sized, O: Observer + ?Sized> Run<'_, H, O> {
    /// Goes on from the running step, or starts at the `first`.
    #[inline(always)]
    pub(super) fn flow(&mut self, root: usize, cell: usize, first: u16) -> Status {
        let nodes = &self.program.nodes[..];
        let running = self.cells[cell];
        let mut entry = Entry::resume_if(running != 0);
        let mut step = usize::from(if running != 0 { running } else { first });
        loop {
            let node = &nodes[step];
            let status = self.tick_node(step, node, entry);
            self.report_fused(root, step, status);
            if status == Status::Running {
                self.cells[cell] = step as u16;
                return status;
            }
            let next = node.next[status as usize];
            if next >= EXIT {
                self.cells[cell] = 0;
                return (next > EXIT).into();
            }
            (step, entry) = (next as usize, Entry::Start);
        }
    }

    /// Starts at the `first` step every tick. The step that was running is halted as soon as a jump
    /// passes over it, or once an earlier step runs in its place.
    #[inline(always)]
    pub(super) fn reactive_flow(&mut self, root: usize, cell: usize, first: u16) -> Status {
        let nodes = &self.program.nodes[..];
        let mut step = usize::from(first);
        loop {
            let was_running = usize::from(self.cells[cell]) == step;
            let node = &nodes[step];
            let status = self.tick_node(step, node, Entry::resume_if(was_running));
            if status == Status::Running {
                if !was_running {
                    self.halt_step(cell, step);
                    self.cells[cell] = step as u16;
                }
                self.report_fused(root, step, status);
                return status;
            }
            let next = node.next[status as usize];
            if was_running {
                self.cells[cell] = 0;
            } else if (1..next).contains(&self.cells[cell].into()) {
                self.halt_step(cell, step);
            }
            self.report_fused(root, step, status);
            if next >= EXIT {
                return (next > EXIT).into();
            }
            step = next as usize;
        }
    }

    /// Runs its child while the condition holds and passes its status on. Otherwise halts a running
    /// child and fails. Before the child starts, halts any later branch of a reactive selector above.
    pub(super) fn guard(&mut self, at: usize, rivals: &[Rivals], entry: Entry) -> Status {
        let child = self.program.end(at + 1);
        if self.tick(at + 1, Entry::Start) != Status::Success {
            if entry == Entry::Resume {
                self.halt(child);
            }
            return Status::Failure;
        }
        if entry == Entry::Start {
            for Rivals { cell, nodes } in rivals {
                if nodes.contains(&self.cells[*cell as usize]) {
                    self.halt_step(*cell as usize, at);
                }
            }
        }
        self.pass_on(at, child, entry)
    }

    /// Halts a flow's running step, if it has one, because of what happened at the node `cause`.
    #[inline]
    pub(super) fn halt_step(&mut self, cell: usize, cause: usize) {
        let mut node = usize::from(std::mem::take(&mut self.cells[cell]));
        if node == 0 {
            return;
        }
        self.halt(node);
        if self.observer.is_listening() {
            let program = self.program;
            let is_left_behind = |&parent: &usize| !(parent..program.end(parent)).contains(&cause);
            while let Some(parent) = program.parent(node).filter(is_left_behind) {
                self.observer.halted(NodeId::at(parent));
                node = parent;
            }
        }
    }

    /// Reports the fused nodes whose status follows from a step's, as if each had been ticked.
    #[inline]
    fn report_fused(&mut self, root: usize, mut node: usize, mut status: Status) {
        if !self.observer.is_listening() {
            return;
        }
        while let Some(parent) = self.program.parent(node).filter(|&parent| parent != root) {
            match self.program.route(parent, node, status) {
                Route::To(_) => return,
                Route::Up(passed_on) => (node, status) = (parent, passed_on),
            }
            self.observer.ticked(NodeId::at(node), status);
        }
    }
}
