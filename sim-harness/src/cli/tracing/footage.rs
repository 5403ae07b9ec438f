//! Where the lines that `explain` and `report` read come from: a trace, or a scenario that is played for them.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;

use super::stored::{self, Stored};
use crate::cli::failure::Failure;
use crate::cli::output;
use crate::cli::scenario::{self, Changes, Scenario};
use crate::cli::settings::Setting;
use crate::report::tracers::{Audience, GridTracer};
use crate::trace::line::{Header, Line};
use crate::worlds::grid::{Log, World};

#[derive(Debug, Args)]
pub(super) struct Footage {
    /// A trace, or `-` for one on standard input; or a scenario, which is then played
    trace: PathBuf,
    /// With a scenario: the source of all chance [default: the scenario's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// With a scenario: how many ticks to run [default: the scenario's]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// With a scenario: change one value, as for `run`
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
}

pub(in crate::cli) fn header(scenario: &Scenario, seed: u64) -> Header {
    let kinds = scenario
        .scene
        .kinds
        .iter()
        .filter(|(_, kind)| kind.archetype.is_some());
    Header {
        title: scenario.title.clone(),
        seed: Some(seed),
        characters: Some(kinds.map(|(_, kind)| kind.pieces().len()).sum()),
        ..Header::default()
    }
}

impl Footage {
    /// Makes a viewer from the header, and shows it line after line until it has had enough.
    pub(super) fn show<V>(
        &self,
        audience: Audience<'_>,
        viewer: impl FnOnce(Header) -> V,
        mut see: impl FnMut(&mut V, &Line) -> ControlFlow<()>,
    ) -> Result<V, Failure> {
        if !self.is_stored() {
            return self.play(audience, viewer, see);
        } else if self.seed.is_some() || self.ticks.is_some() || !self.settings.is_empty() {
            return Err(Failure::new(
                "a trace is what happened; `--seed`, `--ticks` and `--set` go with a scenario",
            ));
        }
        let mut stored = Stored::open(&self.trace)?;
        let mut viewer = viewer(stored.header.clone());
        while stored
            .next_line()?
            .is_some_and(|line| see(&mut viewer, &line).is_continue())
        {}
        Ok(viewer)
    }

    fn is_stored(&self) -> bool {
        let path = &self.trace;
        // A pipe cannot be looked into twice.
        let is_stream =
            path.as_os_str() == "-" || path.exists() && !path.is_file() && !path.is_dir();
        is_stream
            || path
                .extension()
                .is_some_and(|extension| extension == "jsonl")
            || stored::is_trace(path)
    }

    fn play<V>(
        &self,
        audience: Audience<'_>,
        viewer: impl FnOnce(Header) -> V,
        mut see: impl FnMut(&mut V, &Line) -> ControlFlow<()>,
    ) -> Result<V, Failure> {
        let changes = Changes {
            settings: &self.settings,
            map: None,
        };
        let scenario = Scenario::load(&scenario::locate(&self.trace)?, changes)?;
        output::warn(&scenario.warnings);
        let seed = self.seed.unwrap_or(scenario.scene.seed);
        let (mut world, mut log) = (World::new(&scenario.scene, seed), Log::default());
        world.extend_to(self.ticks.unwrap_or(0));
        let mut tracer = GridTracer::new(&world, audience, &mut log)?;
        let mut viewer = viewer(header(&scenario, seed));
        while world.goes_on(self.ticks) {
            world.tick(&mut log);
            if tracer
                .lines(&world, &mut log)
                .try_for_each(|line| see(&mut viewer, &line))
                .is_break()
            {
                return Ok(viewer);
            }
            log.drain().for_each(drop);
        }
        let _ = tracer
            .end(&world)
            .try_for_each(|line| see(&mut viewer, &line));
        Ok(viewer)
    }
}
