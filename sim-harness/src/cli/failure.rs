//! The ways in which a command can end.

use std::fmt;

use affect_core::{KeyPath, Problems};

use crate::load::{Diagnostic, Diagnostics};

/// A command ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Success,
    /// An `expect` was not met.
    Unmet,
    /// It found bad input, and has said so.
    Faulty,
}

/// A command could not go on.
#[derive(Debug)]
pub(super) enum Failure {
    Files(Diagnostics),
    Other(String),
    /// Whoever reads our output has had enough.
    ClosedPipe,
}

impl Failure {
    pub(super) fn new(message: impl fmt::Display) -> Self {
        Self::Other(message.to_string())
    }

    /// `written` is no known `kind` of thing; the message offers the nearest of those `known`.
    pub(super) fn unknown<'a>(
        kind: &str,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut problems = Problems::new();
        problems.unknown(&KeyPath::root(), kind, written, known);
        Self::new(problems)
    }

    pub(super) fn lines(&self) -> Vec<String> {
        match self {
            Self::Files(diagnostics) => diagnostics
                .iter()
                .take(Diagnostics::ENOUGH)
                .map(Diagnostic::to_string)
                .collect(),
            Self::Other(message) => vec![message.clone()],
            Self::ClosedPipe => Vec::new(),
        }
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::Files(diagnostics)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Files(diagnostic.into())
    }
}
