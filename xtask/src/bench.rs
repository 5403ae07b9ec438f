//! Runs the criterion benchmarks of `xtask/peers` and turns their times into speed-ups.
//!
//! A group has the functions `ours` and `peer`, perhaps for several cases. Its ratio is the
//! geometric mean over the cases of the peer's median time to ours. Where a group counts its
//! elements, such as events or queries, the times are for one.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;
use xshell::{Shell, cmd};

use crate::battle::{self, Layout};
use crate::harness::{self, Build};
use crate::lint::PEERS;

const BATTLE: &str = "battle/scale";

#[derive(Deserialize)]
struct Benchmark {
    group_id: String,
    function_id: Option<String>,
    value_str: Option<String>,
    throughput: Option<Throughput>,
}

#[derive(Deserialize)]
enum Throughput {
    Elements(f64),
}

/// Our time and the peer's for one case, in nanoseconds.
struct Race<'a> {
    case: Option<&'a str>,
    ours: f64,
    peer: f64,
}

#[derive(Deserialize)]
struct Estimates {
    median: Estimate,
}

#[derive(Deserialize)]
struct Estimate {
    point_estimate: f64,
}

pub(crate) fn run(shell: &Shell, filter: Option<&str>, as_json: bool) -> Result<()> {
    let mut times = Vec::new();
    if filter.is_none_or(|filter| !filter.starts_with("battle")) {
        criterion(shell, filter, &mut times)?;
    }
    if filter.is_none_or(|filter| BATTLE.contains(filter)) {
        battles(shell, &mut times)?;
    }
    let groups = races(&times);
    ensure!(!groups.is_empty(), "no benchmark matches");
    for (name, races) in groups {
        let mean = |time: fn(&Race<'_>) -> f64| {
            let logs: f64 = races.iter().map(|race| libm::log(time(race))).sum();
            libm::exp(logs / races.len() as f64)
        };
        let (ours, peer) = (mean(|race| race.ours), mean(|race| race.peer));
        if as_json {
            let [ratio, ours, peer] =
                [peer / ours, ours, peer].map(|each| (each * 100.0).round() / 100.0);
            println!(
                "{}",
                json!({ "name": name, "ratio": ratio, "ours_ns": ours, "peer_ns": peer })
            );
            continue;
        }
        let print = |label: &str, ours: f64, peer: f64| {
            println!(
                "{label:32} {:7.1}×  {:>9} against {:>9}",
                peer / ours,
                in_words(ours),
                in_words(peer)
            );
        };
        print(name, ours, peer);
        for race in &races {
            if let Some(case) = race.case {
                print(&format!("  {case}"), race.ours, race.peer);
            }
        }
    }
    Ok(())
}

fn in_words(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e3 => format!("{nanoseconds:.1} ns"),
        ..1e6 => format!("{:.1} µs", nanoseconds / 1e3),
        _ => format!("{:.1} ms", nanoseconds / 1e6),
    }
}

fn criterion(shell: &Shell, filter: Option<&str>, times: &mut Vec<(Benchmark, f64)>) -> Result<()> {
    // A folder of its own, so that no time comes from another run.
    let results = shell.create_temp_dir()?;
    let bench = cmd!(
        shell,
        "cargo bench --manifest-path {PEERS} --bench * -- --noplot {filter...}"
    )
    .env("CRITERION_HOME", results.path());
    let status = Command::from(bench).stdout(std::io::stderr()).status()?;
    ensure!(status.success(), "the benchmarks failed");
    gather(shell, results.path(), times)
}

/// The worlds have no public API, so this one times the binary. An event among 20 fighters is the peer of one among 2,000.
fn battles(shell: &Shell, times: &mut Vec<(Benchmark, f64)>) -> Result<()> {
    let harness = harness::build(shell, Build::Release)?;
    for (case, layout) in [
        ("mixed", Layout::Mixed),
        ("lines", Layout::Lines),
        ("masses", Layout::Masses),
    ] {
        for (function, fighters) in [("peer", 20), ("ours", 2_000)] {
            let cost = battle::event_cost(shell, &harness, layout, fighters)?;
            eprintln!("{BATTLE}/{case}: {cost:.0} ns an event among {fighters} fighters");
            let (function_id, value_str) = (Some(function.to_owned()), Some(case.to_owned()));
            times.push((
                Benchmark {
                    group_id: BATTLE.to_owned(),
                    function_id,
                    value_str,
                    throughput: None,
                },
                cost,
            ));
        }
    }
    Ok(())
}

fn gather(shell: &Shell, folder: &Path, times: &mut Vec<(Benchmark, f64)>) -> Result<()> {
    let latest = folder.join("new");
    if latest.is_dir() {
        let read = |name| {
            shell
                .read_file(latest.join(name))
                .context("criterion left no result")
        };
        let estimates: Estimates = serde_json::from_str(&read("estimates.json")?)?;
        let benchmark: Benchmark = serde_json::from_str(&read("benchmark.json")?)?;
        let elements = match benchmark.throughput {
            Some(Throughput::Elements(count)) => count,
            None => 1.0,
        };
        times.push((benchmark, estimates.median.point_estimate / elements));
        return Ok(());
    }
    shell
        .read_dir(folder)?
        .iter()
        .filter(|path| path.is_dir())
        .try_for_each(|inner| gather(shell, inner, times))
}

/// The cases of each group.
fn races(times: &[(Benchmark, f64)]) -> BTreeMap<&str, Vec<Race<'_>>> {
    let of = |function| {
        times
            .iter()
            .filter(move |(benchmark, _)| benchmark.function_id.as_deref() == Some(function))
    };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (ours, our_time) in of("ours") {
        if let Some((_, peer_time)) = of("peer")
            .find(|(peer, _)| peer.group_id == ours.group_id && peer.value_str == ours.value_str)
        {
            groups
                .entry(ours.group_id.as_str())
                .or_default()
                .push(Race {
                    case: ours.value_str.as_deref(),
                    ours: *our_time,
                    peer: *peer_time,
                });
        }
    }
    groups
}
