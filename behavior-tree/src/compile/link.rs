//! Fuses a sound tree's nodes into flows, works out their jumps, and deals out state cells.

use crate::outline::NodeKind;
use crate::program::{EXIT, Op, Program, ROOT_CELL, Rivals, Route, Series};
use crate::status::Status;

pub(super) fn link(program: &mut Program) {
    let nodes = 0..program.nodes.len();
    keep_skips_apart(program);
    nodes.clone().for_each(|at| fuse(program, at));
    program.cells = ROOT_CELL + 1;
    for at in nodes {
        let op = &program.nodes[at].op;
        let cells = op.cells(program.children(at).count());
        let op = match op {
            Op::Flow { .. } => Some(Op::Flow {
                entry: first_step(program, at + 1) as u16,
            }),
            Op::ReactiveFlow { .. } => Some(Op::ReactiveFlow {
                entry: first_step(program, at + 1) as u16,
            }),
            Op::Guard(_) => Some(Op::Guard(rivals(program, at))),
            Op::Threshold(threshold) if threshold.has_hysteresis() => {
                program.latches.push(at as u16);
                None
            }
            _ => None,
        };
        let next = [Status::Failure, Status::Success].map(|status| jump(program, at, status));
        let node = &mut program.nodes[at];
        (node.cell, node.next) = (program.cells as u32, next);
        if let Some(op) = op {
            node.op = op;
        }
        program.cells += cells;
    }
}

/// Gives an operation of its own to each node that is above one that can be skipped.
fn keep_skips_apart(program: &mut Program) {
    use NodeKind::*;
    let mut can_skip = vec![false; program.nodes.len()];
    for at in (0..program.nodes.len()).rev() {
        let (kind, parent) = (program.outline[at].kind, program.parent(at));
        let op = &mut program.nodes[at].op;
        if can_skip[at] {
            let goes_on = Status::from(matches!(kind, Sequence | ReactiveSequence));
            match op {
                Op::Series(series) => series.can_skip = true,
                Op::Map { can_skip, .. } => *can_skip = true,
                Op::Fused if kind == If => *op = Op::If,
                Op::Fused if matches!(kind, ReactiveSequence | ReactiveSelector) => {
                    *op = Op::Reactive { goes_on }
                }
                Op::Fused => {
                    *op = Op::Series(Series {
                        goes_on,
                        keeps_place: false,
                        yields: false,
                        can_skip: true,
                    })
                }
                _ => {}
            }
        }
        if let Some(parent) = parent {
            can_skip[parent] |= can_skip[at] || op.skips();
        }
    }
}

/// Joins a node to the flow above it if the two agree on being reactive, and otherwise starts a flow.
fn fuse(program: &mut Program, at: usize) {
    let above = program
        .parent(at)
        .map(|parent| &program.nodes[program.flow_of(parent)].op);
    let is_reactive = matches!(
        program.outline[at].kind,
        NodeKind::ReactiveSequence | NodeKind::ReactiveSelector
    );
    program.nodes[at].op = match (&program.nodes[at].op, is_reactive, above) {
        (
            Op::Map {
                can_skip: false, ..
            },
            _,
            Some(Op::Flow { .. } | Op::ReactiveFlow { .. }),
        )
        | (Op::Fused, false, Some(Op::Flow { .. }))
        | (Op::Fused, true, Some(Op::ReactiveFlow { .. })) => Op::Fused,
        (Op::Fused, false, _) => Op::Flow { entry: 0 },
        (Op::Fused, true, _) => Op::ReactiveFlow { entry: 0 },
        _ => return,
    };
}

/// The step at which running `node` begins.
fn first_step(program: &Program, mut node: usize) -> usize {
    while matches!(program.nodes[node].op, Op::Fused) {
        node += 1;
    }
    node
}

/// Where a flow goes when `node` finishes with `status`.
fn jump(program: &Program, mut node: usize, mut status: Status) -> u32 {
    while let Some(parent) = program.parent(node) {
        match program.route(parent, node, status) {
            Route::To(next) => return first_step(program, next) as u32,
            Route::Up(passed_on) => (node, status) = (parent, passed_on),
        }
        if !matches!(program.nodes[parent].op, Op::Fused) {
            break;
        }
    }
    EXIT + status as u32
}

/// The branches that come after `node`'s own in each reactive selector above it.
fn rivals(program: &Program, mut node: usize) -> Box<[Rivals]> {
    let mut rivals = Vec::new();
    while let Some(parent) = program.parent(node) {
        let nodes = program.nodes[node].end..program.nodes[parent].end;
        if program.outline[parent].kind == NodeKind::ReactiveSelector && !nodes.is_empty() {
            rivals.push(Rivals {
                cell: program.nodes[program.flow_of(parent)].cell,
                nodes,
            });
        }
        node = parent;
    }
    rivals.into()
}
