//! How a tree stands, from what was heard of it tick by tick.
//!
//! A sequence does not ask again the conditions that let it get this far, but they are why it is there.
//! So a node keeps its mark for as long as its parent runs on without starting over.

use behavior_tree::{NodeKind, Record, Status, Tree};

use super::line::{Mark, Weight};
use crate::prose::roughly;

/// These ask their children afresh at every tick.
const FORGETFUL: [NodeKind; 4] = [
    NodeKind::ReactiveSequence,
    NodeKind::ReactiveSelector,
    NodeKind::Guard,
    NodeKind::While,
];

pub(crate) const TESTS: [NodeKind; 6] = [
    NodeKind::Condition,
    NodeKind::Feel,
    NodeKind::Value,
    NodeKind::Chance,
    NodeKind::Test,
    NodeKind::Updated,
];
pub(crate) const DEEDS: [NodeKind; 3] = [NodeKind::Action, NodeKind::Leaf, NodeKind::Wait];

/// The marks after a tick with this `record`, and the nodes of the actions that it started.
pub(crate) fn after(tree: &Tree, before: &[Mark], record: &Record) -> (Vec<Mark>, Vec<usize>) {
    let (mut marks, mut started) = (Vec::new(), Vec::new());
    let mut before = before.iter().peekable();
    // For each ancestor, whether its children keep their marks.
    let mut keeping: Vec<bool> = Vec::new();
    for node in tree.nodes() {
        let (id, index) = (node.id(), node.id().index());
        let old = before
            .next_if(|mark| mark.node == index)
            .cloned()
            .unwrap_or_default();
        keeping.truncate(node.depth());
        let was_running = old.status == Some(Status::Running);
        let has_changed = old
            .status
            .zip(record.status(id))
            .is_some_and(|(old, new)| old != new)
            && TESTS.contains(&node.kind());
        let kept = if keeping.last() == Some(&true) {
            old
        } else {
            Mark::default()
        };
        let (status, was_halted) = (record.status(id), record.was_halted(id));
        let is_heard = status.is_some() || was_halted || record.was_skipped(id);
        // What was running and is not heard of has been cut off unobserved.
        let status_left = kept.status.filter(|_| !was_running);
        let weighed = record.weighing(id).map(|option| Weight {
            weight: roughly(option.weight),
            odds: roughly(option.odds),
            factors: option
                .factors
                .map(|factors| [factors.risk, factors.time, factors.plan].map(roughly)),
        });
        let mark = Mark {
            node: index,
            status: if is_heard { status } else { status_left },
            was_halted,
            has_changed,
            reading: record.reading(id).map(roughly).or(kept.reading),
            was_skipped: if is_heard {
                record.was_skipped(id)
            } else {
                kept.was_skipped
            },
            values: record.values(id).or(kept.values),
            weighed: weighed.or(kept.weighed),
        };
        keeping.push(match is_heard {
            true => was_running && !FORGETFUL.contains(&node.kind()),
            false => status_left.is_some(),
        });
        if DEEDS.contains(&node.kind())
            && !was_running
            && status.is_some_and(|status| status != Status::Failure)
        {
            started.push((index, status));
        }
        if mark.status.is_some() || mark.was_halted || mark.was_skipped || mark.weighed.is_some() {
            marks.push(mark);
        }
    }
    // What was over at once is no more than a step on the way to what now runs.
    let runs = |&(_, status): &(usize, Option<Status>)| status == Some(Status::Running);
    if marks
        .first()
        .is_some_and(|root| root.status == Some(Status::Running))
    {
        started.retain(runs);
    } else {
        started.drain(..started.len().saturating_sub(1));
    }
    marks
        .iter_mut()
        .for_each(|mark| mark.has_changed &= !started.is_empty());
    (marks, started.into_iter().map(|(node, _)| node).collect())
}
