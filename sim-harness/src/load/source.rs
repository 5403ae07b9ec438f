//! From bytes to text, and from a path written in one file to another file.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::Diagnostic;

/// Fetches the files that a file names, from disk or from a game's packed assets.
/// Any closure from a path to bytes is one: `&|path: &Path| std::fs::read(path)`.
pub trait Resolver {
    /// The bytes at `path`, which is already joined to the folder of the file that names it.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

impl<F: Fn(&Path) -> io::Result<Vec<u8>>> Resolver for F {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// How large a file may be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    /// `toml` needs about a hundred times a file's size in memory.
    HandWritten,
    Map,
}

impl Limit {
    pub(crate) const fn bytes(self) -> usize {
        match self {
            Self::HandWritten => 2 << 20,
            Self::Map => 80 << 20,
        }
    }
}

/// A file's text, with `\n` ending every line but the last.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) path: Arc<Path>,
    pub(crate) text: String,
}

impl Source {
    pub(crate) fn decode(path: &Path, bytes: &[u8], limit: Limit) -> Result<Self, Diagnostic> {
        if bytes.len() > limit.bytes() {
            let kind = match limit {
                Limit::HandWritten => "a hand-written file",
                Limit::Map => "a map or a file that we write",
            };
            return Err(Diagnostic::new(
                path,
                None,
                format_args!(
                    "larger than {} MiB, the limit for {kind}",
                    limit.bytes() >> 20
                ),
            ));
        }
        let text = match bytes {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(None),
            [0xFF, 0xFE, ..] | [1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes),
            [0xFE, 0xFF, ..] | [0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes),
            _ => str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
                Some(
                    1 + bytes[..error.valid_up_to()]
                        .iter()
                        .filter(|&&byte| byte == b'\n')
                        .count(),
                )
            }),
        };
        let mut text = text.map_err(|line| Diagnostic::new(path, line, OTHER_ENCODING))?;
        text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
        if text.contains('\r') {
            text = text
                .replace("\r\r\n", "\n")
                .replace("\r\n", "\n")
                .replace('\r', "\n");
        }
        Ok(Self {
            path: path.into(),
            text,
        })
    }

    /// The lines that are not blank, with their numbers and without trailing spaces.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..)
            .zip(self.text.lines().map(str::trim_end))
            .filter(|(_, line)| !line.is_empty())
    }

    pub(crate) fn fault(
        &self,
        line: impl Into<Option<usize>>,
        message: impl std::fmt::Display,
    ) -> Diagnostic {
        Diagnostic::new(&self.path, line, message)
    }

    pub(crate) fn is_xml(&self) -> bool {
        self.text.trim_start().starts_with('<')
    }
}

pub(crate) const OTHER_ENCODING: &str =
    "this is not UTF-8 or UTF-16 text; save the file with the UTF-8 encoding";

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Option<usize>> {
    let (pairs, []) = bytes.as_chunks() else {
        return Err(None);
    };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .collect::<Result<_, _>>()
        .map_err(|_| None)
}

/// Finds the line of a byte offset.
pub(crate) struct LineStarts(Vec<usize>);

impl LineStarts {
    pub(crate) fn of(text: &str) -> Self {
        Self(
            text.match_indices('\n')
                .map(|(offset, _)| offset + 1)
                .collect(),
        )
    }

    pub(crate) fn line(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&start| start <= offset)
    }
}

/// The path and the bytes of the file that `from` names as `written`.
pub(crate) fn fetch(
    from: &Path,
    written: &str,
    resolver: &dyn Resolver,
) -> Result<(PathBuf, Vec<u8>), String> {
    if let Some(control) = written.chars().find(|letter| letter.is_control()) {
        return Err(format!(
            "the path `{}` holds the control character `{}`: a backslash in double quotes starts an escape, so write `/` instead",
            written.escape_debug(),
            control.escape_debug()
        ));
    }
    let path = tidy(
        &from
            .parent()
            .unwrap_or(Path::new(""))
            .join(written.replace('\\', "/")),
    );
    match resolver.read(&path) {
        Ok(bytes) => Ok((path, bytes)),
        Err(error) => Err(format!("cannot read `{}`: {error}", path.display())),
    }
}

/// `path` without `.` and needless `..`, so that one file has one name.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            part => tidy.push(part),
        }
    }
    tidy
}
