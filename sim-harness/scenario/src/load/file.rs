//! A scenario's main file, of any world.

use std::path::Path;

use affect_load::Resolver;
use affect_load::{Content, Diagnostic, Diagnostics, Node, Setting, Splicer, unreadable};

/// What the command line changes in a scenario, and where its files come from.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations)]
pub struct Changes<'a> {
    pub settings: &'a [Setting],
    pub map: Option<&'a Path>,
    pub files: &'a dyn Resolver,
}

/// A main file that has been parsed, and whose world can now be told.
#[allow(missing_debug_implementations)]
pub struct ScenarioFile<'a> {
    pub document: Node,
    /// For the files that it names.
    pub splicer: Splicer<'a>,
    pub changes: Changes<'a>,
}

/// What every loaded scenario has.
#[derive(Debug)]
pub struct ScenarioInfo {
    pub title: Option<String>,
    pub about: Option<String>,
    pub seed: u64,
    /// With the files that it names spliced in.
    pub document: Node,
    pub warnings: Diagnostics,
}

impl<'a> Changes<'a> {
    /// None, to the scenario in these `files`.
    pub fn none(files: &'a dyn Resolver) -> Self {
        Self {
            settings: &[],
            map: None,
            files,
        }
    }

    pub fn read(self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        self.files
            .read(path)
            .map_err(|error| unreadable(path, &error))
    }
}

impl<'a> ScenarioFile<'a> {
    pub fn read(path: &Path, changes: Changes<'a>) -> Result<Self, Diagnostics> {
        Self::parse(path, &changes.read(path)?, changes)
    }

    pub fn parse(path: &Path, bytes: &[u8], changes: Changes<'a>) -> Result<Self, Diagnostics> {
        let mut splicer = Splicer::new(changes.files);
        match splicer.read(path, bytes, Content::Plain) {
            Some(document) => Ok(Self {
                document,
                splicer,
                changes,
            }),
            None => Err(splicer.diagnostics.tidied()),
        }
    }
}
