//! The `run` command.

use std::path::{Path, PathBuf};

use affect_load::Setting;
use affect_report::length::Length;
use affect_scenario::{Changes, Verdict};
use affect_trace::{Log, Tracer};
use clap::Args;

use super::crowds::CrowdOptions;
use super::recording::RecordOptions;
use crate::io::built_in::locate;
use crate::io::failure::{Exit, Failure};
use crate::io::files;
use crate::io::output::{self, Output};
use crate::io::saves::{self, Recipe, RecordingResolver, SavedState};
use crate::recognise;
use crate::world::kind::{Run, RunOptions, Scenario};
use crate::world::summary;

#[derive(Debug, Args)]
pub(crate) struct RunScenario {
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
    records: RecordOptions,
    /// Save the run where it stops, with its scenario
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a save
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    crowd: CrowdOptions,
    /// Tell every deed and feeling, repeated and faint ones too
    #[arg(long, short, conflicts_with = "quiet")]
    verbose: bool,
    /// Tell only how it ends
    #[arg(long, short)]
    quiet: bool,
}

/// A scenario, how to make it again, and the state to go on from if there is one.
type Loaded = (Box<dyn Scenario>, Recipe, Option<SavedState>);

impl RunScenario {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        self.check_files()?;
        let (scenario, recipe, saved) = self.load()?;
        let info = scenario.info();
        output::warn(&info.warnings);
        let length = if self.verbose {
            Length::Whole
        } else {
            Length::Short
        };
        let length = (!self.quiet).then_some(length);
        let mut run = scenario.start(RunOptions {
            seed: recipe.seed,
            saved,
            ticks: self.ticks,
            length,
        })?;
        let [played, planned] = run.progress();
        if self.ticks.is_some_and(|ticks| ticks < played) {
            return Err(Failure::new(format_args!(
                "the save is from after {played} ticks, and `--ticks` counts from the scenario's start"
            )));
        }
        let follow = |audience| Tracer::new(run.world(), audience);
        let (mut tracer, log) = self.records.audience().map(follow).transpose()?.unzip();
        let mut log = log
            .or(length.map(|_| Log::listening(run.spotlight())))
            .unwrap_or_default();
        let mut meter = self.crowd.start(&*run)?;
        let mut recording = self.records.open(run.header(info, recipe.seed))?;
        if !self.quiet {
            summary::headings(info, output)?;
        }

        let progress = output.progress(planned.saturating_sub(played), self.quiet);
        // Whoever pipes the story into `head` still wants the files, and the exit code.
        let mut told = Ok(());
        let is_undecided = |run: &dyn Run| {
            run.verdicts()
                .iter()
                .any(|verdict| !matches!(verdict, Verdict::Met(_)))
        };
        while run.goes_on()
            && (self.writes_files() || told.is_ok() && (!output.is_closed() || is_undecided(&*run)))
        {
            meter.time(|| run.tick(&mut log));
            let records = log.take();
            told = told.and(run.tell(&records, output));
            if let Some(tracer) = &mut tracer {
                recording.add(&run.trace(records, tracer))?;
            }
            progress.inc(1);
        }
        meter.stop();
        progress.finish_and_clear();

        self.save
            .as_deref()
            .map(|path| run.save(path, &recipe))
            .transpose()?;
        if let Some(tracer) = &mut tracer {
            recording.add(&tracer.end(run.world(), run.ending_name()))?;
        }
        let report = recording.finish()?;
        told?;
        if !self.quiet {
            output.say("")?;
        }
        run.close(output)?;
        let exit = summary::verdicts(&info.document, run.verdicts(), output)?;
        meter.tell(&*run, output)?;
        output.say_all(report)?;
        let [ticks, _] = run.progress();
        summary::sign(run.digest()?, recipe.seed, ticks, run.ending_name(), output)?;
        if run.can_use_threads() {
            // The process is about to end, and one thread would take seconds to free a crowd.
            std::mem::forget(run);
        }
        Ok(exit)
    }

    fn load(&self) -> Result<Loaded, Failure> {
        let (resolver, settings) = (
            RecordingResolver::default(),
            self.crowd.after(&self.settings),
        );
        let changes = Changes {
            settings: &settings,
            map: self.map.as_deref(),
            files: &resolver,
        };
        let path = self.scenario.as_deref().map(locate).transpose()?;
        if let Some(save) = &self.resume {
            let (recipe, saved) = saves::open(save)?;
            recipe.check(save, path.as_deref(), self.seed, changes)?;
            return Ok((
                self.scenario_at(recipe.scenario(), recipe.changes())?,
                recipe,
                Some(saved),
            ));
        }
        let path = path.unwrap_or_default();
        let scenario = self.scenario_at(&path, changes)?;
        let seed = self.seed.unwrap_or(scenario.info().seed);
        Ok((
            scenario,
            Recipe::new(&path, seed, &settings, self.map.as_deref(), resolver),
            None,
        ))
    }

    fn scenario_at(&self, path: &Path, changes: Changes<'_>) -> Result<Box<dyn Scenario>, Failure> {
        let (world, file) = recognise::open_scenario(path, changes)?;
        self.crowd.check(world)?;
        Ok(recognise::load_opened(world, file, path)?)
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
