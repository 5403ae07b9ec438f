//! The `train` command.

mod checkpoint;

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use affect_core::Name;
use clap::Args;
use indicatif::ProgressStyle;
use learn_werewolf::{Environment, Strategy, Trainer};
use rayon::prelude::*;
use serde_json::json;

use super::duel::shelf::{self, Loaded, Mention};
use super::failure::{Ending, Failure};
use super::output::Output;
use super::{experiment, files};
use crate::experiment::stream;
use crate::report::{duel as report, listed, rounded};
use crate::worlds::duel::{Match, Mind, Rules, Side, Sparring};
use checkpoint::Checkpoint;

/// How many duels the finished strategy is scored on, against each partner.
const DUELS: u32 = 1_000;
const SELF: &str = "self";

#[derive(Debug, Args)]
#[command(after_help = format!("{}\nBuilt-in learners: {}.", shelf::fighters_help(), Vec::from_iter(shelf::presets()).join(", ")))]
pub(super) struct Train {
    /// A fighter as for `duel`, or `self`; with several, each duel is against one of them
    #[arg(long, value_name = "FIGHTER", default_value = "smart", num_args = 1..)]
    against: Vec<String>,
    /// A built-in learner, or a file of settings
    #[arg(long, default_value = "annealed-sarsa")]
    learner: String,
    /// How many duels to learn from
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = clap::value_parser!(u64).range(1..))]
    episodes: u64,
    /// Other combatants, time limit or rewards [default: the thesis's]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// The source of all chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Where to write the strategy
    #[arg(long, value_name = "FILE", default_value = "strategy.json")]
    out: PathBuf,
    /// Where progress is kept until the end; the same command goes on from it [default: OUT.checkpoint]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// How many individuals of a population learn at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u8>>,
}

impl Train {
    pub(super) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        let rules = shelf::rules(self.rules.as_deref())?;
        let learner = shelf::learner(
            Mention::argument(&self.learner),
            [].into_iter(),
            &rules.value,
            self.episodes,
        )?;
        let partners = (self
            .against
            .iter()
            .map(|written| partner(written, &rules.value)))
        .collect::<Result<Vec<_>, _>>()?;
        let numbers = format!("{} {}", self.episodes, self.seed);
        let contents = [&numbers, &rules.content, &learner.content].into_iter();
        let checkpoint = Checkpoint {
            path: self.checkpoint_path()?,
            fingerprint: shelf::fingerprint(
                contents.chain(partners.iter().map(|partner| &partner.content)),
            ),
        };
        let rules = &rules.value;

        let mut trainer = match checkpoint.read()? {
            Some(trainer) => {
                let (episodes, path) = (trainer.episodes(), checkpoint.path.display());
                output.say(format_args!(
                    "Going on from episode {episodes}, kept in `{path}`."
                ))?;
                output.emit(|| json!({ "kind": "resumed", "episodes": episodes }))?;
                output.flush()?;
                trainer
            }
            None => Trainer::new(
                &learner.value,
                rules.space(Side::Challenger),
                self.episodes,
                &mut stream(self.seed, "training"),
            )
            .map_err(Failure::new)?,
        };
        let sparring =
            || Sparring::new(rules, partners.iter().map(|partner| partner.value.as_ref()));
        self.train(&mut trainer, &checkpoint, sparring, output)?;

        let strategy = trainer.strategy();
        let mut bytes = serde_json::to_vec(&strategy).map_err(Failure::new)?;
        bytes.push(b'\n');
        files::write(&self.out, &bytes)?;
        checkpoint.remove();

