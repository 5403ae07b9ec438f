//! What the commands need of a kind of world.

use std::path::{Path, PathBuf};

use affect_core::{ActorId, Name};
use affect_load::{Diagnostic, Diagnostics, Node};
use affect_report::length::Length;
use affect_runtime::Workload;
use affect_scenario::{ScenarioFile, ScenarioInfo, Verdict};
use affect_trace::line::{Header, Line};
use affect_trace::{Being, Fact, Log, Record, Tracer, World};

use super::experiment::ExperimentOptions;
use super::file_kind::{Candidate, FileKind};
use super::tally::Tally;
use super::training::TrainOptions;
use crate::io::failure::{Exit, Failure};
use crate::io::output::Output;
use crate::io::saves::{Recipe, SavedState};

/// One kind of world. Its adapter is a folder in `worlds`.
pub(crate) trait WorldKind: Sync {
    /// What its scenarios say under `world`. `None` if it is played without any.
    fn name(&self) -> Option<&'static str>;

    /// Top-level keys that only its main files have, by which one that lacks `world` is known.
    fn own_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// Every kind of file that is its own, its scenario first.
    fn files(&self) -> &'static [FileKind];

    /// Which of those `document` is, if that is certain. `guess` is what its keys would otherwise make it.
    fn recognise(&self, _document: &Node, _guess: Option<FileKind>) -> Option<FileKind> {
        None
    }

    /// What else a file of a common `kind` must pass as, if it is meant for this world.
    fn adopt(&self, _kind: FileKind, _file: Candidate<'_>) -> Option<FileKind> {
        None
    }

    /// Whether it takes `--characters` and `--stats`.
    fn has_crowds(&self) -> bool {
        false
    }

    fn load(&self, file: ScenarioFile<'_>) -> Result<Box<dyn Scenario>, Diagnostics> {
        Err(file
            .document
            .origin
            .fault("this world has no scenarios")
            .into())
    }

    /// The main file of the `scenario` is given unless the world has none.
    fn train(
        &self,
        scenario: Option<&Path>,
        options: &TrainOptions,
        output: &mut Output,
    ) -> Result<Exit, Failure>;

    /// The paths of its built-in experiments.
    fn experiments(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn experiment(
        &self,
        path: &Path,
        _bytes: &[u8],
        _options: &ExperimentOptions,
        _output: &mut Output,
    ) -> Result<Exit, Failure> {
        Err(Diagnostic::new(
            path,
            None,
            "this kind of world has no experiments; try `sweep`",
        )
        .into())
    }
}

/// A scenario that has been loaded.
pub(crate) trait Scenario: Sync {
    fn info(&self) -> &ScenarioInfo;

    fn start(&self, options: RunOptions) -> Result<Box<dyn Run + '_>, Diagnostic>;

    /// For a sweep: a tally of no runs, with a row for all that can happen.
    fn blank_tally(&self) -> Tally;

    /// Whether a [run can tell](Run::is_doing) how long one of the tally's behaviors lasts.
    fn can_time(&self, _behavior: &str) -> bool {
        true
    }
}

#[derive(Default)]
pub(crate) struct RunOptions {
    pub(crate) seed: u64,
    /// Where to go on from, if not from the start.
    pub(crate) saved: Option<SavedState>,
    /// Where to stop, counted from the start, if not where the scenario does.
    pub(crate) ticks: Option<u64>,
    /// `None` when only the end is told.
    pub(crate) length: Option<Length>,
}

/// A scenario being played.
pub(crate) trait Run {
    fn world(&self) -> &dyn World;

    /// How many ticks have been played, and how many will have been at most.
    fn progress(&self) -> [u64; 2];

    fn goes_on(&self) -> bool;

    fn tick(&mut self, log: &mut Log);

    /// Whom its story follows, if not everyone.
    fn spotlight(&self) -> Option<ActorId> {
        None
    }

    /// Tells of the tick that was just played, of which these are the `records`.
    fn tell(&mut self, records: &[Record], output: &mut Output) -> Result<(), Failure>;

    /// `records`, with what a trace can hold of them in place of the world's own facts.
    fn for_trace(&mut self, records: Vec<Record>) -> Vec<Record> {
        records
    }

    /// The behavior that `record` starts, and whose, as a sweep counts it.
    fn behavior<'a>(&self, record: &'a Record) -> Option<(ActorId, &'a str)> {
        match &record.fact {
            Fact::Began { action, .. } => Some((record.who?, action.as_str())),
            _ => None,
        }
    }

    /// Whether `who` is at that `behavior` now.
    fn is_doing(&self, who: ActorId, behavior: &Name) -> bool;

    /// What stopped it: its position among those of a [blank tally](Scenario::blank_tally), and its name.
    fn ending(&self) -> Option<(usize, String)>;

    /// One for each expectation.
    fn verdicts(&self) -> &[Verdict];

    /// Tells how everyone stands.
    fn close(&self, output: &mut Output) -> Result<(), Failure>;

    fn save(&self, path: &Path, recipe: &Recipe) -> Result<(), Failure>;

    fn digest(&self) -> Result<u128, Failure>;

    /// Whether it is large enough for threads to share a tick.
    fn can_use_threads(&self) -> bool {
        false
    }

    /// The work that it has done, for `--stats`.
    fn workload(&self) -> Workload {
        Workload::default()
    }
}

impl dyn Run + '_ {
    /// How many are not things.
    pub(crate) fn characters(&self) -> usize {
        let world = self.world();
        world
            .actors()
            .filter(|&who| !matches!(world.being(who), Being::Thing))
            .count()
    }

    /// The first line of its trace.
    pub(crate) fn header(&self, info: &ScenarioInfo, seed: u64) -> Header {
        Header {
            title: info.title.clone(),
            seed: Some(seed),
            characters: Some(self.characters()),
            calendar: self.world().calendar(),
            ..Header::default()
        }
    }

    /// The lines for the tick that was just played.
    pub(crate) fn trace(&mut self, records: Vec<Record>, tracer: &mut Tracer) -> Vec<Line> {
        let records = self.for_trace(records);
        tracer.lines(self.world(), records)
    }

    pub(crate) fn ending_name(&self) -> Option<String> {
        self.ending().map(|(_, name)| name)
    }
}
