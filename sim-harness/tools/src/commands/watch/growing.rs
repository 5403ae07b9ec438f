//! A trace that a running game is writing.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use affect_load::{Diagnostic, Limit, unreadable};
use affect_report::replay::Replay;

use super::{Subject, Update};
use crate::io::files;
use crate::io::trace_reader::{header, line};

/// However long the game runs, only its latest ticks are kept.
const MOST_HELD: usize = 4 << 20;
const BETWEEN_PAGES: Duration = Duration::from_millis(400);

pub(super) struct GrowingTrace {
    path: PathBuf,
    progress: Progress,
    /// Why it last could not be read.
    failure: Option<String>,
    due: Instant,
}

#[derive(Default)]
struct Progress {
    replay: Option<Replay>,
    /// Where the next line starts, and the last whole one, by which to tell a file that was written anew.
    offset: u64,
    last: Vec<u8>,
    lines: usize,
    tick: u64,
    /// The first line that had to be passed over.
    damage: Option<String>,
}

impl GrowingTrace {
    pub(super) fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            progress: Progress::default(),
            failure: None,
            due: Instant::now(),
        }
    }

    /// Takes in the whole lines that have come, and gives whether there were any.
    fn read_on(&mut self) -> io::Result<bool> {
        let mut file = BufReader::new(files::open(&self.path)?);
        if !self.progress.goes_on_in(&mut file)? {
            self.progress = Progress::default();
            file.rewind()?;
        }
        // A game may write as fast as this reads.
        let (start, length, mut text) = (
            self.progress.offset,
            file.get_ref().metadata()?.len(),
            Vec::new(),
        );
        while self.progress.offset < length {
            text.clear();
            let read = file
                .by_ref()
                .take(Limit::Map.bytes() as u64)
                .read_until(b'\n', &mut text)?;
            if !text.ends_with(b"\n") && read < Limit::Map.bytes() {
                break;
            }
            self.progress.add(&text, &self.path);
            std::mem::swap(&mut self.progress.last, &mut text);
        }
        Ok(self.progress.offset > start)
    }
}

impl Progress {
    /// Whether `file` is still the one that was read so far. If so, it is left at the next line.
    fn goes_on_in(&self, file: &mut BufReader<File>) -> io::Result<bool> {
        let mut found = vec![0; self.last.len()];
        file.seek(SeekFrom::Start(self.offset - found.len() as u64))?;
        Ok(file.read_exact(&mut found).is_ok() && found == self.last)
    }

    fn add(&mut self, bytes: &[u8], path: &Path) {
        (self.offset, self.lines) = (self.offset + bytes.len() as u64, self.lines + 1);
        let text = String::from_utf8_lossy(bytes);
        let read = match (&mut self.replay, text.trim_start_matches('\u{feff}').trim()) {
            (_, "") => Ok(()),
            (None, text) => header(text).map(|header| self.replay = Some(Replay::new(header))),
            (Some(replay), text) => line(text, &mut self.tick).map(|line| replay.add(&line)),
        };
        if let Err(fault) = read {
            self.damage
                .get_or_insert_with(|| Diagnostic::new(path, self.lines, fault).to_string());
        }
        if let Some(replay) = self
            .replay
            .as_mut()
            .filter(|_| self.lines.is_multiple_of(2000))
        {
            replay.keep_within(MOST_HELD);
        }
    }
}

impl Subject for GrowingTrace {
    fn refresh(&mut self) -> Option<Update> {
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
        let read = self.read_on();
        let failure = read
            .as_ref()
            .err()
            .map(|error| unreadable(&self.path, error).to_string());
        let has_lines = read.unwrap_or(false);
        if std::mem::replace(&mut self.failure, failure) == self.failure && !has_lines {
            return None;
        }
        let page = self
            .progress
            .replay
            .as_mut()
            .filter(|_| has_lines)
            .and_then(|replay| replay.live_page().ok());
        self.due = Instant::now() + BETWEEN_PAGES;
        Some(Update {
            page,
            errors: self
                .failure
                .iter()
                .chain(&self.progress.damage)
                .cloned()
                .collect(),
            ..Update::default()
        })
    }

    fn files(&self) -> Vec<PathBuf> {
        vec![self.path.clone()]
    }
}
