//! A scenario that is played again whenever one of its files is saved.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use affect_core::Name;
use affect_load::Resolver;
use affect_report::milestones::Milestones;
use affect_report::replay::Replay;
use affect_trace::Audience;
use affect_trace::explain::Moment;
use affect_trace::line::Header;

use super::{Subject, Update};
use crate::commands::trace_source::TraceSource;
use crate::io::built_in::{Everywhere, PREFIX};
use crate::io::failure::Failure;
use crate::io::output;

pub(super) struct EditedScene<'a> {
    source: &'a TraceSource,
    main: PathBuf,
    files: FilesRead,
    /// Of the last run that loaded.
    milestones: Option<Milestones>,
}

/// Each file that was asked for, with what it held if it could be read.
#[derive(Default)]
struct FilesRead(RefCell<BTreeMap<PathBuf, Option<Vec<u8>>>>);

impl Resolver for FilesRead {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = Everywhere.read(path);
        self.0
            .borrow_mut()
            .entry(path.to_owned())
            .or_insert_with(|| bytes.as_ref().ok().cloned());
        bytes
    }
}

impl<'a> EditedScene<'a> {
    pub(super) fn new(source: &'a TraceSource) -> Result<Self, Failure> {
        let main = source.scenario()?;
        if main.starts_with(PREFIX) {
            output::complain(
                "note",
                "a built-in scenario cannot be edited; `new DIR --from NAME` makes a copy that can",
            );
        }
        Ok(Self {
            source,
            main,
            files: FilesRead::default(),
            milestones: None,
        })
    }

    fn play(&mut self) -> Result<Update, Failure> {
        let scenario = self.source.load(&self.main, &self.files)?;
        let start = |header: Header| {
            (
                Moment::new(Name::default(), &header),
                Replay::new(header),
                Milestones::default(),
            )
        };
        let (clock, mut replay, milestones) = self.source.play(
            &*scenario,
            Audience::Sample(Replay::MOST_CHARACTERS),
            start,
            |(_, replay, milestones), line| {
                replay.add(line);
                milestones.add(line);
                ControlFlow::Continue(())
            },
        )?;
        let changes = self
            .milestones
            .as_ref()
            .map(|before| milestones.changes_from(before, |at| clock.time(at)));
        self.milestones = Some(milestones);
        Ok(Update {
            page: Some(replay.live_page().map_err(Failure::new)?),
            errors: Vec::new(),
            warnings: scenario
                .info()
                .warnings
                .iter()
                .map(ToString::to_string)
                .collect(),
            changes: changes.unwrap_or_default(),
        })
    }
}

impl Subject for EditedScene<'_> {
    fn refresh(&mut self) -> Option<Update> {
        let files = self.files.0.get_mut();
        if !files.is_empty()
            && files
                .iter()
                .all(|(path, bytes)| Everywhere.read(path).ok() == *bytes)
        {
            return None;
        }
        files.clear();
        Some(self.play().unwrap_or_else(|failure| Update {
            errors: failure.lines(),
            ..Update::default()
        }))
    }

    fn files(&self) -> Vec<PathBuf> {
        self.files.0.borrow().keys().cloned().collect()
    }
}
