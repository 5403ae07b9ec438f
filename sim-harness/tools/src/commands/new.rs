//! The `new` command.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use include_dir::{Dir, File};
use serde_json::json;

use super::schemas::Catalogue;
use crate::io::built_in::{self, MAIN_FILE};
use crate::io::failure::{Exit, Failure};
use crate::io::files;
use crate::io::output::Output;
use crate::recognise;

/// The folder for the schemas, within the copy.
const SCHEMAS: &str = ".schemas";

#[derive(Debug, Args)]
pub(crate) struct New {
    /// The folder to write; no file in it is ever overwritten
    dir: PathBuf,
    /// The built-in scenario to copy
    #[arg(long, value_name = "NAME", default_value = "stranger")]
    from: String,
}

impl New {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let scenario = built_in::find(&self.from)?;
        let copies = self.copies(scenario)?;
        if let Some((taken, _)) = copies
            .iter()
            .find(|(path, _)| path.symlink_metadata().is_ok())
        {
            return Err(Failure::new(format_args!(
                "`{}` already exists, so nothing was written; choose another folder",
                taken.display()
            )));
        }
        let write = |(path, contents): (&PathBuf, &Vec<u8>)| {
            files::make_folder(files::folder_of(path)).and_then(|()| files::write(path, contents))
        };
        if let Err(failure) = copies.iter().try_for_each(write) {
            // None of them was there before, and any that stayed would block the next try.
            copies
                .keys()
                .for_each(|path| drop(std::fs::remove_file(path)));
            return Err(failure);
        }
        let schemas = self.dir.join(SCHEMAS);
        for path in copies.keys().filter(|path| !path.starts_with(&schemas)) {
            output.say(format_args!("wrote {}", path.display()))?;
        }
        output.say(format_args!(
            "wrote the schemas for your editor in {}",
            schemas.display()
        ))?;
        let main = self.dir.join(MAIN_FILE);
        output.say(format_args!(
            "Edit any of them, and play it with `sim-harness run {}`.",
            self.dir.display()
        ))?;
        output.emit(|| json!({ "scenario": main.to_string_lossy(), "files": copies.keys().map(|path| path.to_string_lossy()).collect::<Vec<_>>() }))?;
        Ok(Exit::Success)
    }

    /// The scenario's files, each headed by its format and a line that points editors to its schema, and those schemas.
    fn copies(
        &self,
        scenario: &'static Dir<'static>,
    ) -> Result<BTreeMap<PathBuf, Vec<u8>>, Failure> {
        let (catalogue, mut copies) = (Catalogue::built_in()?, BTreeMap::new());
        for file in files_in(scenario) {
            let within = file
                .path()
                .strip_prefix(scenario.path())
                .map_err(Failure::new)?;
            let mut contents = Vec::new();
            let kind = recognise::kind_of(&Path::new(built_in::PREFIX).join(file.path()));
            if let Some(schema) = kind.ok().and_then(|kind| kind.schema) {
                let (name, depth) = (schema.file_name(), within.iter().count() - 1);
                let top = if depth == 0 {
                    "./".to_owned()
                } else {
                    "../".repeat(depth)
                };
                contents.extend(format!("#:schema {top}{SCHEMAS}/{name}\nformat = 1\n").bytes());
                copies
                    .entry(self.dir.join(SCHEMAS).join(name))
                    .or_insert_with(|| catalogue.text(schema).into_bytes());
            }
            contents.extend(file.contents());
            copies.insert(self.dir.join(within), contents);
        }
        Ok(copies)
    }
}

fn files_in(folder: &'static Dir<'static>) -> Vec<&'static File<'static>> {
    folder
        .files()
        .chain(folder.dirs().flat_map(files_in))
        .collect()
}
