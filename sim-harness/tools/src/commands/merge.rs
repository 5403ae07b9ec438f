//! The `merge` command.

use std::fs;
use std::path::{Path, PathBuf};

use affect_games::duel::experiment::Shard;
use affect_load::{Diagnostic, Diagnostics, unreadable};
use clap::Args;

use crate::io::failure::{Exit, Failure};
use crate::io::files;
use crate::io::output::{self, Output};
use crate::worlds::duel::experiment;

#[derive(Debug, Args)]
pub(crate) struct Merge {
    /// Files from `experiment --shard`, or folders that hold them as `shard-*.json`
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// The folder for the results [default: that of the first shard]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Merge {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let (mut shards, mut faults) = (Vec::new(), Diagnostics::default());
        for written in &self.shards {
            for path in faults.check(shard_files(written)).into_iter().flatten() {
                let read = files::read(&path).and_then(|bytes| experiment::shard(&path, &bytes));
                shards.extend(
                    faults
                        .check(read)
                        .map(|shard| (path.display().to_string(), shard)),
                );
            }
        }
        match Shard::merge(shards) {
            Ok(results) if faults.is_empty() => {
                experiment::publish(&results, self.folder(), output)
            }
            merged => {
                let all = faults
                    .iter()
                    .map(Diagnostic::to_string)
                    .chain(merged.err().unwrap_or_default());
                all.take(Diagnostics::ENOUGH)
                    .for_each(|fault| output::complain("error", fault));
                Ok(Exit::Faulty)
            }
        }
    }

    fn folder(&self) -> &Path {
        match (&self.out, &self.shards[0]) {
            (Some(out), _) => out,
            (None, first) if first.is_dir() => first,
            (None, first) => files::folder_of(first),
        }
    }
}

/// The file itself, or a folder's `shard-*.json` in order.
fn shard_files(written: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !written.is_dir() {
        return Ok(vec![written.to_owned()]);
    }
    let entries =
        fs::read_dir(written).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|error| unreadable(written, &error))?;
    paths.retain(|path| {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        name.starts_with("shard-") && name.ends_with(".json")
    });
    paths.sort_unstable();
    Ok(paths)
}
