//! The adapter of the battle.

mod epilogue;
mod files;
mod lines;
mod run;
mod standings;
mod story;
mod tournament;
mod trace;
mod train;

use std::path::{Path, PathBuf};

use affect_games::battle::load::{self, BattleScenario, Strategies};
use affect_load::{Diagnostics, Node};
use affect_scenario::ScenarioFile;

use crate::io::built_in;
use crate::io::failure::{Exit, Failure};
use crate::io::output::Output;
use crate::io::threads::pool;
use crate::world::experiment::ExperimentOptions;
use crate::world::file_kind::FileKind;
use crate::world::kind::{Scenario, WorldKind};
use crate::world::training::TrainOptions;

pub(crate) struct Battles;

impl WorldKind for Battles {
    fn name(&self) -> Option<&'static str> {
        Some(load::WORLD)
    }

    fn own_keys(&self) -> &'static [&'static str] {
        load::OWN_KEYS
    }

    fn files(&self) -> &'static [FileKind] {
        files::ALL
    }

    fn recognise(&self, document: &Node, _: Option<FileKind>) -> Option<FileKind> {
        files::recognise(document)
    }

    fn load(&self, file: ScenarioFile<'_>) -> Result<Box<dyn Scenario>, Diagnostics> {
        if let Some(contenders) = file.document.get("contenders") {
            return Err(contenders
                .origin
                .fault(files::SCENARIO.mistaken_for(files::TOURNAMENT))
                .into());
        }
        Ok(Box::new(BattleScenario::of(file, Strategies::All)?))
    }

    fn train(
        &self,
        scenario: Option<&Path>,
        options: &TrainOptions,
        output: &mut Output,
    ) -> Result<Exit, Failure> {
        train::train(
            scenario.ok_or_else(|| Failure::new("name a battle to train"))?,
            options,
            output,
        )
    }

    /// They lie beside the scenario that they are about, so that `new` copies them with it.
    fn experiments(&self) -> Vec<PathBuf> {
        ["minds", "goals", "mirror"]
            .map(|name| built_in::path(&format!("skirmish/tournaments/{name}")))
            .into()
    }

    fn experiment(
        &self,
        path: &Path,
        bytes: &[u8],
        options: &ExperimentOptions,
        output: &mut Output,
    ) -> Result<Exit, Failure> {
        if options.shard.is_some() {
            return Err(Failure::new(
                "a tournament of battles has no shards; give each part its own `--seed` and `--repeats`",
            ));
        }
        let tournament = tournament::load(path, bytes, options)?;
        tournament::hold(
            &tournament,
            &pool(options.threads)?,
            &options.folder(path, &tournament::PRODUCTS)?,
            output,
        )
    }
}
