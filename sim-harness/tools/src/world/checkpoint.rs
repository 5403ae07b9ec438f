//! Keeping a training's progress on disk.

use std::fs;
use std::path::{Path, PathBuf};

use affect_core::Format;
use affect_load::{Diagnostic, unreadable};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::io::failure::Failure;
use crate::io::files;

/// The file in which one training keeps its progress.
#[derive(Debug)]
pub(crate) struct Checkpoint {
    pub(crate) path: PathBuf,
    /// Of all that decides the training's result.
    pub(crate) fingerprint: String,
}

impl Checkpoint {
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<Option<T>, Diagnostic> {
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
        let bytes = fs::read(&self.path).map_err(|error| unreadable(&self.path, &error))?;

        let damaged = || refusal("this is not a checkpoint, or it is damaged");
        let body = body(&bytes).ok_or_else(damaged)?;
        match postcard::take_from_bytes::<(Format<1>, String)>(body) {
            Ok(((_, fingerprint), rest)) if fingerprint == self.fingerprint => {
                postcard::from_bytes(rest).map(Some).map_err(|_| damaged())
            }
            _ => Err(refusal("this checkpoint is of another training")),
        }
    }

    pub(crate) fn write(&self, training: &impl Serialize) -> Result<(), Failure> {
        let mut bytes = postcard::to_stdvec(&(Format::<1>, &self.fingerprint, training))
            .map_err(Failure::new)?;
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        files::write(&self.path, &bytes)
    }

    /// Writes what was learned, and removes the checkpoint. One that stays does no harm: it holds the finished training.
    pub(crate) fn conclude(&self, out: &Path, product: &impl Serialize) -> Result<(), Failure> {
        let mut bytes = serde_json::to_vec(product).map_err(Failure::new)?;
        bytes.push(b'\n');
        files::write(out, &bytes)?;
        let _ = fs::remove_file(&self.path);
        Ok(())
    }
}

/// A hash of the `contents` of all that was loaded. Checkpoints hold it, so those texts must stay as they are.
pub(crate) fn fingerprint<'a>(contents: impl IntoIterator<Item = &'a String>) -> String {
    let all = format!("{:?}", Vec::from_iter(contents));
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(all.as_bytes()))
}

/// What a checkpoint holds before the hash that it ends with. `None` if it is damaged.
pub(crate) fn body(bytes: &[u8]) -> Option<&[u8]> {
    let (body, &sum) = bytes.split_last_chunk()?;
    (xxh3_64(body).to_le_bytes() == sum).then_some(body)
}
