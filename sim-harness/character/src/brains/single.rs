//! Running one action at a time, for the brains that only choose.

use affect_core::{KeyPath, Name, Tag};
use behavior_tree::{LeafKind, Status};
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::body::Body;
use crate::context::Context;
use crate::leaf::Leaf;

/// The action that is running. It goes by name, so that an edit elsewhere in the brain does not stop it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SingleAction(Option<Tag>);

/// The names of a brain's leaves, each with where it is written within the brain. The actions come first.
#[derive(Clone, Debug, Default)]
pub(crate) struct LeafNames {
    pub(crate) actions: Vec<(Name, KeyPath)>,
    pub(crate) conditions: Vec<(Name, KeyPath)>,
}

impl LeafNames {
    pub(crate) fn add_leaves(&self, brain: &KeyPath, leaves: &mut Vec<Leaf>) {
        for (kind, names) in [
            (LeafKind::Action, &self.actions),
            (LeafKind::Condition, &self.conditions),
        ] {
            for (name, path) in names {
                leaves.push(Leaf::new(leaves.len(), name, kind, brain.join(path)));
            }
        }
    }

    pub(crate) fn action(&self, name: Tag) -> Option<usize> {
        self.actions
            .iter()
            .position(|(known, _)| known.tag() == name)
    }
}

impl SingleAction {
    pub(crate) fn position(self, names: &LeafNames) -> Option<usize> {
        names.action(self.0?)
    }

    pub(crate) fn fits(self, names: &LeafNames) -> bool {
        self.0.is_none() || self.position(names).is_some()
    }

    /// Goes on with `action` if it is running, and otherwise starts it in place of what is.
    pub(crate) fn run<O>(
        &mut self,
        action: usize,
        names: &LeafNames,
        context: &mut Context<'_, impl Body, impl Rng, O>,
    ) -> Status {
        let is_starting = self.position(names) != Some(action);
        if is_starting {
            self.halt(names, context);
        }
        let status = context.ask(action, is_starting, Body::act);
        self.0 = (status == Status::Running).then(|| names.actions[action].0.tag());
        status
    }

    pub(crate) fn halt<O>(
        &mut self,
        names: &LeafNames,
        context: &mut Context<'_, impl Body, impl Rng, O>,
    ) {
        if let Some(action) = std::mem::take(self).position(names) {
            context.ask(action, false, Body::halt);
        }
    }
}
