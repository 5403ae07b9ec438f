//! Files and lines: of errors, and of each part of a translated spec.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use affect_core::{KeyPath, PathStep};
use thiserror::Error;

/// A line of a file. It prints as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub(super) file: Arc<str>,
    pub(super) line: usize,
}

impl Location {
    /// The name that the [`File`](super::File) was given.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counting from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// One fault in an XML file.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{location}: {message}")]
pub struct Error {
    location: Location,
    message: String,
}

impl Error {
    /// Where the fault is.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// What is wrong and, where known, how to mend it.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Every fault found, in the order found. It prints one to a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Error)]
#[error("{}", .0.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Errors(Vec<Error>);

impl Errors {
    /// The faults in the order found.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Error> {
        self.0.iter()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Notes a fault, and gives `None` for the caller to pass on.
    pub(super) fn add<T>(&mut self, location: Location, message: impl fmt::Display) -> Option<T> {
        self.0.push(Error {
            location,
            message: message.to_string(),
        });
        None
    }
}

/// Where one value of a spec was written, and where the values inside it were.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    location: Location,
    /// By key, or by index in decimal.
    inside: BTreeMap<String, Origin>,
}

impl Origin {
    pub(super) fn new(location: Location) -> Self {
        Self {
            location,
            inside: BTreeMap::new(),
        }
    }

    /// Records `origin` under `steps`. The tables and lists on the way are placed where this value is.
    pub(super) fn put(&mut self, steps: &[impl AsRef<str>], origin: Origin) {
        let slot = steps.iter().fold(self, |outer, step| {
            let location = &outer.location;
            outer
                .inside
                .entry(step.as_ref().into())
                .or_insert_with(|| Self::new(location.clone()))
        });
        *slot = origin;
    }

    pub(super) fn locate(&self, path: &KeyPath) -> &Location {
        let mut origin = self;
        for step in path.steps() {
            let inner = match step {
                PathStep::Key(key) => origin.inside.get(key),
                PathStep::Index(index) => origin.inside.get(&index.to_string()),
            };
            let Some(inner) = inner else { break };
            origin = inner;
        }
        &origin.location
    }
}
