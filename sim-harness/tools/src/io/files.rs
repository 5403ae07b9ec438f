//! Reading from the disk and writing to it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use affect_core::Name;
use affect_load::{Diagnostic, Limit, Resolver, differ_in_accents, is_stock, stock, unreadable};

use super::failure::Failure;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Disk;

impl Resolver for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if is_stock(path) {
            return stock(&path.to_string_lossy())
                .map(|(_, text)| text.into())
                .map_err(io::Error::other);
        }
        let mut bytes = Vec::new();
        // One byte more than any loader takes is enough for it to refuse the file.
        open(path)?
            .take(Limit::Map.bytes() as u64 + 1)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// The bytes of a file that the command line names.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    Disk.read(path).map_err(|error| unreadable(path, &error))
}

/// Opens a file. If it is missing, the error says what may have been meant.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    #[cfg(fuzzing)]
    if !is_within_reach(path) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::new(
            error.kind(),
            format!("there is no such file{}", advice(path).unwrap_or_default()),
        ),
        _ => error,
    })
}

fn advice(path: &Path) -> Option<String> {
    let (mut meant, mut is_only_case) = (PathBuf::new(), true);
    for part in path.components() {
        let Component::Normal(written) = part else {
            meant.push(part);
            continue;
        };
        if meant.join(written).exists() {
            meant.push(written);
            continue;
        }
        let entries = fs::read_dir(Path::new(".").join(&meant)).ok()?;
        let mut names: Vec<String> = entries
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
            .collect();
        names.sort_unstable();
        let written = written.to_str()?;
        if let Some(same) = names.iter().find(|name| differ_in_accents(name, written)) {
            return Some(format!("; `{written}` is not `{same}`"));
        }
        let same = names
            .iter()
            .find(|name| name.to_lowercase() == written.to_lowercase());
        is_only_case &= same.is_some();
        // Without their extensions, which would make any two short names alike.
        let stem = |name: &'_ str| {
            name.rsplit_once('.')
                .map_or(name.len(), |(stem, _)| stem.len())
        };
        let near = || {
            let near = affect_core::nearest_spelling(
                &written[..stem(written)],
                names.iter().map(|name| &name[..stem(name)]),
            )?;
            names.iter().find(|name| name[..stem(name)] == *near)
        };
        meant.push(same.or_else(near)?);
    }
    let cause = if is_only_case {
        "letter case matters, so "
    } else {
        ""
    };
    Some(format!("; {cause}did you mean `{}`?", meant.display()))
}

/// Writes a file whole or not at all: a reader, or a crash, finds either the old one or the new.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let replace = || -> io::Result<()> {
        // A link is followed, and a device or a pipe cannot be replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(&path, bytes);
        }
        // Opened by us, so that it gets ordinary permissions and not a temporary file's.
        let create = |path: &Path| File::create_new(path);
        let mut draft = tempfile::Builder::new()
            .make_in(folder_of(&path), create)
            .map_err(|error| io::Error::from(error.kind()))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&path).map(drop).map_err(|error| error.error)
    };
    replace().map_err(|error| unwritable(path, &error))
}

/// Finds out now that a `kind` of file cannot be written. A slip in the arguments must not cost anyone
/// their scenario, so whatever is there already must be one too.
pub(crate) fn make_room(
    path: &Path,
    kind: &str,
    is_one: impl FnOnce(&Path) -> bool,
) -> Result<(), Failure> {
    if path.as_os_str() == "-" {
        return Err(Failure::new(format_args!(
            "a {kind} goes to a file, and `-` would be one; name another, or a pipe"
        )));
    }
    match path.metadata() {
        Ok(old) if old.is_file() && old.len() > 0 && !is_one(path) => {
            Err(Failure::new(format_args!(
                "`{}` holds something that is no {kind}; choose another name, or remove it first",
                path.display()
            )))
        }
        _ => check_writable(path),
    }
}

pub(crate) fn refuse_to_share<'a>(outputs: impl Iterator<Item = &'a Path>) -> Result<(), Failure> {
    let mut seen = Vec::new();
    for path in outputs {
        let whole = resolved(path);
        if whole.is_some() && seen.contains(&whole) {
            return Err(Failure::new(format_args!(
                "`{}` is named twice, and each output needs a file of its own",
                path.display()
            )));
        }
        seen.push(whole);
    }
    Ok(())
}

/// The one name of a file that need not exist yet, without links or `..`. `None` if its folder is missing.
pub(crate) fn resolved(path: &Path) -> Option<PathBuf> {
    let in_folder = |path: &Path| {
        Some(
            fs::canonicalize(folder_of(path))
                .ok()?
                .join(path.file_name()?),
        )
    };
    let target = fs::read_link(path).map_or(path.to_owned(), |target| folder_of(path).join(target));
    fs::canonicalize(path).ok().or_else(|| in_folder(&target))
}

/// Whether `path` is an ordinary file that starts so.
pub(crate) fn starts_with(path: &Path, opening: &str) -> bool {
    let mut found = vec![0; opening.len()];
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut found))
            .is_ok()
        && found == opening.as_bytes()
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Failure {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "there is no such folder".to_owned(),
        _ => error.to_string(),
    };
    Failure::new(format_args!("cannot write `{}`: {reason}", path.display()))
}

/// Makes sure, before long work, that its result can be written.
pub(crate) fn check_writable(path: &Path) -> Result<(), Failure> {
    let trial = match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => Ok(()),
        _ => tempfile::tempfile_in(folder_of(path)).map(drop),
    };
    // The error itself would name the file that was tried.
    trial.map_err(|error| unwritable(path, &error.kind().into()))
}

pub(crate) fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder)
        .map_err(|error| Failure::new(format_args!("cannot make `{}`: {error}", folder.display())))
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// A file that the fuzzer made up may name any path, and only its own folder is to be read.
#[cfg(fuzzing)]
fn is_within_reach(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Makes sure that files can be written in `folder`.
pub(crate) fn prepare_folder(folder: &Path) -> Result<(), Failure> {
    (fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempfile_in(folder))
        .map(drop))
    .map_err(|error| {
        Failure::new(format_args!(
            "cannot write in `{}`: {error}",
            folder.display()
        ))
    })
}

pub(crate) fn stem(path: &Path) -> Name {
    Name::new(&path.file_stem().unwrap_or_default().to_string_lossy())
}
