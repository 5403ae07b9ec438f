//! Faults in files, with their file and line.

use std::fmt;
use std::path::{Path, PathBuf};

use hashbrown::HashSet;
use thiserror::Error;

use crate::accents::with_accent_advice;

/// One fault in a file. It prints as `guard.toml:14: unknown emotion …`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Error)]
pub struct Diagnostic {
    file: PathBuf,
    line: Option<usize>,
    message: String,
    is_final: bool,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(file: &Path, line: impl Into<Option<usize>>, message: impl fmt::Display) -> Self {
        Self {
            file: file.to_owned(),
            line: line.into(),
            message: with_accent_advice(message.to_string()),
            is_final: false,
        }
    }

    /// The input is too large to be searched for further faults.
    pub(crate) fn made_final(mut self) -> Self {
        self.is_final = true;
        self
    }

    /// The file at fault.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line, from 1, unless the fault is the whole file's.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong and, where known, how to mend it.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file.display(), self.message),
            None => write!(f, "{}: {}", self.file.display(), self.message),
        }
    }
}

/// Every fault found in loading a file and those that it names. It prints one to a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Error)]
#[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Beyond this many, further faults are more noise than help.
    #[doc(hidden)]
    pub const ENOUGH: usize = 100;

    /// The faults, by file and line.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Diagnostic> {
        self.0.iter()
    }

    #[doc(hidden)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[doc(hidden)]
    pub fn are_enough(&self) -> bool {
        self.0.len() >= Self::ENOUGH || self.0.iter().any(|fault| fault.is_final)
    }

    #[doc(hidden)]
    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    /// The value of `result`, or `None` after noting its faults.
    #[doc(hidden)]
    pub fn check<T>(&mut self, result: Result<T, impl Into<Self>>) -> Option<T> {
        result.map_err(|faults| self.0.extend(faults.into().0)).ok()
    }

    /// `value` if nothing was noted. Whatever kept it from being made must have been noted.
    #[doc(hidden)]
    pub fn finish<T>(self, value: Option<T>) -> Result<T, Self> {
        match value {
            Some(value) if self.is_empty() => Ok(value),
            _ => Err(self.tidied()),
        }
    }

    /// The faults of text that was taken from one `line` of its file.
    #[doc(hidden)]
    pub fn on_line(mut self, line: usize) -> Self {
        self.0
            .iter_mut()
            .for_each(|diagnostic| diagnostic.line = Some(line));
        self
    }

    /// In order, and each once, though several characters share the file at fault.
    #[doc(hidden)]
    pub fn tidied(mut self) -> Self {
        let mut seen = HashSet::new();
        self.0.retain(|diagnostic| seen.insert(diagnostic.clone()));
        self.0
            .sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        self
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}
