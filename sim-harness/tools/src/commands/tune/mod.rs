//! The `tune` command.

mod range;
mod search;
mod wish;

use std::num::NonZero;
use std::path::{Path, PathBuf};

use affect_load::{Diagnostic, Diagnostics, Node, Setting, Value};
use clap::Args;
use indicatif::ProgressStyle;
use rayon::prelude::*;
use serde_json::json;

use self::range::Range;
use self::search::{Search, Values};
use self::wish::{Share, Wish, shortfalls};
use super::seeds::Seeds;
use crate::io::built_in::{self, locate};
use crate::io::failure::{Exit, Failure};
use crate::io::numbers::at_least_one;
use crate::io::output::{self, Output};
use crate::io::threads::pool;
use crate::recognise;
use crate::world::kind::Scenario;

/// How many seeds the result is checked on, after the last that the search used.
const FRESH_SEEDS: u64 = 20;

#[derive(Debug, Args)]
pub(crate) struct Tune {
    /// A scenario file, its folder, or the name of a built-in scenario
    scenario: PathBuf,
    /// A key that may change, and between which numbers, as in KEY=0..1 or KEY=2..20:2
    #[arg(long = "vary", value_name = "KEY=FROM..TO", required = true)]
    ranges: Vec<Range>,
    /// Besides the scenario's `expect` lines: a share of time such as archer.afraid=20..40%, or one more such line in braces
    #[arg(long = "wish", value_name = "WISH")]
    wishes: Vec<Wish>,
    /// Change one value in every run
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
    /// The seeds that the search plays, as for `sweep`
    #[arg(long, value_name = "SEEDS", default_value = "1..80")]
    seeds: Seeds,
    /// The most generations to search for
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = at_least_one::<u32>)]
    generations: u32,
    /// The source of the search's own chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many runs to make at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = crate::io::numbers::threads)]
    threads: Option<NonZero<u8>>,
}

/// A scenario, what may change in it, and what is wished of it beyond its `expect` lines.
struct Problem {
    path: PathBuf,
    settings: Vec<Setting>,
    ranges: Vec<Range>,
    shares: Vec<Share>,
}

/// On how many of some seeds each wish is met, and all of them together.
struct Record {
    each: Vec<usize>,
    all: usize,
}

impl Tune {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let mut warnings = Diagnostics::default();
        let (pool, problem) = (pool(self.threads)?, self.problem(&mut warnings)?);
        let unchanged = problem.load(&Values::new())?;
        output::warn(&warnings.tidied());
        let expectations = unchanged.blank_tally().expectations.into_iter();
        let shares = problem.shares.iter().map(|share| share.written.clone());
        let wishes = Vec::from_iter(expectations.map(|each| each.met.name).chain(shares));
        if wishes.is_empty() {
            return Err(Failure::new(
                "there is nothing to wish for; give the scenario `expect` lines, or add a `--wish`",
            ));
        }

        let seeds = self.seeds.all();
        let progress = output.progress(self.generations.into(), true);
        if let Ok(style) =
            ProgressStyle::with_template("{wide_bar} generation {pos} of at most {len}{msg}")
        {
            progress.set_style(style);
        }
        progress.tick();
        let search = Search {
            ranges: &problem.ranges,
            shortfall: &|values, bound| problem.shortfall(values, seeds, bound),
        };
        let best = pool.install(|| {
            search.run(self.generations, self.seed, |best| {
                let unmet = best.cost.shortfall / seeds.len() as f64;
                progress.set_message(format!(", {unmet:.2} wishes unmet in a run"));
                progress.inc(1);
            })
        });
        progress.finish_and_clear();

        let last = seeds[seeds.len() - 1];
        let fresh = Vec::from_iter((1..=FRESH_SEEDS).map(|further| last.wrapping_add(further)));
        let tuned = problem.load(&best.values)?;
        let [before, after] = [&*unchanged, &*tuned]
            .map(|scenario| pool.install(|| problem.record(scenario, &fresh)));
        report(
            &problem.ranges,
            &best.values,
            &wishes,
            [before?, after?],
            &fresh,
            output,
        )
    }

    fn problem(&self, warnings: &mut Diagnostics) -> Result<Problem, Failure> {
        let mut problem = Problem {
            path: locate(&self.scenario)?,
            settings: self.settings.clone(),
            ranges: Vec::new(),
            shares: Vec::new(),
        };
        let scenario = problem.load(&Values::new())?;
        let (document, mut lines) = (
            &scenario.info().document,
            scenario.blank_tally().expectations.len(),
        );
        for wish in &self.wishes {
            match wish {
                Wish::Share(share) => {
                    share.check(&*scenario)?;
                    problem.shares.push(share.clone());
                }
                Wish::Expect(line) => {
                    let setting = match lines {
                        0 => Setting::new("--wish", "expect", &format!("[{line}]")),
                        _ => Setting::new("--wish", &format!("expect.{lines}"), line),
                    };
                    problem.settings.push(setting.map_err(Failure::new)?);
                    lines += 1;
                }
            }
        }
        for range in &self.ranges {
            let range = problem.vetted(range.clone(), document, warnings)?;
            problem.ranges.push(range);
        }
        Ok(problem)
    }
}

