//! What a bare name in an expression is: a key if the tree uses it as one anywhere, or else an emotion, or else the game's measure.

use std::collections::BTreeSet;

use affect_core::{Name, Tag, Vocabulary};

use crate::script::Form;

#[derive(Clone, Debug, Default)]
pub(crate) struct BareNames {
    /// As they are written, before subtrees rename them. Parameters are among them.
    keys: BTreeSet<Tag>,
    /// Those that have been taken for something else.
    others: BTreeSet<Tag>,
}

impl BareNames {
    pub(super) fn note_key(&mut self, key: &Name) {
        self.keys.insert(key.tag());
    }

    pub(crate) fn form(&mut self, name: &Name, vocabulary: &Vocabulary, is_btcpp: bool) -> Form {
        if is_btcpp || name.as_str().starts_with('@') || self.keys.contains(&name.tag()) {
            return Form::Key;
        }
        self.others.insert(name.tag());
        match vocabulary.find(name.as_str()) {
            Some(_) => Form::Feeling,
            None => Form::Measure,
        }
    }

    /// What to compile again with, if a name turned out to be a key only after it had been read.
    pub(super) fn corrected(&self) -> Option<Self> {
        (!self.keys.is_disjoint(&self.others)).then(|| Self {
            keys: self.keys.clone(),
            others: BTreeSet::new(),
        })
    }
}
