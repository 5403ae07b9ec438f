//! What training shares in any world: its options, its progress and its checkpoint.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use affect_load::Setting;
use clap::Args;
use indicatif::ProgressStyle;
use learn_werewolf::{Error, Trainer, Trial};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::checkpoint::{Checkpoint, fingerprint};
use crate::io::failure::Failure;
use crate::io::files;
use crate::io::numbers::at_least_one;
use crate::io::output::Output;
use crate::io::threads::pool;

#[derive(Debug, Args)]
pub(crate) struct TrainOptions {
    /// A scenario with a learned brain, or a battle; without one, a strategy for the duel is learned
    pub(crate) scenario: Option<PathBuf>,
    /// Train only this character's brain [default: every learned brain, one after another]
    #[arg(long, value_name = "NAME", requires = "scenario")]
    pub(crate) who: Option<String>,
    /// Whom to meet, one to an episode: fighters as for `duel`, a battle's minds, or `self`. For another scenario, KEY=VALUE as for --set [default: smart, or the scenario's]
    #[arg(long, value_name = "RIVAL", num_args = 1..)]
    pub(crate) against: Vec<String>,
    /// A built-in learner, or a file of settings [default: annealed-sarsa, or the scenario's]
    #[arg(long)]
    pub(crate) learner: Option<String>,
    /// How many episodes each strategy learns from, in a battle in each round [default: 50000, or the scenario's]
    #[arg(long, value_name = "N", value_parser = at_least_one::<u64>)]
    pub(crate) episodes: Option<u64>,
    /// Other combatants, time limit or rewards for the duel [default: the thesis's]
    #[arg(long, value_name = "FILE", conflicts_with = "scenario")]
    pub(crate) rules: Option<PathBuf>,
    /// Change one value of the scenario, as for `run`
    #[arg(long = "set", value_name = "KEY=VALUE", requires = "scenario")]
    pub(crate) settings: Vec<Setting>,
    /// The source of all chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,
    /// Where to write what is learned [default: strategy.json, or the file that the scenario names]
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Where progress is kept until the end; the same command goes on from it [default: OUT.checkpoint]
    #[arg(long, value_name = "FILE")]
    pub(crate) checkpoint: Option<PathBuf>,
    /// How many goals, or individuals of a population, learn at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = crate::io::numbers::threads)]
    pub(crate) threads: Option<NonZero<u8>>,
}

/// A training under way, as a checkpoint keeps it.
pub(crate) trait Training: Serialize + DeserializeOwned + Send {
    fn episodes(&self) -> u64;

    fn is_finished(&self) -> bool;

    /// For the progress bar.
    fn news(&self) -> String;
}

impl TrainOptions {
    /// Goes on from the checkpoint, or else from what `begin` gives, until `round` has finished the training.
    ///
    /// The checkpoint is always whole, so a Ctrl-C or a kill needs no handling, and costs a second's work.
    pub(crate) fn train<T: Training>(
        &self,
        checkpoint: &Checkpoint,
        episodes: u64,
        begin: impl FnOnce() -> Result<T, Failure>,
        output: &mut Output,
        round: impl Fn(&mut T) -> Result<(), Failure> + Sync,
    ) -> Result<T, Failure> {
        const BETWEEN_SAVES: Duration = Duration::from_secs(1);
        let mut training = resumed(checkpoint, output)?.map_or_else(begin, Ok)?;
        let progress = output
            .progress(episodes, true)
            .with_position(training.episodes());
        progress.reset_eta();
        if let Ok(style) =
            ProgressStyle::with_template("{wide_bar} {pos}/{len}, {msg}, {eta} to go")
        {
            progress.set_style(style);
        }
        let result = pool(self.threads)?.install(|| {
            // The first save is at once, to find out early if it cannot be made.
            let mut due = Instant::now();
            while !training.is_finished() {
                if Instant::now() >= due {
                    checkpoint.write(&training)?;
                    due = Instant::now() + BETWEEN_SAVES;
                }
                round(&mut training)?;
                progress.set_position(training.episodes());
                progress.set_message(training.news());
            }
            checkpoint.write(&training)
        });
        progress.finish_and_clear();
        result.map(|()| training)
    }

    /// That of a training which depends on `contents`, if its `Product`, called by `noun`, can be written to `out`.
    pub(crate) fn checkpoint<'a, Product: DeserializeOwned>(
        &self,
        out: &Path,
        noun: &str,
        contents: impl IntoIterator<Item = &'a String>,
    ) -> Result<Checkpoint, Failure> {
        let mut beside = out.as_os_str().to_owned();
        beside.push(".checkpoint");
        let path = self.checkpoint.clone().unwrap_or(beside.into());
        let name = out.display();
        let refusal = match files::resolved(out) {
            None => format!("cannot write `{name}`: there is no such folder"),
            Some(out) if out.is_dir() => format!("cannot write `{name}`: it is a folder"),
            Some(out) if holds_other_than::<Product>(&out) => {
                format!("`{name}` is not {noun}, so it is left alone; choose another `--out`")
            }
            out if out == files::resolved(&path) => {
                "`--checkpoint` and `--out` must be different files".to_owned()
            }
            Some(_) => {
                return Ok(Checkpoint {
                    path,
                    fingerprint: fingerprint(contents),
                });
            }
        };
        Err(Failure::new(refusal))
    }
}

fn resumed<T: Training>(
    checkpoint: &Checkpoint,
    output: &mut Output,
) -> Result<Option<T>, Failure> {
    let training: Option<T> = checkpoint.read()?;
    if let Some(episodes) = training.as_ref().map(T::episodes) {
        output.say(format_args!(
            "Going on from episode {episodes}, kept in `{}`.",
            checkpoint.path.display()
        ))?;
        output.emit(|| json!({ "kind": "resumed", "episodes": episodes }))?;
        output.flush()?;
    }
    Ok(training)
}

/// Plays a round's trials side by side, each through `run`.
pub(crate) fn play_round(
    trainer: &mut Trainer,
    run: impl Fn(Trial<'_>) -> Result<(), Error> + Sync,
) -> Result<(), Failure> {
    let round = trainer.round(|trials| trials.into_par_iter().with_max_len(1).try_for_each(&run));
    round.map_err(Failure::new)
}

fn holds_other_than<Product: DeserializeOwned>(out: &Path) -> bool {
    let is_replaceable =
        |bytes: Vec<u8>| bytes.is_empty() || serde_json::from_slice::<Product>(&bytes).is_ok();
    out.is_file() && !fs::read(out).is_ok_and(is_replaceable)
}
