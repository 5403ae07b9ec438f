//! The names that profiles and events use, by kind, so that the two can be checked against each other.

use affect_core::{Name, Tag};
use hashbrown::HashMap;

/// The kinds of name. The first five are Peña's conceptual dictionaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dictionary {
    /// Outcomes, rated by desirability.
    Consequences,
    /// Deeds, rated by praiseworthiness.
    Actions,
    /// Things present, rated by appeal.
    Objects,
    /// Actors, rated by friendship.
    Characters,
    /// Sets of actors, rated by friendship.
    Groups,
    /// The leaves of concern trees.
    Concerns,
    /// Rules.
    Rules,
}

/// Names by kind, each in the spelling and the order in which it was first added.
#[derive(Clone, Debug, Default)]
pub struct Dictionaries {
    entries: Vec<(Dictionary, Name)>,
    positions: HashMap<(Dictionary, Tag), usize>,
}

impl Dictionaries {
    /// Adds `name`, unless it is there in some spelling.
    pub fn add(&mut self, dictionary: Dictionary, name: &Name) {
        self.positions
            .entry((dictionary, name.tag()))
            .or_insert_with(|| {
                self.entries.push((dictionary, name.clone()));
                self.entries.len() - 1
            });
    }

    /// Adds every name of `other`.
    pub fn merge(&mut self, other: &Self) {
        for (dictionary, name) in &other.entries {
            self.add(*dictionary, name);
        }
    }

    /// The name that `tag` stands for.
    pub fn name(&self, dictionary: Dictionary, tag: Tag) -> Option<&Name> {
        self.positions
            .get(&(dictionary, tag))
            .map(|&position| &self.entries[position].1)
    }

    /// The names of one kind.
    pub fn names(&self, dictionary: Dictionary) -> impl Iterator<Item = &Name> {
        self.entries
            .iter()
            .filter(move |(kind, _)| *kind == dictionary)
            .map(|(_, name)| name)
    }
}
