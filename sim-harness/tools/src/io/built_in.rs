//! The scenarios and other files that the binary carries, which are ordinary files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use affect_core::Name;
use affect_load::{Diagnostic, Node, Resolver, Setting, unreadable};
use affect_scenario::Changes;
use include_dir::Dir;

use super::failure::Failure;
use super::files::Disk;

/// The folders that the binary embeds. It hands them in, so that editing a scenario compiles nothing here again.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// A folder for each.
    pub scenarios: &'static Dir<'static>,
    /// Rules, fighters and experiments.
    pub duel: &'static Dir<'static>,
}

static BUILT_IN: OnceLock<BuiltIn> = OnceLock::new();
static EMPTY: Dir<'_> = Dir::new("", &[]);

impl BuiltIn {
    pub(crate) fn install(self) {
        BUILT_IN.get_or_init(|| self);
    }
}

pub(crate) fn scenarios() -> &'static Dir<'static> {
    BUILT_IN.get().map_or(&EMPTY, |all| all.scenarios)
}

pub(crate) fn duel() -> &'static Dir<'static> {
    BUILT_IN.get().map_or(&EMPTY, |all| all.duel)
}

/// The file that a scenario's folder is entered by.
pub(crate) const MAIN_FILE: &str = "scenario.toml";

/// Stands before the path of an embedded file, so that no file on disk is mistaken for it.
pub(crate) const PREFIX: &str = "(built in)";

pub(crate) fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = scenarios()
        .dirs()
        .filter_map(|folder| folder.path().to_str())
        .collect();
    names.sort_unstable();
    names
}

pub(crate) fn find(name: &str) -> Result<&'static Dir<'static>, Failure> {
    let wanted = Name::new(name);
    let found = scenarios()
        .dirs()
        .find(|folder| folder.path().to_str().is_some_and(|known| wanted == *known));
    found.ok_or_else(|| Failure::unknown("scenario", name, names()))
}

/// The embedded files under [`PREFIX`], and the disk for all else.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Everywhere;

impl Resolver for Everywhere {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path.strip_prefix(PREFIX) {
            Ok(inner) => scenarios()
                .get_file(inner)
                .or_else(|| duel().get_file(inner))
                .map(|file| file.contents().to_vec())
                .ok_or_else(|| io::ErrorKind::NotFound.into()),
            Err(_) => Disk.read(path),
        }
    }
}

/// Changes to a scenario whose files may be built in or on disk.
pub(crate) fn changes<'a>(settings: &'a [Setting], map: Option<&'a Path>) -> Changes<'a> {
    Changes {
        settings,
        map,
        files: &Everywhere,
    }
}

/// A built-in scenario's name, or any other's path.
pub(crate) fn short_name(scenario: &Path) -> String {
    let folder = scenario.strip_prefix(PREFIX).ok().and_then(Path::parent);
    folder.unwrap_or(scenario).display().to_string()
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    Everywhere
        .read(path)
        .map_err(|error| unreadable(path, &error))
}

/// The path of an embedded TOML file.
pub(crate) fn path(inner: &str) -> PathBuf {
    Path::new(PREFIX).join(inner).with_extension("toml")
}

/// The file that `written` means: itself, a folder's main file, or that of a built-in scenario.
pub(crate) fn locate(written: &Path) -> Result<PathBuf, Failure> {
    let in_folder = written.join(MAIN_FILE);
    let name = written.to_string_lossy();
    match main_file(&name) {
        _ if in_folder.exists() => Ok(in_folder),
        Ok(path) if !written.is_file() => Ok(path),
        _ if in_folder.with_extension("json").exists() => Ok(in_folder.with_extension("json")),
        _ if written.is_dir() => Ok(in_folder),
        _ if written.exists() || name.contains(['.', '/', '\\']) => Ok(written.to_owned()),
        unknown => unknown,
    }
}

/// That of the built-in scenario called `name`.
pub(crate) fn main_file(name: &str) -> Result<PathBuf, Failure> {
    Ok(Path::new(PREFIX).join(find(name)?.path()).join(MAIN_FILE))
}

/// The scenario that a file names: a built-in one, a folder or a file.
pub(crate) fn scenario_named(node: &Node, written: &str) -> Result<PathBuf, Diagnostic> {
    let path = node.origin.beside(written);
    let is_path = written.contains(['.', '/', '\\']) || path.exists();
    let found = if is_path {
        locate(&path)
    } else {
        main_file(written)
    };
    found.map_err(|failure| node.origin.fault(failure.lines().concat()))
}
