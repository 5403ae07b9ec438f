//! Plays `city` with its focus and at full detail: a million residents for the cost, and a few for a whole day.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::harness::{self, Build};
use crate::stats::{play, print_ratio};

const FULL_DETAIL: &str = "--set=focus=inf";

pub(crate) fn run(shell: &Shell, residents: u32, as_json: bool) -> Result<()> {
    let harness = harness::build(shell, Build::Release)?;
    // The spotlight is in a corner, so only a quarter of its disc is in town.
    let far = play(
        shell,
        &harness,
        &["city", "--set=focus=135", "--set=budget=900"],
        residents,
        2,
    )?;
    // The median leaves out the start, when everyone plans a route at once.
    let near = play(
        shell,
        &harness,
        &["city", FULL_DETAIL, "--ticks=240"],
        residents,
        2,
    )?;
    let mean = far.seconds * 1e3 / far.ticks;
    if !as_json {
        println!(
            "{} of {residents} in focus, and {:.2} KB each",
            far.in_focus,
            far.kilobytes()
        );
        println!(
            "A step takes {mean:.2} ms on average, {:.2} at the median and {:.2} at the 99th percentile; {:.1} at full detail",
            far.median_tick_ms, far.slow_tick_ms, near.median_tick_ms
        );
    }
    print_ratio(
        "city/detail",
        near.median_tick_ms / mean,
        "at least 20",
        as_json,
    );
    print_ratio(
        "city/slow-step",
        far.slow_tick_ms / far.median_tick_ms,
        "at most 3",
        as_json,
    );

    let (near, far) = (
        day(shell, &harness, FULL_DETAIL)?,
        day(shell, &harness, "--set=focus=0")?,
    );
    for (name, expected) in near {
        let found = far.get(&name).copied().unwrap_or(0.0);
        let goal = format!(
            "0.9 to 1.1 ({:.1}% against {:.1}%)",
            found * 100.0,
            expected * 100.0
        );
        print_ratio(&format!("city/{name}"), found / expected, &goal, as_json);
    }
    Ok(())
}

/// The share of a day that is spent in each mood, and the share of residents who know of the theft at its end.
fn day(shell: &Shell, harness: &Path, detail: &str) -> Result<BTreeMap<String, f64>> {
    const RESIDENTS: u32 = 2_000;
    // The count of events tells how many the timeline finds.
    let poll = [
        "--set=events.rumour={}",
        "--set=timeline=[{ at = 4300, target = 'anyone', needs = 'has_heard', event = 'rumour' }]",
    ];
    let residents = RESIDENTS.to_string();
    let told = cmd!(shell, "{harness} run city --characters {residents} --set=calendar.days=1 {detail} {poll...} --json").read()?;
    let mut counts = harness::json_lines(&told)?;
    counts.retain(|line| line["kind"] == "census");
    let mut shares = BTreeMap::new();
    for count in &counts {
        let moods = count["moods"].as_object().into_iter().flatten();
        let moods = moods.map(|(mood, number)| (mood.as_str(), number, counts.len()));
        for (name, number, samples) in moods.chain([("rumour", &count["events"]["rumour"], 1)]) {
            *shares.entry(name.to_owned()).or_default() +=
                number.as_f64().unwrap_or(0.0) / f64::from(RESIDENTS) / samples as f64;
        }
    }
    Ok(shares)
}
