//! What a brain works with for one tick.

use behavior_tree::Blackboard;

use super::outlook::Outlook;

pub(super) struct Turn<'a, B, R, O> {
    pub(super) outlook: Outlook<'a>,
    pub(super) blackboard: &'a mut Blackboard,
    pub(super) body: &'a mut B,
    pub(super) rng: &'a mut R,
    pub(super) observer: &'a mut O,
}
