//! Waiting for files to change.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::io::failure::Failure;
use crate::io::files::folder_of;

pub(super) struct Changes {
    watcher: RecommendedWatcher,
    signals: Receiver<()>,
    folders: BTreeSet<PathBuf>,
}

impl Changes {
    pub(super) fn new() -> Result<Self, Failure> {
        // One waiting signal says as much as many.
        let (sender, signals) = sync_channel(1);
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.try_send(());
            }
        });
        let watcher =
            watcher.map_err(|error| Failure::new(format_args!("cannot watch files: {error}")))?;
        Ok(Self {
            watcher,
            signals,
            folders: BTreeSet::new(),
        })
    }

    /// Watches their folders, since editors save by replacing a file. Gives whether any is new.
    pub(super) fn watch(&mut self, files: &[PathBuf]) -> bool {
        let mut has_new = false;
        for folder in files.iter().map(|file| folder_of(file)) {
            if !self.folders.contains(folder)
                && self
                    .watcher
                    .watch(folder, RecursiveMode::NonRecursive)
                    .is_ok()
            {
                has_new |= self.folders.insert(folder.to_owned());
            }
        }
        has_new
    }

    /// It also returns now and then by itself, for folders that were replaced or that give no notice, as shared ones may not.
    pub(super) fn wait(&self) {
        if self.signals.recv_timeout(Duration::from_secs(1)).is_ok() {
            // One save is often several writes.
            std::thread::sleep(Duration::from_millis(40));
            let _ = self.signals.try_recv();
        }
    }
}
