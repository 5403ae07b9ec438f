//! Tags that are kinds of other tags: the taxonomy of dictionaries that Peña proposes.

use affect_core::{KeyPath, Name, Problems, Table, Tag};
use hashbrown::HashMap;

use crate::{Dictionaries, Dictionary};

/// For each tag that is a kind of another, that one. No chain of them is endless.
#[derive(Clone, Debug, Default)]
pub(crate) struct Taxonomy {
    parents: HashMap<Tag, Tag>,
    /// In the order written.
    kinds: Vec<Name>,
}

const TAGS: [Dictionary; 3] = [
    Dictionary::Consequences,
    Dictionary::Actions,
    Dictionary::Objects,
];

impl Taxonomy {
    const DEEPEST: usize = 16;

    pub(crate) fn compile(spec: &Table<Name>, problems: &mut Problems) -> Self {
        let written = spec.checked(&KeyPath::root().key("kinds"), problems);
        let mut taxonomy = Self {
            parents: written
                .iter()
                .map(|(kind, parent, _)| (kind.tag(), parent.tag()))
                .collect(),
            kinds: written.iter().map(|&(kind, ..)| kind.clone()).collect(),
        };
        for (kind, _, path) in written {
            if taxonomy
                .lineage(kind.tag())
                .nth(Self::DEEPEST + 1)
                .is_some()
            {
                problems.add(
                    &path,
                    format_args!(
                        "the kinds above `{kind}` run in a circle, or for more than {} steps",
                        Self::DEEPEST
                    ),
                );
                taxonomy.parents.remove(&kind.tag());
            }
        }
        taxonomy
    }

    /// `tag` and ever more general ones.
    #[inline]
    pub(crate) fn lineage(&self, tag: Tag) -> impl Iterator<Item = Tag> {
        std::iter::successors(Some(tag), |tag| self.parents.get(tag).copied())
    }

    #[inline]
    pub(crate) fn is_a(&self, tag: Tag, general: Tag) -> bool {
        tag == general || !self.parents.is_empty() && self.lineage(tag).any(|each| each == general)
    }

    /// Gives each kind that is not among `entries` the value of the nearest tag above it that is.
    pub(crate) fn inherit<T: Clone>(&self, entries: &mut HashMap<Tag, T>) {
        for kind in &self.kinds {
            if let Some(value) = self
                .lineage(kind.tag())
                .find_map(|tag| entries.get(&tag))
                .cloned()
            {
                entries.insert(kind.tag(), value);
            }
        }
    }

    /// Lists each kind in the dictionaries that have a tag above it, and notes those that none has.
    pub(crate) fn enter(
        &self,
        spec: &Table<Name>,
        dictionaries: &mut Dictionaries,
        problems: &mut Problems,
    ) {
        for kind in &self.kinds {
            for dictionary in TAGS {
                if self
                    .lineage(kind.tag())
                    .any(|tag| dictionaries.name(dictionary, tag).is_some())
                {
                    dictionaries.add(dictionary, kind);
                }
            }
        }
        let is_known = |tag| {
            self.parents.contains_key(&tag)
                || TAGS
                    .iter()
                    .any(|&dictionary| dictionaries.name(dictionary, tag).is_some())
        };
        for (kind, parent) in spec.iter().filter(|(_, parent)| !is_known(parent.tag())) {
            let known = TAGS
                .iter()
                .flat_map(|&dictionary| dictionaries.names(dictionary))
                .map(Name::as_str);
            problems.unknown(
                &KeyPath::root().key("kinds").key(kind),
                "tag",
                parent.as_str(),
                known,
            );
        }
    }
}
