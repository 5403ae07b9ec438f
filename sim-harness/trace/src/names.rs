//! What a trace calls actors, tags and trees.

use std::sync::{Arc, Weak};

use affect_core::{ActorId, Name};
use appraisal::Dictionaries;
use behavior_tree::Tree;
use hashbrown::{HashMap, HashSet};

#[derive(Debug, Default)]
pub(crate) struct Names {
    names: HashMap<ActorId, Name>,
    taken: HashSet<Name>,
    pub(crate) words: Dictionaries,
    /// By address, which no other tree can have while it is held here.
    trees: HashMap<usize, (Weak<Tree>, usize)>,
    trees_met: usize,
}

impl Names {
    /// Lines tell characters apart by name, so a second of one name gets its id as well.
    pub(crate) fn name(&mut self, actor: ActorId, name: &str) {
        self.forget(actor);
        let mut name = Name::new(name);
        while !self.taken.insert(name.clone()) {
            name = format!("{name} #{}", actor.0).into();
        }
        self.names.insert(actor, name);
    }

    pub(crate) fn name_of(&self, actor: ActorId) -> Name {
        self.names
            .get(&actor)
            .cloned()
            .unwrap_or_else(|| format!("#{}", actor.0).into())
    }

    pub(crate) fn forget(&mut self, actor: ActorId) {
        if let Some(name) = self.names.remove(&actor) {
            self.taken.remove(&name);
        }
    }

    /// The tree's number, and whether it is new.
    pub(crate) fn number(&mut self, tree: &Arc<Tree>) -> (usize, bool) {
        let address = Arc::as_ptr(tree).addr();
        if let Some(&(_, number)) = self.trees.get(&address) {
            return (number, false);
        }
        self.trees.retain(|_, (tree, _)| tree.strong_count() > 0);
        self.trees
            .insert(address, (Arc::downgrade(tree), self.trees_met));
        self.trees_met += 1;
        (self.trees_met - 1, true)
    }
}
