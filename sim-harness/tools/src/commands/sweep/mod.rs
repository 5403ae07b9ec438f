//! The `sweep` command.

mod axes;
mod counting;
mod tables;

use std::num::NonZero;
use std::path::{Path, PathBuf};

use affect_load::{Diagnostic, Diagnostics, Setting};
use clap::Args;
use indicatif::ProgressBar;
use rayon::prelude::*;

use self::axes::{Axis, Combination};
use self::tables::Sheet;
use super::seeds::Seeds;
use crate::io::built_in::{self, locate};
use crate::io::failure::{Exit, Failure};
use crate::io::files;
use crate::io::output::{self, Output};
use crate::io::threads::pool;
use crate::recognise;
use crate::world::kind::{RunOptions, Scenario};
use crate::world::tally::Tally;

#[derive(Debug, Args)]
pub(crate) struct Sweep {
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
    #[arg(long, value_name = "N", value_parser = crate::io::numbers::threads)]
    threads: Option<NonZero<u8>>,
    /// Also write every figure to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl Sweep {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let (path, pool) = (locate(&self.scenario)?, pool(self.threads)?);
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
                .map(|combination| Ok(self.tally(&*self.load(&path, combination)?, &progress)?));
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
        output.say_all(sheet.text())?;
        output.emit_all(sheet.lines())?;
        Ok(Exit::Success)
    }

    /// The warnings of all combinations, or the faults of the first that has any. A scenario may be large, so none is kept.
    fn vet(&self, path: &Path, combinations: &[Combination]) -> Result<Diagnostics, Diagnostics> {
        let load = |combination| {
            self.load(path, combination)
                .map(|scenario| scenario.info().warnings.clone())
        };
        let mut all = Diagnostics::default();
        for warnings in combinations.par_iter().map(load).collect::<Vec<_>>() {
            warnings?
                .iter()
                .for_each(|warning| all.add(warning.clone()));
        }
        Ok(all.tidied())
    }

    fn load(
        &self,
        path: &Path,
        combination: &Combination,
    ) -> Result<Box<dyn Scenario>, Diagnostics> {
        let varied = combination.values(&self.axes).map(|value| &value.setting);
        let settings: Vec<Setting> = self.settings.iter().chain(varied).cloned().collect();
        recognise::load_scenario(path, built_in::changes(&settings, self.map.as_deref()))
    }

    /// Tallies hold whole numbers, so the order in which threads add them up cannot show.
    fn tally(&self, scenario: &dyn Scenario, progress: &ProgressBar) -> Result<Tally, Diagnostic> {
        let blank = scenario.blank_tally();
        let runs = self.seeds.all().par_iter().map(|&seed| {
            let options = RunOptions {
                seed,
                ticks: self.ticks,
                ..RunOptions::default()
            };
            let tally = counting::count(&mut *scenario.start(options)?, blank.clone());
            progress.inc(1);
            Ok(tally)
        });
        runs.try_reduce(|| blank.clone(), |sum, more| Ok(sum.plus(more)))
    }
}
