//! The adapter of the duel, which has rules and fighters but no scenarios.

pub(crate) mod commentary;
mod comparison;
mod curves;
pub(crate) mod experiment;
pub(crate) mod fighters;
mod files;
pub(crate) mod trace;
mod train;

use std::path::{Path, PathBuf};

use affect_load::Node;
use include_dir::Dir;

use crate::io::built_in;
use crate::io::failure::{Exit, Failure};
use crate::io::output::Output;
use crate::world::experiment::ExperimentOptions;
use crate::world::file_kind::{Candidate, FileKind};
use crate::world::kind::WorldKind;
use crate::world::training::TrainOptions;

pub(crate) struct Duels;

impl WorldKind for Duels {
    fn name(&self) -> Option<&'static str> {
        None
    }

    fn files(&self) -> &'static [FileKind] {
        files::ALL
    }

    fn recognise(&self, document: &Node, guess: Option<FileKind>) -> Option<FileKind> {
        files::recognise(document, guess)
    }

    fn adopt(&self, kind: FileKind, file: Candidate<'_>) -> Option<FileKind> {
        (kind.noun() == "tree" && (file.rules.is_some() || files::is_fighter(file)))
            .then_some(files::FIGHTER)
    }

    fn train(
        &self,
        _: Option<&Path>,
        options: &TrainOptions,
        output: &mut Output,
    ) -> Result<Exit, Failure> {
        train::train(options, output)
    }

    fn experiments(&self) -> Vec<PathBuf> {
        let files = built_in::duel()
            .get_dir("experiments")
            .map_or(&[][..], Dir::entries);
        files
            .iter()
            .map(|file| Path::new(built_in::PREFIX).join(file.path()))
            .collect()
    }

    fn experiment(
        &self,
        path: &Path,
        bytes: &[u8],
        options: &ExperimentOptions,
        output: &mut Output,
    ) -> Result<Exit, Failure> {
        experiment::run(path, bytes, options, output)
    }
}
