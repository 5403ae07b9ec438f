//! The files that a scenario was loaded from, kept so that a save can be resumed without them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use affect_load::Resolver;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::io::built_in::Everywhere;

/// By path, with `/` on every platform.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Sources(BTreeMap<String, ByteBuf>);

/// Reads from the disk or the built-in scenarios, and keeps what it has read.
#[derive(Debug, Default)]
pub(crate) struct RecordingResolver(RefCell<Sources>);

impl Sources {
    pub(crate) fn get(&self, path: &Path) -> Option<&[u8]> {
        self.0.get(&key(path)).map(|bytes| &bytes[..])
    }

    /// The files that are still where they were read from, but hold something else now.
    pub(crate) fn edited(&self) -> impl Iterator<Item = &str> {
        let is_edited = |path: &str, bytes: &[u8]| {
            let path = Path::new(path);
            // A save may name any path, and a pipe or a device would never end.
            path.is_file() && Everywhere.read(path).is_ok_and(|now| now != bytes)
        };
        self.0
            .iter()
            .filter(move |(path, bytes)| is_edited(path, bytes))
            .map(|(path, _)| path.as_str())
    }
}

impl Resolver for Sources {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "the save holds no such file");
        self.get(path).map(<[u8]>::to_vec).ok_or_else(missing)
    }

    fn stock(&self, name: &Path, current: &str) -> Vec<u8> {
        self.get(name).unwrap_or(current.as_bytes()).to_vec()
    }
}

impl RecordingResolver {
    pub(crate) fn into_sources(self) -> Sources {
        self.0.into_inner()
    }
}

impl Resolver for RecordingResolver {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // A file that is read twice must not change in between.
        let kept = self.0.borrow().read(path);
        kept.or_else(|_| {
            let bytes = Everywhere.read(path)?;
            self.0
                .borrow_mut()
                .0
                .insert(key(path), ByteBuf::from(bytes.clone()));
            Ok(bytes)
        })
    }

    fn stock(&self, name: &Path, current: &str) -> Vec<u8> {
        self.0
            .borrow_mut()
            .0
            .insert(key(name), ByteBuf::from(current));
        current.into()
    }
}

pub(crate) fn key(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}
