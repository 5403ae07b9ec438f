//! The ways in which a command can end.

use std::fmt;

use affect_core::{Name, Problems};
use affect_load::{Diagnostic, Diagnostics, with_accent_advice};
use affect_trace::UnknownCharacter;

/// A command ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Success,
    /// An `expect` was not met.
    Unmet,
    /// It found bad input, and has said so.
    Faulty,
}

/// A command could not go on.
#[derive(Debug)]
pub(crate) enum Failure {
    Files(Diagnostics),
    Other(String),
}

impl Failure {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self::Other(with_accent_advice(message.to_string()))
    }

    /// `written` is no known `kind` of thing; the message offers the nearest of those `known`.
    pub(crate) fn unknown<'a>(
        kind: &str,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::new(Problems::of_unknown(kind, written, known))
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        match self {
            Self::Files(diagnostics) => diagnostics
                .iter()
                .take(Diagnostics::ENOUGH)
                .map(Diagnostic::to_string)
                .collect(),
            Self::Other(message) => vec![message.clone()],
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

impl From<UnknownCharacter> for Failure {
    fn from(UnknownCharacter { written, known }: UnknownCharacter) -> Self {
        Self::unknown(
            "character",
            written.as_str(),
            known.iter().map(Name::as_str),
        )
    }
}

impl From<learn_werewolf::Problems> for Failure {
    fn from(problems: learn_werewolf::Problems) -> Self {
        Self::new(problems)
    }
}
