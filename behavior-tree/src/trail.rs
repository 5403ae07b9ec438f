//! Key paths that share their beginnings, so that a deep tree can keep one for every node.

use std::fmt;
use std::sync::Arc;

use affect_core::{KeyPath, Name};

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Trail(Option<Arc<(Trail, Step)>>);

#[derive(PartialEq)]
enum Step {
    Keyword(&'static str),
    Name(Name),
    Index(usize),
}

impl Trail {
    pub(crate) fn key(&self, keyword: &'static str) -> Self {
        self.then(Step::Keyword(keyword))
    }

    pub(crate) fn name(&self, name: &Name) -> Self {
        self.then(Step::Name(name.clone()))
    }

    pub(crate) fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    pub(crate) fn path(&self) -> KeyPath {
        match self.0.as_deref() {
            None => KeyPath::root(),
            Some((before, Step::Keyword(keyword))) => before.path().key(keyword),
            Some((before, Step::Name(name))) => before.path().key(name),
            Some((before, Step::Index(index))) => before.path().index(*index),
        }
    }

    fn then(&self, step: Step) -> Self {
        Self(Some(Arc::new((self.clone(), step))))
    }
}

impl fmt::Debug for Trail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path())
    }
}
