//! The `experiment` command.

use affect_core::Name;
use affect_scenario::ScenarioFile;
use clap::Args;

use crate::io::built_in;
use crate::io::failure::{Exit, Failure};
use crate::io::files;
use crate::io::output::Output;
use crate::world::experiment::ExperimentOptions;
use crate::world::mention::Mention;
use crate::worlds;

#[derive(Debug, Args)]
pub(crate) struct Experiment {
    /// An experiment file, or a built-in one: quick, thesis or annealing for the duel; minds, goals or mirror for battles
    #[arg(default_value = "quick")]
    experiment: String,
    #[command(flatten)]
    options: ExperimentOptions,
}

impl Experiment {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let paths: Vec<_> = worlds::ALL
            .iter()
            .flat_map(|world| world.experiments())
            .collect();
        let names: Vec<_> = paths.iter().map(|path| files::stem(path)).collect();
        let (path, bytes) = match names.iter().position(|name| *name == *self.experiment) {
            Some(position) => (paths[position].clone(), built_in::read(&paths[position])?),
            None => Mention::argument(&self.experiment)
                .file("experiment", names.iter().map(Name::as_str))?,
        };
        let file = ScenarioFile::parse(&path, &bytes, built_in::changes(&[], None))?;
        let world = worlds::named_in(&file.document)?.unwrap_or(worlds::WITHOUT_SCENARIO);
        world.experiment(&path, &bytes, &self.options, output)
    }
}
