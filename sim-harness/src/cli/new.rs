//! The `new` command.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;
use include_dir::Dir;
use serde_json::json;

use super::built_in::{self, MAIN_FILE};
use super::failure::{Ending, Failure};
use super::files;
use super::output::Output;

#[derive(Debug, Args)]
pub(super) struct New {
    /// The folder to write; no file in it is ever overwritten
    dir: PathBuf,
    /// The built-in scenario to copy
    #[arg(long, value_name = "NAME", default_value = "stranger")]
    from: String,
}

impl New {
    pub(super) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        let scenario = built_in::find(&self.from)
            .ok_or_else(|| Failure::unknown("scenario", &self.from, built_in::names()))?;
        let mut copies = Vec::new();
        gather(scenario, &self.dir, &mut copies);
        copies.sort_unstable();
        if let Some((taken, _)) = copies
            .iter()
            .find(|(path, _)| path.symlink_metadata().is_ok())
        {
            return Err(Failure::new(format_args!(
                "`{}` already exists, so nothing was written; choose another folder",
                taken.display()
            )));
        }
        for (path, contents) in &copies {
            let folder = files::folder_of(path);
            fs::create_dir_all(folder).map_err(|error: io::Error| {
                Failure::new(format_args!("cannot make `{}`: {error}", folder.display()))
            })?;
            files::write(path, contents)?;
        }
        for (path, _) in &copies {
            output.say(format_args!("wrote {}", path.display()))?;
        }
        let main = self.dir.join(MAIN_FILE);
        output.say(format_args!(
            "Edit any of them, and play it with `sim-harness run {}`.",
            self.dir.display()
        ))?;
        output.emit(|| json!({ "scenario": main.to_string_lossy(), "files": copies.iter().map(|(path, _)| path.to_string_lossy()).collect::<Vec<_>>() }))?;
        Ok(Ending::Success)
    }
}

fn gather(folder: &'static Dir<'static>, to: &Path, copies: &mut Vec<(PathBuf, &'static [u8])>) {
    let within = |path: &Path| to.join(path.file_name().unwrap_or_default());
    copies.extend(
        folder
            .files()
            .map(|file| (within(file.path()), file.contents())),
    );
    folder
        .dirs()
        .for_each(|inner| gather(inner, &within(inner.path()), copies));
}
