//! What is asked of an experiment, in any world.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use affect_games::duel::experiment::Part;
use clap::Args;

use crate::io::failure::Failure;
use crate::io::files;
use crate::io::product::{Product, make_room_in};

#[derive(Debug, Default, Args)]
pub(crate) struct ExperimentOptions {
    /// The folder for the results [default: NAME-results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run only the K-th of N parts, and leave a file in DIR for `merge`
    #[arg(long, value_name = "K/N")]
    pub(crate) shard: Option<Part>,
    /// How many runs to make at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = crate::io::numbers::threads)]
    pub(crate) threads: Option<NonZero<u8>>,
    /// The source of all chance [default: the experiment's]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// How often to train each learner against each opponent, or how many battles to fight in each meeting [default: the experiment's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub(crate) repeats: Option<u32>,
}

impl ExperimentOptions {
    /// The folder for the results of the experiment at `path`, which is made now, and not after the work is done.
    pub(crate) fn folder(
        &self,
        path: &Path,
        products: &[(&str, Product)],
    ) -> Result<PathBuf, Failure> {
        let folder = self
            .out
            .clone()
            .unwrap_or_else(|| format!("{}-results", files::stem(path)).into());
        make_room_in(&folder, products).map(|()| folder)
    }
}
