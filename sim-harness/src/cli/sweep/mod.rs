//! The `sweep` command.

mod axes;
mod battle;
mod grid;
mod tables;
mod tally;

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::ProgressBar;
use rayon::prelude::*;

use self::axes::{Axis, Combination, Seeds};
use self::tables::Sheet;
use self::tally::{Subject, Tally};
use super::experiment::pool;
use super::failure::{Ending, Failure};
use super::files;
use super::output::{self, Output};
use super::scenario::{self, Changes};
use super::settings::Setting;
use super::shows::Script;
use crate::load::Diagnostics;

#[derive(Debug, Args)]
pub(super) struct Sweep {
    /// A scenario file, its folder, or the name of a built-in scenario
    scenario: PathBuf,
    /// Seeds such as 1..50 (both included) or 3,8,21; a number alone means so many, from 1
    #[arg(long, value_name = "SEEDS", default_value = "1..20")]
    seeds: Seeds,
    /// Try each value, as in KEY=a,b,c or KEY=0..1:0.25; several of these are tried in every combination
    #[arg(long = "vary", value_name = "KEY=VALUES")]
    axes: Vec<Axis>,
    /// Change one value in every run
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
    /// How many ticks to run [default: the scenario's]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Play on this map instead
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// How many runs to make at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u8>>,
    /// Also write every figure to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl Sweep {
    pub(super) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        let (path, pool) = (scenario::locate(&self.scenario)?, pool(self.threads)?);
        let combinations = Combination::all(&self.axes)?;
        // Faults are found now, and not after the work is done.
        if let Some(path) = &self.csv {
            files::make_room(path, "table of a sweep", tables::is_csv)?;
        }
        if self.ticks.is_some() && self.axes.iter().any(|axis| axis.key == "ticks") {
            return Err(Failure::new(
                "`--ticks` would override the `ticks` that are varied; leave one out",
            ));
        }
        output::warn(&pool.install(|| self.vet(&path, &combinations))?);

        let progress = output.progress((combinations.len() * self.seeds.all().len()) as u64, true);
        let tallies = pool.install(|| {
            let each = combinations
                .par_iter()
                .map(|combination| Ok(self.tally(&self.load(&path, combination)?, &progress)));
            each.collect::<Result<Vec<Tally>, Diagnostics>>()
        });
        progress.finish_and_clear();
        let sheet = Sheet {
            axes: &self.axes,
            columns: combinations.into_iter().zip(tallies?).collect(),
        };
        if let Some(path) = &self.csv {
            files::write(path, &sheet.csv().map_err(Failure::new)?)?;
        }
        sheet.text().iter().try_for_each(|line| output.say(line))?;
        sheet.lines().try_for_each(|line| output.emit(|| line))?;
        Ok(Ending::Success)
    }

    /// The warnings of all combinations, or the faults of the first that has any. A scenario may be large, so none is kept.
    fn vet(&self, path: &Path, combinations: &[Combination]) -> Result<Diagnostics, Diagnostics> {
        let load = |combination| {
            self.load(path, combination)
                .map(|script| script.warnings().clone())
        };
        let mut all = Diagnostics::default();
        for warnings in combinations.par_iter().map(load).collect::<Vec<_>>() {
            warnings?
                .iter()
                .for_each(|warning| all.add(warning.clone()));
        }
        Ok(all.tidied())
    }

    fn load(&self, path: &Path, combination: &Combination) -> Result<Script, Diagnostics> {
        let varied = combination.values(&self.axes).map(|value| &value.setting);
        let settings: Vec<Setting> = self.settings.iter().chain(varied).cloned().collect();
        Script::load(
            path,
            Changes {
                settings: &settings,
                map: self.map.as_deref(),
                ..Changes::default()
            },
        )
    }

    /// Tallies hold whole numbers, so the order in which threads add them up cannot show.
    fn tally(&self, script: &Script, progress: &ProgressBar) -> Tally {
        let subject: &dyn Subject = match script {
            Script::Grid(scenario) => &**scenario,
            Script::Battle(scenario) => &**scenario,
        };
        let blank = subject.blank();
        let runs = self.seeds.all().par_iter().map(|&seed| {
            let mut tally = blank.clone();
            subject.play(seed, self.ticks, &mut tally);
            progress.inc(1);
            tally
        });
        runs.reduce(|| blank.clone(), Tally::plus)
    }
}