        let (met, states) = (
            strategy.known_states().count(),
            strategy.space().states().len(),
        );
        let names: Vec<String> = partners
            .iter()
            .map(|partner| partner.name.to_string())
            .collect();
        let (name, episodes) = (&learner.name, trainer.episodes());
        output.say(format_args!(
            "{name} learned from {episodes} duels against {}, and met {met} of {states} states.",
            listed(&names)
        ))?;
        let learned = Mind::Learned(strategy);
        for partner in &partners {
            let mut meeting =
                Match::new(rules, &learned, partner.value.as_ref().unwrap_or(&learned));
            let (names, score) = (
                [name.as_str(), partner.name.as_str()],
                meeting.score(DUELS, &mut stream(self.seed, "score")),
            );
            output.say(report::score_sentence(names, score))?;
            output.emit(|| report::score_line(names, score))?;
        }
        output.say(format_args!(
            "Wrote the strategy to `{}`.",
            self.out.display()
        ))?;
        let fitness = trainer.fitness().map(rounded);
        output.emit(|| json!({ "kind": "end", "episodes": episodes, "fitness": fitness, "states_met": met, "file": self.out.to_string_lossy() }))?;
        Ok(Ending::Success)
    }

    /// The checkpoint is always whole, so a Ctrl-C or a kill needs no handling, and costs a second's work.
    fn train<Game: Environment>(
        &self,
        trainer: &mut Trainer,
        checkpoint: &Checkpoint,
        game: impl Fn() -> Game + Sync,
        output: &Output,
    ) -> Result<(), Failure> {
        const BETWEEN_SAVES: Duration = Duration::from_secs(1);
        let progress = output
            .progress(self.episodes, true)
            .with_position(trainer.episodes());
        progress.reset_eta();
        if let Ok(style) =
            ProgressStyle::with_template("{wide_bar} {pos}/{len}, {msg}, {eta} to go")
        {
            progress.set_style(style);
        }
        let result = experiment::pool(self.threads)?.install(|| {
            // The first save is at once, to find out early if it cannot be made.
            let mut due = Instant::now();
            while !trainer.is_finished() {
                if Instant::now() >= due {
                    checkpoint.write(trainer)?;
                    due = Instant::now() + BETWEEN_SAVES;
                }
                let round = trainer.round(|trials| {
                    trials
                        .into_par_iter()
                        .with_max_len(1)
                        .try_for_each(|trial| trial.run(&mut game()))
                });
                round.map_err(Failure::new)?;
                progress.set_position(trainer.episodes());
                progress.set_message(format!("fitness {:.0}", trainer.fitness().unwrap_or(0.0)));
            }
            checkpoint.write(trainer)
        });
        progress.finish_and_clear();
        result
    }

    fn checkpoint_path(&self) -> Result<PathBuf, Failure> {
        let mut beside = self.out.clone().into_os_string();
        beside.push(".checkpoint");
        let path = self.checkpoint.clone().unwrap_or(beside.into());
        let whole = |path: &Path| {
            Some(
                fs::canonicalize(files::folder_of(path))
                    .ok()?
                    .join(path.file_name()?),
            )
        };
        match whole(&self.out) {
            None => Err(Failure::new(format_args!(
                "cannot write `{}`: there is no such folder",
                self.out.display()
            ))),
            Some(out) if out.is_dir() => Err(Failure::new(format_args!(
                "cannot write `{}`: it is a folder",
                self.out.display()
            ))),
            Some(out) if holds_something_else(&out) => Err(Failure::new(format_args!(
                "`{}` is not a strategy, so it is left alone; choose another `--out`",
                self.out.display()
            ))),
            out if out == whole(&path) => Err(Failure::new(
                "`--checkpoint` and `--out` must be different files",
            )),
            Some(_) => Ok(path),
        }
    }
}

fn holds_something_else(out: &Path) -> bool {
    let is_replaceable =
        |bytes: Vec<u8>| bytes.is_empty() || serde_json::from_slice::<Strategy>(&bytes).is_ok();
    out.is_file() && !fs::read(out).is_ok_and(is_replaceable)
}

/// `None` is the learner himself.
fn partner(written: &str, rules: &Rules) -> Result<Loaded<Option<Mind>>, Failure> {
    if Name::new(SELF) != *written {
        let Loaded {
            name,
            value,
            content,
        } = shelf::mind(Mention::argument(written), rules, Side::Opponent)?;
        Ok(Loaded {
            name,
            value: Some(value),
            content,
        })
    } else if rules.space(Side::Challenger) == rules.space(Side::Opponent) {
        Ok(Loaded {
            name: SELF.into(),
            value: None,
            content: SELF.to_owned(),
        })
    } else {
        Err(Failure::new(
            "for self-play, both combatants need moves of the same names",
        ))
    }
}
