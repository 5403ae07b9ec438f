//! A kind of file that the harness knows.

use std::path::Path;

use affect_core::Problems;
use affect_load::{Content, Diagnostic, Diagnostics, Limit, Node, Source};
use serde::de::DeserializeOwned;

use crate::io::built_in::{self, Everywhere};

/// What `check` finds: the warnings, or else the errors.
pub(crate) type Findings = Result<Diagnostics, Diagnostics>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct FileKind {
    /// With its article, if it has one.
    phrase: &'static str,
    /// The command that takes such a file.
    pub(crate) command: &'static str,
    /// Top-level keys that point to it.
    pub(crate) keys: &'static [&'static str],
    pub(crate) schema: Option<Schema>,
    pub(crate) check: fn(Candidate<'_>) -> Findings,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schema {
    pub(crate) name: &'static str,
    /// The definition that the whole file must fit.
    pub(crate) top: &'static str,
}

/// A file to be checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate<'a> {
    pub(crate) path: &'a Path,
    /// The rules of the world that it is for, if `check` was given any.
    pub(crate) rules: Option<&'a Path>,
}

impl FileKind {
    pub(crate) const fn new(phrase: &'static str, check: fn(Candidate<'_>) -> Findings) -> Self {
        Self {
            phrase,
            command: "check",
            keys: &[],
            schema: None,
            check,
        }
    }

    pub(crate) const fn taken_by(self, command: &'static str) -> Self {
        Self { command, ..self }
    }

    pub(crate) const fn with_keys(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }

    pub(crate) const fn with_schema(self, name: &'static str, top: &'static str) -> Self {
        Self {
            schema: Some(Schema { name, top }),
            ..self
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        let article = self
            .phrase
            .split_once(' ')
            .filter(|(first, _)| ["a", "an", "the"].contains(first));
        article.map_or(self.phrase, |(_, noun)| noun)
    }

    /// What to say when this kind was wanted, and another was `found`.
    pub(crate) fn mistaken_for(self, found: Self) -> String {
        format!(
            "expected {}, but this file holds {}; try it with `sim-harness {}`",
            self.phrase, found.phrase, found.command
        )
    }
}

/// The scenarios of all worlds are one kind.
impl PartialEq for FileKind {
    fn eq(&self, other: &Self) -> bool {
        self.noun() == other.noun()
    }
}

impl Schema {
    pub(crate) fn file_name(self) -> String {
        format!("{}.schema.json", self.name)
    }
}

impl Candidate<'_> {
    pub(crate) fn bytes(self) -> Result<Vec<u8>, Diagnostic> {
        built_in::read(self.path)
    }

    /// What `compile` makes of the file's spec, and its document.
    pub(crate) fn spec<S: DeserializeOwned, T>(
        self,
        content: Content,
        compile: impl FnOnce(S) -> Result<T, Problems>,
    ) -> Result<(T, Node), Diagnostics> {
        affect_load::spec(self.path, &self.bytes()?, &Everywhere, content, compile)
    }

    pub(crate) fn source(self, limit: Limit) -> Result<Source, Diagnostic> {
        Source::decode(self.path, &self.bytes()?, limit)
    }
}

/// For a kind of file that draws no warnings.
pub(crate) fn sound<T>(loaded: Result<T, impl Into<Diagnostics>>) -> Findings {
    loaded.map(|_| Diagnostics::default()).map_err(Into::into)
}
