//! The scenarios that the binary carries, which are ordinary files, and the `list` command.

use std::io;
use std::path::Path;

use include_dir::{Dir, include_dir};
use serde_json::json;

use super::failure::{Ending, Failure};
use super::files::Disk;
use super::output::Output;
use crate::load::Resolver;

static SCENARIOS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// The file that a scenario's folder is entered by.
pub(super) const MAIN_FILE: &str = "scenario.toml";

/// Stands before the path of an embedded file, so that no file on disk is mistaken for it.
pub(super) const PREFIX: &str = "(built in)";

pub(super) fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = SCENARIOS
        .dirs()
        .filter_map(|folder| folder.path().to_str())
        .collect();
    names.sort_unstable();
    names
}

pub(super) fn find(name: &str) -> Option<&'static Dir<'static>> {
    let name = affect_core::Name::new(name);
    SCENARIOS
        .dirs()
        .find(|folder| folder.path().to_str().is_some_and(|known| name == *known))
}

/// The embedded files under [`PREFIX`], and the disk for all else.
#[derive(Clone, Copy, Debug)]
pub(super) struct Everywhere;

impl Resolver for Everywhere {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path.strip_prefix(PREFIX) {
            Ok(inner) => SCENARIOS
                .get_file(inner)
                .map(|file| file.contents().to_vec())
                .ok_or_else(|| io::ErrorKind::NotFound.into()),
            Err(_) => Disk.read(path),
        }
    }
}

pub(super) fn list(output: &mut Output) -> Result<Ending, Failure> {
    let width = names().iter().map(|name| name.len()).max().unwrap_or(0);
    for name in names() {
        let text = SCENARIOS
            .get_file(Path::new(name).join(MAIN_FILE))
            .and_then(|file| file.contents_utf8());
        let scenario: toml::Table = text.unwrap_or_default().parse().map_err(Failure::new)?;
        let [title, about] = ["title", "about"].map(|key| {
            scenario
                .get(key)
                .and_then(toml::Value::as_str)
                .unwrap_or_default()
                .trim()
        });
        output.say(format_args!("{name:width$}  {title}"))?;
        let world = scenario
            .get("world")
            .and_then(toml::Value::as_str)
            .unwrap_or("grid");
        output.emit(|| json!({ "name": name, "world": world, "title": title, "about": about }))?;
    }
    output.say("")?;
    output.say(
        "Play one with `sim-harness run NAME`, or copy it with `sim-harness new DIR --from NAME`.",
    )?;
    Ok(Ending::Success)
}

/// A built-in scenario's name, or any other's path.
pub(super) fn short_name(scenario: &Path) -> String {
    let folder = scenario.strip_prefix(PREFIX).ok().and_then(Path::parent);
    folder.unwrap_or(scenario).display().to_string()
}