impl Problem {
    /// `range`, with its key's present value and a step that the key takes. Both its ends must load.
    fn vetted(
        &self,
        mut range: Range,
        document: &Node,
        warnings: &mut Diagnostics,
    ) -> Result<Range, Failure> {
        let setting = range.setting(range.least).map_err(Failure::new)?;
        if (self.ranges.iter()).any(|other| {
            other
                .setting(0.0)
                .is_ok_and(|other| other.has_key_of(&setting))
        }) {
            return Err(Failure::new(format_args!(
                "`{}` is varied twice",
                range.key
            )));
        }
        range.now = match setting.find(document).map(|node| (&node.value, node)) {
            None => None,
            Some((&Value::Whole(whole), _)) => Some(whole as f64),
            Some((&Value::Number(number), _)) => Some(number),
            Some((_, node)) => {
                return Err(node
                    .origin
                    .fault(format_args!(
                        "`{}` is {node}, and `tune` changes only numbers",
                        range.key
                    ))
                    .into());
            }
        };
        let try_at = |value| load(&self.path, &self.settings, range.setting(value));
        try_at(range.least)?;
        // A misspelt tag or rule is only a warning, and shows only once it is set.
        (try_at(range.most)?.info().warnings.iter())
            .for_each(|warning| warnings.add(warning.clone()));
        if range.step.is_none() {
            // A count takes only whole numbers, and a battle's times only tenths.
            let steps = [range.fine_step(), 0.1, 1.0].into_iter();
            let takes = |&step: &f64| {
                try_at(
                    Range {
                        step: Some(step),
                        ..range.clone()
                    }
                    .nearest(range.least + step),
                )
                .is_ok()
            };
            let step = steps.filter(|&step| step >= range.fine_step()).find(takes);
            range.step = step;
        }
        Ok(range)
    }

    fn load(&self, values: &Values) -> Result<Box<dyn Scenario>, Diagnostics> {
        let changed = self.ranges.iter().zip(values);
        load(
            &self.path,
            &self.settings,
            changed.filter_map(|(range, value)| range.setting((*value)?).ok()),
        )
    }

    /// Values that are sound one by one may be refused together. They fall endlessly short.
    fn shortfall(&self, values: &Values, seeds: &[u64], bound: f64) -> f64 {
        let Ok(scenario) = self.load(values) else {
            return f64::INFINITY;
        };
        let mut sum = 0.0;
        for &seed in seeds {
            sum += shortfalls(&*scenario, &self.shares, seed)
                .map_or(f64::INFINITY, |each| each.iter().sum());
            if sum > bound {
                break;
            }
        }
        sum
    }

    fn record(&self, scenario: &dyn Scenario, seeds: &[u64]) -> Result<Record, Diagnostic> {
        let runs = seeds
            .par_iter()
            .map(|&seed| shortfalls(scenario, &self.shares, seed));
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        let count = |is_met: &dyn Fn(&[f64]) -> bool| runs.iter().filter(|run| is_met(run)).count();
        Ok(Record {
            each: (0..runs[0].len())
                .map(|wish| count(&|run| run[wish] == 0.0))
                .collect(),
            all: count(&|run| run.iter().all(|&shortfall| shortfall == 0.0)),
        })
    }
}

fn load(
    path: &Path,
    settings: &[Setting],
    more: impl IntoIterator<Item = Setting>,
) -> Result<Box<dyn Scenario>, Diagnostics> {
    let settings = Vec::from_iter(settings.iter().cloned().chain(more));
    recognise::load_scenario(path, built_in::changes(&settings, None))
}

fn report(
    ranges: &[Range],
    values: &Values,
    wishes: &[String],
    [before, after]: [Record; 2],
    seeds: &[u64],
    output: &mut Output,
) -> Result<Exit, Failure> {
    let (runs, first, last) = (seeds.len(), seeds[0], seeds[seeds.len() - 1]);
    output.say(format_args!(
        "Met on how many of {runs} fresh seeds, {first} to {last}:"
    ))?;
    output.say_all(["", "  before   after"])?;
    for (wish, (before, after)) in wishes.iter().zip(before.each.iter().zip(&after.each)) {
        output.say(format_args!("  {before:>6}  {after:>6}  {wish}"))?;
        output.emit(|| json!({ "kind": "wish", "wish": wish, "before": before, "after": after, "runs": runs }))?;
    }
    output.say(format_args!(
        "  {:>6}  {:>6}  all together",
        before.all, after.all
    ))?;
    output.say("")?;

    let changes = ranges
        .iter()
        .zip(values)
        .filter_map(|(range, value)| Some((range, (*value)?)));
    let changes = Vec::from_iter(changes.filter(|&(range, value)| range.now != Some(value)));
    let is_met = 2 * after.all > runs;
    let verdict = match (is_met, changes.is_empty()) {
        (true, true) => "The wishes are met as it is, and no change does better.",
        (true, false) => "The wishes are met with these values. No file was changed.",
        (false, true) => {
            "The wishes cannot be met within these ranges, as far as the search could tell. Widen them, or vary other keys."
        }
        (false, false) => {
            "The wishes cannot be met within these ranges, as far as the search could tell. These values come nearest."
        }
    };
    output.say(verdict)?;
    for &(range, value) in &changes {
        let was = range
            .now
            .map_or("its default".to_owned(), |now| now.to_string());
        output.say(format_args!("  {}: from {was} to {value}", range.key))?;
        output.emit(
            || json!({ "kind": "set", "key": range.key, "value": value, "was": range.now }),
        )?;
    }
    output.say_all((!changes.is_empty()).then_some(""))?;
    output.say_all(
        changes.iter().map(|(range, value)| {
            format!("--set {}", for_shell(&format!("{}={value}", range.key)))
        }),
    )?;
    output.emit(|| json!({ "kind": "end", "met": is_met, "before": before.all, "after": after.all, "runs": runs }))?;
    Ok(if is_met { Exit::Success } else { Exit::Unmet })
}

/// A name may hold spaces or quotes.
fn for_shell(argument: &str) -> String {
    match argument
        .chars()
        .all(|letter| letter.is_alphanumeric() || "._-=@".contains(letter))
    {
        true => argument.to_owned(),
        false => format!("'{}'", argument.replace('\'', r"'\''")),
    }
}
