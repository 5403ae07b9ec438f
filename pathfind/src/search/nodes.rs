//! A* bookkeeping for methods that visit few and scattered cells.

use super::frontier::Stop;
use super::queue::{NARROW, Queue};
use crate::{Cell, Grid};

/// The nodes found so far, each with whatever its method needs to know of how it was reached.
#[derive(Clone, Default)]
pub(super) struct Nodes<T> {
    pub(super) expansions: u64,
    /// The expanded node with the least estimate, and that estimate.
    pub(super) closest: (Cell, f64),
    nodes: Vec<Node<T>>,
    /// Where each cell is in `nodes`. A slot counts only if that node agrees, so none needs clearing.
    slots: Vec<u32>,
    queue: Queue,
}

#[derive(Clone, Copy)]
pub(super) struct Node<T> {
    pub(super) cell: Cell,
    /// Stored negated once final.
    pub(super) spent: f64,
    pub(super) parent: NodeId,
    pub(super) arrival: T,
}

#[derive(Clone, Copy)]
pub(super) struct NodeId(u32);

impl<T: Copy> Nodes<T> {
    /// Starts afresh from one node, with edges that tend to cost `step`.
    pub(super) fn reset(&mut self, grid: &Grid, start: Cell, arrival: T, estimate: f64, step: f64) {
        let cells = grid.width() as usize * grid.height() as usize;
        if self.slots.len() < cells {
            self.slots = vec![0; cells];
        }
        self.nodes.clear();
        self.queue.reset(step * NARROW);
        (self.expansions, self.closest) = (0, (start, estimate));
        self.offer(
            grid,
            Node {
                cell: start,
                spent: 0.0,
                parent: NodeId(u32::MAX),
                arrival,
            },
            |_| estimate,
        );
    }

    /// Makes the cost of the most promising open node final, and returns the node.
    #[inline(always)]
    pub(super) fn close_next(
        &mut self,
        is_goal: impl Fn(&Node<T>) -> bool,
        limit: u64,
    ) -> Result<(NodeId, Node<T>), Stop> {
        if self.expansions >= limit {
            return Err(Stop::Budget);
        }
        let is_open = |slot| self.nodes[slot as usize].spent.is_sign_positive();
        let (key, slot) = self.queue.pop(is_open, |_| false).ok_or(Stop::Exhausted)?;
        let node = self.nodes[slot as usize];
        if is_goal(&node) {
            return Err(Stop::Goal(node.cell));
        }
        self.nodes[slot as usize].spent = -node.spent;
        self.expansions += 1;
        if key - node.spent < self.closest.1 {
            self.closest = (node.cell, key - node.spent);
        }
        Ok((NodeId(slot), node))
    }

    /// Keeps `node` unless its cell has been reached as cheaply.
    #[inline(always)]
    pub(super) fn offer(&mut self, grid: &Grid, node: Node<T>, estimate: impl FnOnce(Cell) -> f64) {
        let slot = &mut self.slots[grid.moves.index(node.cell)];
        match self
            .nodes
            .get_mut(*slot as usize)
            .filter(|known| known.cell == node.cell)
        {
            Some(known) if known.spent <= node.spent => return,
            Some(known) => *known = node,
            None => {
                *slot = self.nodes.len() as u32;
                self.nodes.push(node);
            }
        }
        self.queue.push(node.spent + estimate(node.cell), *slot);
    }

    /// The nodes from where the search stopped back to the start.
    pub(super) fn lineage(
        &self,
        grid: &Grid,
        stop: Stop,
    ) -> impl Iterator<Item = &Node<T>> + Clone {
        let end = self.slots[grid.moves.index(stop.goal().unwrap_or(self.closest.0))];
        std::iter::successors(self.nodes.get(end as usize), |node| {
            self.nodes.get(node.parent.0 as usize)
        })
    }
}
