//! From bytes to text, and from a path written in one file to another file.

use std::io::{self, BufRead, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use affect_character::CustomBrains;
use behavior_tree::CustomNodes;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::diagnostic::Diagnostic;
use crate::stock::{is_stock, stock};

/// Fetches the files that a file names, from disk or from a game's packed assets.
/// Any closure from a path to bytes is one: `&|path: &Path| std::fs::read(path)`.
pub trait Resolver {
    /// The bytes at `path`, which is already joined to the folder of the file that names it.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The game's own kinds of node, which trees may then name. [`with_nodes`] adds them to any resolver.
    fn custom_nodes(&self) -> CustomNodes {
        CustomNodes::new()
    }

    /// The game's own brains, which files may then name. [`with_brains`] adds them to any resolver.
    fn custom_brains(&self) -> CustomBrains {
        CustomBrains::new()
    }

    /// Whether a learned brain's strategies are to be read from `path`.
    #[doc(hidden)]
    fn has_strategies(&self, _path: &Path) -> bool {
        true
    }

    /// The bytes of the stock profile `name`, whose text in this release is `current`. A save keeps the one that it began with.
    #[doc(hidden)]
    fn stock(&self, _name: &Path, current: &str) -> Vec<u8> {
        current.into()
    }
}

/// `files`, for trees that use the game's own `nodes`.
pub fn with_nodes(files: impl Resolver, nodes: CustomNodes) -> impl Resolver {
    Extended(files, Extension::Nodes(nodes))
}

/// `files`, for characters that have the game's own `brains`.
pub fn with_brains(files: impl Resolver, brains: CustomBrains) -> impl Resolver {
    Extended(files, Extension::Brains(brains))
}

/// `files`, for training: the strategies at these `paths` are left unread, so they need not exist or fit yet. Their brains act at random.
pub fn untrained<R: Resolver>(files: R, paths: &[&Path]) -> impl Resolver + use<R> {
    Extended(
        files,
        Extension::Unread(paths.iter().map(|path| tidy(path)).collect()),
    )
}

struct Extended<R>(R, Extension);

enum Extension {
    Nodes(CustomNodes),
    Brains(CustomBrains),
    Unread(Vec<PathBuf>),
}

impl<R: Resolver> Resolver for Extended<R> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.read(path)
    }

    fn custom_nodes(&self) -> CustomNodes {
        match &self.1 {
            Extension::Nodes(nodes) => nodes.clone(),
            _ => self.0.custom_nodes(),
        }
    }

    fn custom_brains(&self) -> CustomBrains {
        match &self.1 {
            Extension::Brains(brains) => brains.clone(),
            _ => self.0.custom_brains(),
        }
    }

    fn has_strategies(&self, path: &Path) -> bool {
        match &self.1 {
            Extension::Unread(paths) if paths.iter().any(|unread| unread == path) => false,
            _ => self.0.has_strategies(path),
        }
    }
}

impl<F: Fn(&Path) -> io::Result<Vec<u8>>> Resolver for F {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// How large a file may be.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    /// `toml` needs about a hundred times a file's size in memory.
    HandWritten,
    Map,
}

impl Limit {
    pub const fn bytes(self) -> usize {
        match self {
            Self::HandWritten => 2 << 20,
            Self::Map => 80 << 20,
        }
    }
}

/// A file's text, with `\n` ending every line but the last.
#[derive(Debug)]
pub struct Source {
    pub path: Arc<Path>,
    pub text: String,
}

impl Source {
    pub fn decode(path: &Path, bytes: &[u8], limit: Limit) -> Result<Self, Diagnostic> {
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
        let mut decoded = Vec::with_capacity(bytes.len());
        utf8(bytes)
            .and_then(|mut text| text.read_to_end(&mut decoded))
            .map_err(|error| unreadable(path, &error))?;
        let mut text = String::from_utf8(decoded)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        // What cannot be decoded comes out as a replacement character, and UTF-32 as zeros.
        if str::from_utf8(bytes).is_err()
            && let Some(fault) = text.find(['\u{FFFD}', '\0'])
        {
            return Err(Diagnostic::new(
                path,
                LineStarts::of(&text[..fault]).line(fault),
                OTHER_ENCODING,
            ));
        }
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
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..)
            .zip(self.text.lines().map(str::trim_end))
            .filter(|(_, line)| !line.is_empty())
    }

    pub fn fault(
        &self,
        line: impl Into<Option<usize>>,
        message: impl std::fmt::Display,
    ) -> Diagnostic {
        Diagnostic::new(&self.path, line, message)
    }

    pub fn needs_feature(&self, format: &str) -> Diagnostic {
        self.fault(
            None,
            format_args!(
                "{format} is read only with the feature `load` of sim-harness; turn that on"
            ),
        )
    }

    /// Reads a file that we wrote.
    #[cfg(feature = "strategies")]
    pub fn json<T: serde::de::DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        serde_json::from_str(&self.text).map_err(|error| self.fault(None, error))
    }

    pub fn is_xml(&self) -> bool {
        self.text.trim_start().starts_with('<')
    }
}

pub const OTHER_ENCODING: &str =
    "this is not UTF-8 or UTF-16 text; save the file with the UTF-8 encoding";

/// `bytes` as UTF-8 with no byte order mark, whether they are that or UTF-16.
pub fn utf8(mut bytes: impl BufRead) -> io::Result<impl Read> {
    // Release 1 reads UTF-16 that has no mark, which shows only in the zero beside the first letter.
    let unmarked = match bytes.fill_buf()? {
        [1..=127, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0, 1..=127, ..] => Some(encoding_rs::UTF_16BE),
        _ => None,
    };
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(unmarked)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes))
}

pub fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(path, None, format_args!("cannot be read: {error}"))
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
pub fn fetch(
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
    if is_stock(Path::new(written)) {
        let (name, text) = stock(written).map_err(|unknown| unknown.to_string())?;
        return Ok((name.into(), resolver.stock(Path::new(name), text)));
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
pub fn tidy(path: &Path) -> PathBuf {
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
