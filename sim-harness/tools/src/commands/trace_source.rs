//! Where the lines that `explain` and `report` read come from: a trace, or a scenario that is played for them.

use std::ops::ControlFlow;
use std::path::PathBuf;

use affect_load::Setting;
use affect_trace::line::{Header, Line};
use affect_trace::{Audience, Tracer};
use clap::Args;

use crate::io::built_in::{self, locate};
use crate::io::failure::Failure;
use crate::io::output;
use crate::io::trace_reader::{TraceReader, is_trace};
use crate::recognise;
use crate::world::kind::RunOptions;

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
        if !self.is_stored() {
            return self.play(audience, viewer, see);
        } else if self.seed.is_some()
            || self.ticks.is_some()
            || self.map.is_some()
            || !self.settings.is_empty()
        {
            return Err(Failure::new(
                "a trace is what happened; `--seed`, `--ticks`, `--map` and `--set` go with a scenario",
            ));
        }
        let mut stored = TraceReader::open(&self.trace)?;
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

    fn is_stored(&self) -> bool {
        let path = &self.trace;
        self.is_stream()
            || path
                .extension()
                .is_some_and(|extension| extension == "jsonl")
            || is_trace(path)
    }

    fn play<V>(
        &self,
        audience: Audience<'_>,
        viewer: impl FnOnce(Header) -> V,
        mut see: impl FnMut(&mut V, &Line) -> ControlFlow<()>,
    ) -> Result<V, Failure> {
        let changes = built_in::changes(&self.settings, self.map.as_deref());
        let scenario = recognise::load_scenario(&locate(&self.trace)?, changes)?;
        output::warn(&scenario.info().warnings);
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
