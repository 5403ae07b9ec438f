//! The names that profiles and events use, by kind, so that the two can be checked against each other.

use affect_core::{KeyPath, Name, Problems, Tag};
use hashbrown::HashMap;

use crate::Event;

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

    /// Finds the tags of `event` that are not here. An event with a misspelt tag is no error and raises nothing, so
    /// check those that code makes against [a profile's](crate::Profile::dictionaries), or those of several merged.
    pub fn check(&self, event: &Event) -> Result<(), Problems> {
        let consequences = event.consequences().map(|(tag, _)| tag);
        let outcomes = consequences.chain(
            event
                .details
                .prospects
                .iter()
                .map(|prospect| prospect.consequence),
        );
        let tags = (event
            .details
            .action
            .iter()
            .map(|&tag| (Dictionary::Actions, "action", tag)))
        .chain(outcomes.map(|tag| (Dictionary::Consequences, "consequence", tag)))
        .chain(
            event
                .details
                .objects
                .iter()
                .map(|&tag| (Dictionary::Objects, "object", tag)),
        );
        let mut problems = Problems::new();
        for (dictionary, noun, tag) in
            tags.filter(|&(dictionary, _, tag)| self.name(dictionary, tag).is_none())
        {
            let known = self.names(dictionary).map(Name::as_str);
            problems.unknown(&KeyPath::root(), noun, &tag.to_string(), known);
        }
        problems.finish(())
    }

    /// The names of one kind.
    pub fn names(&self, dictionary: Dictionary) -> impl Iterator<Item = &Name> {
        self.entries
            .iter()
            .filter(move |(kind, _)| *kind == dictionary)
            .map(|(_, name)| name)
    }
}
