//! The actions and conditions that a character's brains ask of the game.

use affect_core::{KeyPath, Name, Place, Problems, Table, Vocabulary};
use behavior_net::{Behavior, StateInfo};
use behavior_tree::{Argument, LeafKind, Value};

use crate::introspection::Introspection;

/// One use of an action or a condition in an [`Archetype`](crate::Archetype)'s brains.
/// A network's behaviors are actions, and its states conditions.
#[derive(Clone, Debug)]
pub struct Leaf {
    index: usize,
    name: Name,
    kind: LeafKind,
    args: Table<Argument>,
    is_optional: bool,
    /// Where it is written; for a tree's leaf, where the tree is.
    path: KeyPath,
    /// A large tree's paths are too many to keep.
    in_tree: Option<behavior_tree::Leaf>,
    pub(crate) introspection: Option<Introspection>,
    /// It is an action that a nested tree carries out.
    pub(crate) is_tree: bool,
}

impl Leaf {
    /// The conditions that a character answers itself. A game should give none of its own these names.
    pub const BUILT_IN: &[&str] = &crate::introspection::INTROSPECTIONS;

    pub(crate) fn of_tree(index: usize, leaf: &behavior_tree::Leaf, brain: &KeyPath) -> Self {
        Self {
            args: leaf.args().clone(),
            in_tree: Some(leaf.clone()),
            ..Self::new(index, leaf.name(), leaf.kind(), brain.clone())
        }
    }

    /// Lets the character answer a tree's leaf itself, if it is one of those that it can.
    pub(crate) fn bind_built_in(&mut self, vocabulary: &Vocabulary, problems: &mut Problems) {
        let mut faults = Problems::new();
        self.introspection = self
            .in_tree
            .as_ref()
            .and_then(|_| Introspection::compile(&self.name, &self.args, vocabulary, &mut faults));
        if !faults.is_empty() {
            problems.nested(&self.path(), faults.finish(()));
        }
    }

    /// Whether the character answers it itself, so that it never reaches the game: a tree's `remembers`, `likes` or `dislikes`,
    /// or an action that is a [nested](crate::Brain::nested) tree.
    pub fn is_built_in(&self) -> bool {
        self.introspection.is_some() || self.is_tree
    }

    pub(crate) fn of_behavior(index: usize, behavior: &Behavior, brain: &KeyPath) -> Self {
        let args = behavior.args().iter().filter_map(|(key, written)| {
            let argument = match written {
                behavior_net::Argument::Number(number) => Argument::Fixed(Value::number(*number)?),
                behavior_net::Argument::Flag(flag) => Argument::Fixed((*flag).into()),
                behavior_net::Argument::Place(numbers) => {
                    Argument::Fixed(Place::from_written(numbers).ok()?.into())
                }
                behavior_net::Argument::Name(text) => {
                    let key = text
                        .as_str()
                        .strip_prefix('{')
                        .and_then(|rest| rest.strip_suffix('}'))
                        .filter(|key| !key.contains(['{', '}']));
                    key.map_or_else(
                        || Argument::Fixed(text.clone().into()),
                        |key| Argument::Key(key.into()),
                    )
                }
                _ => return None,
            };
            Some((key.clone(), argument))
        });
        Self {
            args: args.collect(),
            ..Self::new(
                index,
                behavior.action(),
                LeafKind::Action,
                brain.join(behavior.path()),
            )
        }
    }

    pub(crate) fn of_state(index: usize, state: &StateInfo, brain: &KeyPath) -> Self {
        let is_optional = !state.is_read() || state.is_implied();
        Self {
            is_optional,
            ..Self::new(
                index,
                state.name(),
                LeafKind::Condition,
                brain.join(state.path()),
            )
        }
    }

    pub(crate) fn new(index: usize, name: &Name, kind: LeafKind, path: KeyPath) -> Self {
        Self {
            index,
            name: name.clone(),
            kind,
            args: Table::new(),
            is_optional: false,
            path,
            in_tree: None,
            introspection: None,
            is_tree: false,
        }
    }

    /// Its position in [`Archetype::leaves`](crate::Archetype::leaves): the fast way to tell which it is.
    pub fn index(&self) -> usize {
        self.index
    }

    /// What the brain calls it.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Whether it acts or only checks.
    pub fn kind(&self) -> LeafKind {
        self.kind
    }

    /// Its arguments as written.
    pub fn args(&self) -> &Table<Argument> {
        &self.args
    }

    /// Whether a game that does not know it may answer false: a state that a network only wants or
    /// brings about, or that one of its implications supplies.
    pub fn is_optional(&self) -> bool {
        self.is_optional
    }

    /// Where it is written: under its mood, if there is a table of brains, and then within its brain.
    pub fn path(&self) -> KeyPath {
        self.in_tree
            .as_ref()
            .map_or_else(|| self.path.clone(), |leaf| self.path.join(&leaf.path()))
    }
}
