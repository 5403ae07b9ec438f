//! Where the lines that `explain` and `report` read come from: a trace, or a scenario that is played for them.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use affect_load::{Resolver, Setting};
use affect_scenario::Changes;
use affect_trace::line::{Header, Line};
use affect_trace::{Audience, Tracer};
use clap::Args;

use crate::io::built_in::{Everywhere, locate};
use crate::io::failure::Failure;
use crate::io::output;
use crate::io::trace_reader::{TraceReader, is_trace};
use crate::recognise;
use crate::world::kind::{RunOptions, Scenario};

#[derive(Debug, Args)]
pub(crate) struct TraceSource {
    /// A trace, or `-` for one on standard input; or a scenario, which is then played
    trace: PathBuf,
    /// With a scenario: the source of all chance [default: the scenario's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// With a scenario: how many ticks to run [default: the scenario's]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// With a scenario: play on this map instead
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// With a scenario: change one value, as for `run`
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
}

impl TraceSource {
    /// Makes a viewer from the header, and shows it line after line until it has had enough.
    pub(crate) fn show<V>(
        &self,
        audience: Audience<'_>,
        viewer: impl FnOnce(Header) -> V,
        mut see: impl FnMut(&mut V, &Line) -> ControlFlow<()>,
    ) -> Result<V, Failure> {
        let Some(trace) = self.stored()? else {
            let scenario = self.load(&self.scenario()?, &Everywhere)?;
            output::warn(&scenario.info().warnings);
            return self.play(&*scenario, audience, viewer, see);
        };
        let mut stored = TraceReader::open(trace)?;
        let mut viewer = viewer(stored.header.clone());
        while stored
            .next_line()?
            .is_some_and(|line| see(&mut viewer, &line).is_continue())
        {}
        Ok(viewer)
    }

    /// A pipe cannot be looked into twice.
    pub(crate) fn is_stream(&self) -> bool {
        let path = &self.trace;
        path.as_os_str() == "-" || path.exists() && !path.is_file() && !path.is_dir()
    }

    /// The trace, unless it is a scenario.
    pub(crate) fn stored(&self) -> Result<Option<&Path>, Failure> {
        let path = &self.trace;
        let is_stored = self.is_stream()
            || path
                .extension()
                .is_some_and(|extension| extension == "jsonl")
            || is_trace(path);
        if is_stored
            && (self.seed.or(self.ticks).is_some()
                || self.map.is_some()
                || !self.settings.is_empty())
        {
            return Err(Failure::new(
                "a trace is what happened; `--seed`, `--ticks`, `--map` and `--set` go with a scenario",
            ));
        }
        Ok(is_stored.then_some(path))
    }

    /// The scenario's main file.
    pub(crate) fn scenario(&self) -> Result<PathBuf, Failure> {
        locate(&self.trace)
    }

    pub(crate) fn load(
        &self,
        main: &Path,
        files: &dyn Resolver,
    ) -> Result<Box<dyn Scenario>, Failure> {
        Ok(recognise::load_scenario(
            main,
            Changes {
                settings: &self.settings,
                map: self.map.as_deref(),
                files,
            },
        )?)
    }

    pub(crate) fn play<V>(
        &self,
        scenario: &dyn Scenario,
        audience: Audience<'_>,
        viewer: impl FnOnce(Header) -> V,
        mut see: impl FnMut(&mut V, &Line) -> ControlFlow<()>,
    ) -> Result<V, Failure> {
        let seed = self.seed.unwrap_or(scenario.info().seed);
        let mut run = scenario.start(RunOptions {
            seed,
            ticks: self.ticks,
            ..RunOptions::default()
        })?;
        let (mut tracer, mut log) = Tracer::new(run.world(), audience)?;
        let mut viewer = viewer(run.header(scenario.info(), seed));
        let mut show = |lines: Vec<Line>| lines.iter().try_for_each(|line| see(&mut viewer, line));
        while run.goes_on() {
            run.tick(&mut log);
            if show(run.trace(log.take(), &mut tracer)).is_break() {
                return Ok(viewer);
            }
        }
        let _ = show(tracer.end(run.world(), run.ending_name()));
        Ok(viewer)
    }
}
