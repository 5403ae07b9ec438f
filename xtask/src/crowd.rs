//! Plays `crowd` at two sizes and on two threads, and `questions.toml` at two densities, and sets the costs side by side.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::harness::{self, Build};
use crate::stats::{Stats, play, print_ratio};

pub(crate) fn run(shell: &Shell, rounds: u8, as_json: bool) -> Result<()> {
    let harness = harness::build(shell, Build::Release)?;
    let play = |characters, threads| play(shell, &harness, &["crowd"], characters, threads);
    let round = || -> Result<_> { Ok([play(10_000, 1)?, play(100_000, 1)?, play(100_000, 2)?]) };
    let mut best = round()?;
    for _ in 1..rounds {
        for (best, again) in best.iter_mut().zip(round()?) {
            best.seconds = best.seconds.min(again.seconds);
        }
    }
    let [small, large, shared] = &best;
    ensure!(
        large.digest == shared.digest,
        "two threads gave another digest than one"
    );
    if !as_json {
        println!(
            "characters  threads  µs a tick each  ticks a second  KB each  appraisals each  routes each  within ten ticks"
        );
        best.iter().for_each(print_row);
        println!();
    }
    let growth =
        |of: fn(&Stats) -> f64| (of(large) / large.characters) / (of(small) / small.characters);
    for (name, ratio, goal) in [
        (
            "crowd/tick-growth",
            growth(|stats| stats.seconds),
            "at most 1.5",
        ),
        (
            "crowd/two-threads",
            large.seconds / shared.seconds,
            "at least 1.6",
        ),
        (
            "crowd/appraisal-growth",
            growth(|stats| stats.appraisals),
            "0.9 to 1.1",
        ),
        (
            "crowd/route-growth",
            growth(|stats| stats.routes),
            "0.9 to 1.1",
        ),
    ] {
        print_ratio(name, ratio, goal, as_json);
    }
    questions(shell, &harness, rounds, as_json)
}

/// A question should cost in proportion to those near, and not to the population.
fn questions(shell: &Shell, harness: &Path, rounds: u8, as_json: bool) -> Result<()> {
    for question in [
        "filter",
        "count",
        "comparison",
        "target",
        "score",
        "margin",
        "reputation",
    ] {
        let time = |in_a_block: u8, characters| -> Result<f64> {
            let (action, count) = (
                format!("--set=characters.folk.brain.root.action={question}"),
                format!("--set=characters.folk.count={in_a_block}"),
            );
            (0..rounds).try_fold(f64::INFINITY, |least, _| {
                let stats = play(
                    shell,
                    harness,
                    &["xtask/questions.toml", &action, &count],
                    characters,
                    1,
                )?;
                Ok(least.min(stats.microseconds()))
            })
        };
        let (plain, dense, large) = (time(4, 2_000)?, time(40, 2_000)?, time(4, 20_000)?);
        print_ratio(
            &format!("{question}/density"),
            dense / plain,
            "at most 10",
            as_json,
        );
        print_ratio(
            &format!("{question}/population"),
            large / plain,
            "at most 1.5",
            as_json,
        );
    }
    Ok(())
}

fn print_row(stats: &Stats) {
    println!(
        "{:10}  {:7}  {:14.2}  {:14.1}  {:7.1}  {:15.1}  {:11.2}  {:15.2}%",
        stats.characters,
        stats.threads,
        stats.microseconds(),
        stats.ticks / stats.seconds,
        stats.kilobytes(),
        stats.appraisals / stats.characters,
        stats.routes / stats.characters,
        100.0 * stats.within_ten_ticks,
    );
}
