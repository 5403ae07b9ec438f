//! The adapter of the grid world.

mod epilogue;
mod run;
pub(crate) mod surroundings;
mod train;

use std::path::Path;

use affect_load::{Diagnostics, tidy};
use affect_scenario::{Scenario as GridScenario, ScenarioFile};

use crate::io::built_in;
use crate::io::failure::{Exit, Failure};
use crate::io::output::Output;
use crate::world::file_kind::{Candidate, FileKind, Findings};
use crate::world::kind::{Scenario, WorldKind};
use crate::world::training::TrainOptions;

pub(crate) use run::{close, goes_on};

pub(crate) struct Grid;

pub(crate) const SCENARIO: FileKind = FileKind::new("a scenario", check)
    .taken_by("run")
    .with_keys(KEYS)
    .with_schema("scenario", "ScenarioSpec");

const KEYS: &[&str] = &[
    "title",
    "about",
    "tick",
    "ticks",
    "seed",
    "appraisal",
    "map",
    "zones",
    "layers",
    "stats",
    "characters",
    "things",
    "conditions",
    "actions",
    "events",
    "timeline",
    "endings",
    "expect",
];

impl WorldKind for Grid {
    fn name(&self) -> Option<&'static str> {
        Some("grid")
    }

    fn files(&self) -> &'static [FileKind] {
        &[SCENARIO]
    }

    fn has_crowds(&self) -> bool {
        true
    }

    fn load(&self, file: ScenarioFile<'_>) -> Result<Box<dyn Scenario>, Diagnostics> {
        Ok(Box::new(GridScenario::load(file)?))
    }

    fn train(
        &self,
        scenario: Option<&Path>,
        options: &TrainOptions,
        output: &mut Output,
    ) -> Result<Exit, Failure> {
        let path = scenario.ok_or_else(|| Failure::new("name a scenario to train"))?;
        train::train(path, options, output)
    }
}

fn check(Candidate { path, .. }: Candidate<'_>) -> Findings {
    let GridScenario { info, unused, .. } =
        GridScenario::load(ScenarioFile::read(path, built_in::changes(&[], None))?)?;
    let mut warnings = info.warnings;
    // Files from elsewhere, and the thesis's profiles, are meant to hold more than one scenario uses.
    let folder = tidy(path.parent().unwrap_or(path));
    let is_own = |file: &Path| {
        tidy(file)
            .strip_prefix(&folder)
            .is_ok_and(|within| !within.starts_with("..") && !within.has_root())
            && file
                .extension()
                .is_none_or(|extension| !extension.eq_ignore_ascii_case("xml"))
    };
    unused
        .iter()
        .filter(|found| is_own(found.file()))
        .for_each(|found| warnings.add(found.clone()));
    Ok(warnings.tidied())
}
