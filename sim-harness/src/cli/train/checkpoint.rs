//! Keeping a training's progress on disk.

use std::fs;
use std::path::{Path, PathBuf};

use affect_core::Format;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::cli::failure::Failure;
use crate::cli::files;
use crate::load::Diagnostic;

/// The file in which one training keeps its progress.
#[derive(Debug)]
pub(super) struct Checkpoint {
    pub(super) path: PathBuf,
    /// Of all that decides the training's result.
    pub(super) fingerprint: String,
}

impl Checkpoint {
    pub(super) fn read<T: DeserializeOwned>(&self) -> Result<Option<T>, Diagnostic> {
        if !self.path.exists() {
            return Ok(None);
        }
        let refusal = |why| {
            Diagnostic::new(
                &self.path,
                None,
                format_args!("{why}; delete it, or give another `--checkpoint`"),
            )
        };
        // Read whole: a large population's may exceed the limit for other files.
        let bytes = fs::read(&self.path).map_err(|error| files::unreadable(&self.path, &error))?;
        let body = bytes
            .split_last_chunk()
            .filter(|&(body, &sum)| xxh3_64(body).to_le_bytes() == sum);
        let damaged = || refusal("this is not a checkpoint, or it is damaged");
        let body = body.ok_or_else(damaged)?.0;
        match postcard::take_from_bytes::<(Format<1>, String)>(body) {
            Ok(((_, fingerprint), rest)) if fingerprint == self.fingerprint => {
                postcard::from_bytes(rest).map(Some).map_err(|_| damaged())
            }
            _ => Err(refusal("this checkpoint is of another training")),
        }
    }

    pub(super) fn write(&self, training: &impl Serialize) -> Result<(), Failure> {
        let mut bytes = postcard::to_stdvec(&(Format::<1>, &self.fingerprint, training))
            .map_err(Failure::new)?;
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        files::write(&self.path, &bytes)
    }

    /// Writes what was learned, and removes the checkpoint. One that stays does no harm: it holds the finished training.
    pub(super) fn conclude(&self, out: &Path, product: &impl Serialize) -> Result<(), Failure> {
        let mut bytes = serde_json::to_vec(product).map_err(Failure::new)?;
        bytes.push(b'\n');
        files::write(out, &bytes)?;
        let _ = fs::remove_file(&self.path);
        Ok(())
    }
}
