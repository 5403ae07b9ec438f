//! The `train` command.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::io::built_in::{self, locate};
use crate::io::failure::{Exit, Failure};
use crate::io::output::Output;
use crate::world::learners::presets;
use crate::world::training::TrainOptions;
use crate::worlds::duel::fighters::fighters_help;
use crate::worlds::grid::SCENARIO;
use crate::{recognise, worlds};

#[derive(Debug, Args)]
#[command(after_help = format!("{}\nBuilt-in learners: {}.", fighters_help(), Vec::from_iter(presets()).join(", ")))]
pub(crate) struct Train {
    #[command(flatten)]
    options: TrainOptions,
}

impl Train {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let mut options = self.options;
        // `--against` takes several names, and so also a scenario that follows them.
        if options.scenario.is_none() && options.against.len() > 1 {
            let is_scenario = |written: &mut String| {
                locate(Path::new(written))
                    .is_ok_and(|path| recognise::kind_of(&path) == Ok(SCENARIO))
            };
            options.scenario = options.against.pop_if(is_scenario).map(PathBuf::from);
        }
        let Some(written) = &options.scenario else {
            return worlds::WITHOUT_SCENARIO.train(None, &options, output);
        };
        let path = locate(written)?;
        let (world, _) = worlds::open(&path, built_in::changes(&[], None))?;
        world.train(Some(&path), &options, output)
    }
}
