//! What a brain works with for one tick.

use affect_core::Tag;
use appraisal::{Prospect, Settlement};
use behavior_tree::Blackboard;
use rand::Rng;

use crate::body::{Body, Borrowed, Call};
use crate::leaf::Leaf;
use crate::outlook::Outlook;

pub(crate) struct Context<'a, B, R, O> {
    pub(crate) outlook: Outlook<'a>,
    /// Those of the brain that is thinking, in the order in which it added them.
    pub(crate) leaves: &'a [Leaf],
    pub(crate) blackboard: &'a mut Blackboard,
    pub(crate) body: &'a mut B,
    pub(crate) rng: &'a mut R,
    pub(crate) observer: &'a mut O,
    /// A brain only reads the mind, so what it expects of its choices is felt once it has thought.
    pub(crate) prospects: &'a mut Vec<ProspectUpdate>,
}

/// News of what a character expects of its own behaviors.
#[derive(Clone, Debug)]
pub(crate) enum ProspectUpdate {
    Made(Prospect),
    /// By the state that it was about.
    Ended(Tag, Settlement),
}

impl<B: Body, R: Rng, O> Context<'_, B, R, O> {
    /// Makes a `request` of the body, such as [`Body::act`], for the leaf at this position.
    pub(crate) fn ask<T>(
        &mut self,
        leaf: usize,
        is_starting: bool,
        request: impl FnOnce(&mut B, Call<'_>) -> T,
    ) -> T {
        let tools = &mut Borrowed {
            blackboard: self.blackboard,
            rng: self.rng,
        };
        request(
            self.body,
            Call::new(&self.leaves[leaf], is_starting, &self.outlook, tools),
        )
    }
}
