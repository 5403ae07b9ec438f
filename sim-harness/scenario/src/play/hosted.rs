//! What the game has taken over.

use std::sync::Arc;

use affect_character::Lesson;
use affect_core::{Name, Tag};

use crate::definition::action::Action;
use crate::definition::spec::Verb;

/// Actions go by name, so that this holds across a reload.
#[derive(Debug, Default)]
pub(crate) struct Hosted {
    pub(crate) verbs: Vec<Verb>,
    pub(crate) actions: Vec<Tag>,
    pub(crate) has_focus: bool,
    pub(crate) has_budget: bool,
    /// In an episode of training, it chooses for the brains that it is for.
    pub(crate) lesson: Option<Arc<Lesson>>,
}

impl Hosted {
    /// Whether the game moves one who is at `action`.
    pub(crate) fn walks(&self, action: &Action) -> bool {
        action.walks() && self.verbs.contains(&action.verb)
    }

    /// Whether the game does its work, and says how that ends.
    pub(crate) fn works(&self, action: &Action, name: &Name) -> bool {
        !action.walks() && self.verbs.contains(&action.verb) || self.actions.contains(&name.tag())
    }
}
