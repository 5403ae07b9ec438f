//! Where the lines that `explain` and `report` read come from: a trace, or a scenario that is played for them.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;

use super::stored::{self, Stored};
use crate::cli::failure::Failure;
use crate::cli::output;
use crate::cli::scenario::{self, Changes};
use crate::cli::settings::Setting;
use crate::cli::shows::{Script, Staging};
use crate::report::tracers::Audience;
use crate::trace::line::{Header, Line};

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
    /// With a scenario: play on this map instead
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// With a scenario: change one value, as for `run`
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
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
        } else if self.seed.is_some()
            || self.ticks.is_some()
            || self.map.is_some()
            || !self.settings.is_empty()
        {
            return Err(Failure::new(
                "a trace is what happened; `--seed`, `--ticks`, `--map` and `--set` go with a scenario",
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

    /// A pipe cannot be looked into twice.
    pub(super) fn is_stream(&self) -> bool {
        let path = &self.trace;
        path.as_os_str() == "-" || path.exists() && !path.is_file() && !path.is_dir()
    }

    fn is_stored(&self) -> bool {
        let path = &self.trace;
        self.is_stream()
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
            map: self.map.as_deref(),
            ..Changes::default()
        };
        let script = Script::load(&scenario::locate(&self.trace)?, changes)?;
        output::warn(script.warnings());
        let seed = self.seed.unwrap_or(script.seed());
        let mut show = script.stage(Staging {
            seed,
            saved: None,
            ticks: self.ticks,
            length: None,
        })?;
        show.follow(audience)?;
        let mut viewer = viewer(show.header());
        while show.goes_on() {
            if show
                .tick()
                .iter()
                .try_for_each(|line| see(&mut viewer, line))
                .is_break()
            {
                return Ok(viewer);
            }
        }
        let _ = show
            .end()
            .iter()
            .try_for_each(|line| see(&mut viewer, line));
        Ok(viewer)
    }
}
