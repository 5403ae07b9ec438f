//! The `run` command.

use std::path::{Path, PathBuf};

use clap::Args;

use super::battle::scenario::WorldKind;
use super::crowds::{Crowding, Meter};
use super::failure::{Ending, Failure};
use super::files;
use super::output::{self, Output};
use super::saves::{self, Keeper, Recipe, SavedState};
use super::scenario::{self, Changes};
use super::settings::Setting;
use super::shows::{Script, Staging};
use super::telling::headings;
use super::tracing::Records;
use crate::report::story::Length;

#[derive(Debug, Args)]
pub(super) struct Run {
    /// A scenario file, its folder, or the name of a built-in scenario
    #[arg(required_unless_present = "resume")]
    scenario: Option<PathBuf>,
    /// The source of all chance [default: the scenario's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many ticks to run, from the scenario's start [default: the scenario's]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Play on this map instead; blocked starts move to the nearest open cell
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Change one value, as in characters.archer.profile.personality.neuroticism=0.8
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
    #[command(flatten)]
    records: Records,
    /// Save the run where it stops, with its scenario
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a save
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    crowding: Crowding,
    /// Tell every deed and feeling, repeated and faint ones too
    #[arg(long, short, conflicts_with = "quiet")]
    verbose: bool,
    /// Tell only how it ends
    #[arg(long, short)]
    quiet: bool,
}

impl Run {
    pub(super) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        self.check_files()?;
        let (script, recipe, saved) = self.load()?;
        output::warn(script.warnings());
        let length = if self.verbose {
            Length::Whole
        } else {
            Length::Short
        };
        let length = (!self.quiet).then_some(length);
        let mut show = script.stage(Staging {
            seed: recipe.seed,
            saved,
            ticks: self.ticks,
            length,
        })?;
        let [played, planned] = show.progress();
        if self.ticks.is_some_and(|ticks| ticks < played) {
            return Err(Failure::new(format_args!(
                "the save is from after {played} ticks, and `--ticks` counts from the scenario's start"
            )));
        }
        self.records
            .audience()
            .map(|audience| show.follow(audience))
            .transpose()?;
        let mut meter = match show.grid() {
            Some(world) => Some(self.crowding.start(world)?),
            None => self.crowding.refuse_in_a_battle().map(|()| None)?,
        };
        let mut recording = self.records.open(show.header())?;
        if !self.quiet {
            headings(script.headings(), output)?;
        }
        let progress = output.progress(planned.saturating_sub(played), self.quiet);
        // Whoever pipes the story into `head` still wants the files.
        let mut told = Ok(());
        while show.goes_on() && (told.is_ok() || self.writes_files()) {
            recording.add(show.tick())?;
            told = told.and(show.tell(output));
            progress.inc(1);
        }
        meter.iter_mut().for_each(Meter::stop);
        progress.finish_and_clear();
        self.save
            .as_deref()
            .map(|path| show.save(path, &recipe))
            .transpose()?;
        recording.add(show.end())?;
        let report = recording.finish()?;
        told?;
        if !self.quiet {
            output.say("")?;
        }
        let ending = show.close(output)?;
        meter
            .zip(show.grid())
            .map(|(meter, world)| meter.tell(world, output))
            .transpose()?;
        report.map(|report| output.say(report)).transpose()?;
        show.sign(output)?;
        if show.grid().is_some_and(|world| world.can_use_threads()) {
            // The process is about to end, and one thread would take seconds to free a crowd.
            std::mem::forget(show);
        }
        Ok(ending)
    }

    fn load(&self) -> Result<(Script, Recipe, Option<SavedState>), Failure> {
        let (keeper, settings) = (Keeper::default(), self.crowding.after(&self.settings));
        let changes = Changes {
            settings: &settings,
            map: self.map.as_deref(),
            files: &keeper,
        };
        let path = self.scenario.as_deref().map(scenario::locate).transpose()?;
        if let Some(save) = &self.resume {
            let (recipe, saved) = saves::open(save)?;
            recipe.check(save, path.as_deref(), self.seed, changes)?;
            return Ok((
                Script::load(recipe.scenario(), recipe.changes())?,
                recipe,
                Some(saved),
            ));
        }
        let path = path.unwrap_or_default();
        if WorldKind::at(&path, &keeper) == WorldKind::Battle {
            self.crowding.refuse_in_a_battle()?;
        }
        let script = Script::load(&path, changes)?;
        let seed = self.seed.unwrap_or(script.seed());
        Ok((
            script,
            Recipe::new(&path, seed, &settings, self.map.as_deref(), keeper),
            None,
        ))
    }

    fn outputs(&self) -> impl Iterator<Item = &Path> {
        self.records.paths().chain(self.save.as_deref())
    }

    fn writes_files(&self) -> bool {
        self.outputs().next().is_some()
    }

    /// Finds out now what would otherwise be found only after a long run.
    fn check_files(&self) -> Result<(), Failure> {
        files::refuse_to_share(self.outputs())?;
        self.save
            .iter()
            .try_for_each(|path| files::make_room(path, "save", saves::is_save))
    }
}
