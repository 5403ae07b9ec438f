//! Hearing why a character decides as it does.

use std::sync::Arc;

use affect_core::Name;
use appraisal::Deliberation;
use behavior_net::{BehaviorId, Network, Record};
use behavior_tree::Tree;

use crate::brains::Draw;
use crate::outlook::Outlook;

/// Hears the reasons of whichever brain is thinking, and what the character feels meanwhile.
/// `()` hears nothing and costs nothing.
pub trait Observer: appraisal::Observer {
    /// The character is about to think, and sees things so.
    fn thinking(&mut self, _outlook: &Outlook<'_>) {}

    /// A tree was ticked, and `record` holds what its nodes did and weighed.
    fn ticked(&mut self, _tree: &Arc<Tree>, _record: &behavior_tree::Record) {}

    /// The same for the [nested](crate::Brain::nested) tree that carries out `action`.
    fn ticked_for(&mut self, _action: &Name, _tree: &Arc<Tree>, _record: &behavior_tree::Record) {}

    /// A network ran its cycles for this tick. `record` explains the last, and these behaviors are about to start.
    fn cycled(&mut self, _network: &Arc<Network>, _record: &Record, _started: &[BehaviorId]) {}

    /// A dilemma was decided, and the chosen action has started or goes on.
    fn deliberated(&mut self, _why: &Deliberation) {}

    /// A learned brain drew an action, which has started or goes on.
    fn drew_action(&mut self, _draw: &Draw<'_>) {}

    /// A custom brain started `action`, and gave this `reason`.
    fn reasoned(&mut self, _action: &Name, _reason: &str) {}

    /// Whether to report at all. While this is false a brain skips the work of explaining itself.
    fn is_listening(&self) -> bool {
        true
    }
}

impl Observer for () {
    #[inline]
    fn is_listening(&self) -> bool {
        false
    }
}
