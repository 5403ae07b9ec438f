//! The stored form of a save: a line of text, and then its recipe and its state as MessagePack in one gzip stream.
//!
//! MessagePack keeps the names of fields, so that a later release can add some and still read this.
//! gzip has a length and a checksum, so that damage cannot pass for a game.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use affect_core::Format;
use affect_load::{Diagnostic, unreadable};
use affect_runtime::Misfit;
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};

use super::recipe::Recipe;
use crate::io::failure::Failure;
use crate::io::files;

const OPENING: &str = "Affect save, format ";
const NEWEST: u32 = 2;

/// Far more than any scenario's files come to, and little enough to hold.
const LARGEST_RECIPE: u64 = 256 << 20;

/// A save whose recipe has been read.
pub(crate) struct SavedState {
    pub(crate) format: u32,
    path: PathBuf,
    stream: BufReader<GzDecoder<BufReader<File>>>,
}

pub(crate) fn is_save(path: &Path) -> bool {
    files::starts_with(path, OPENING)
}

/// `format` is the oldest that has this form of `state`.
pub(crate) fn write(
    path: &Path,
    format: u32,
    recipe: &Recipe,
    state: &impl Serialize,
) -> Result<(), Failure> {
    let pack = || -> io::Result<Vec<u8>> {
        let opening = format!("{OPENING}{format}\n").into_bytes();
        let mut stream = BufWriter::new(GzEncoder::new(opening, Compression::fast()));
        rmp_serde::encode::write_named(&mut stream, recipe).map_err(io::Error::other)?;
        rmp_serde::encode::write_named(&mut stream, state).map_err(io::Error::other)?;
        stream.flush()?;
        stream.into_inner()?.finish()
    };
    files::write(
        path,
        &pack().map_err(|error| files::unwritable(path, &error))?,
    )
}

pub(crate) fn open(path: &Path) -> Result<(Recipe, SavedState), Diagnostic> {
    // All is checked first, so that what is then read can be believed.
    io::copy(&mut body(path)?.1, &mut io::sink()).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => cut_short(path),
        _ => damaged(path, error),
    })?;
    let (format, stream) = body(path)?;
    let mut stream = BufReader::new(stream);
    let recipe = rmp_serde::from_read(stream.by_ref().take(LARGEST_RECIPE))
        .map_err(|error| damaged(path, error))?;
    Ok((
        recipe,
        SavedState {
            format,
            path: path.to_owned(),
            stream,
        },
    ))
}

impl SavedState {
    /// `restore` says what in the state does not fit the scenario.
    pub(crate) fn restore<S: DeserializeOwned, W>(
        self,
        restore: impl FnOnce(S) -> Result<W, Misfit>,
    ) -> Result<W, Diagnostic> {
        let state =
            rmp_serde::from_read(self.stream).map_err(|error| damaged(&self.path, error))?;
        restore(state).map_err(|Misfit(misfit)| {
            damaged(
                &self.path,
                format_args!("{misfit} does not fit its scenario"),
            )
        })
    }
}

/// Its format, and all after the first line.
fn body(path: &Path) -> Result<(u32, GzDecoder<BufReader<File>>), Diagnostic> {
    let unreadable = |error| unreadable(path, &error);
    let (mut file, mut opening) = (
        BufReader::new(files::open(path).map_err(unreadable)?),
        Vec::new(),
    );
    file.by_ref()
        .take(64)
        .read_until(b'\n', &mut opening)
        .map_err(unreadable)?;
    let opening = String::from_utf8_lossy(&opening);
    let Some(format) = opening.strip_prefix(OPENING) else {
        return Err(match OPENING.starts_with(&*opening) {
            true => cut_short(path),
            false => Diagnostic::new(path, None, "this is no save; `run --save FILE` writes one"),
        });
    };
    if format.ends_with("\r\n") {
        return Err(damaged(
            path,
            "it was copied as text, which changed its line ends",
        ));
    }
    let format = format.strip_suffix('\n').ok_or_else(|| cut_short(path))?;
    let format: u32 = format
        .parse()
        .map_err(|_| damaged(path, "its format is no number"))?;
    Format::<NEWEST>::deserialize(format.into_deserializer())
        .map_err(|error: serde::de::value::Error| Diagnostic::new(path, None, error))?;
    Ok((format, GzDecoder::new(file)))
}

fn cut_short(path: &Path) -> Diagnostic {
    Diagnostic::new(path, None, "the save is cut short")
}

fn damaged(path: &Path, how: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(path, None, format_args!("the save is damaged: {how}"))
}
