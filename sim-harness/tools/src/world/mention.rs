//! What an argument or a file names: something built in, or another file.

use std::path::{Path, PathBuf};

use affect_core::{Name, Problems};
use affect_load::{Origin, fetch};

use crate::io::built_in::Everywhere;
use crate::io::failure::Failure;
use crate::io::files;

#[derive(Debug)]
pub(crate) struct Loaded<T> {
    pub(crate) name: Name,
    pub(crate) value: T,
    /// All that it was made from, less comments and layout, for telling whether it has changed.
    pub(crate) content: String,
}

/// A name or a path, and the place in a file where it stands, unless that is the command line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention<'a> {
    pub(crate) written: &'a str,
    pub(crate) origin: Option<&'a Origin>,
}

impl<'a> Mention<'a> {
    pub(crate) fn argument(written: &'a str) -> Self {
        Self {
            written,
            origin: None,
        }
    }

    /// The one of the `known` names that it is.
    pub(crate) fn among<'k>(self, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
        known
            .into_iter()
            .find(|&known| Name::new(known) == *self.written)
    }

    /// The file that it names. What looks like no path is taken for a misspelling of a `known` name.
    pub(crate) fn file<'k>(
        self,
        kind: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Result<(PathBuf, Vec<u8>), Failure> {
        let found = match self.origin {
            Some(origin) => fetch(&origin.file, self.written, &Everywhere)
                .map_err(|message| origin.fault(message)),
            None => files::read(Path::new(self.written)).map(|bytes| (self.written.into(), bytes)),
        };
        found.map_err(|fault| {
            if self.written.contains(['.', '/', '\\']) {
                return fault.into();
            }
            self.fault(Problems::of_unknown(kind, self.written, known))
        })
    }

    pub(crate) fn fault(self, message: impl std::fmt::Display) -> Failure {
        match self.origin {
            Some(origin) => origin.fault(message).into(),
            None => Failure::new(message),
        }
    }
}
