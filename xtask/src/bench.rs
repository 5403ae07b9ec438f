//! Runs the criterion benchmarks of `xtask/peers` and turns their times into speed-ups.
//!
//! A group has the functions `ours` and `peer`, perhaps for several cases. Its ratio is the
//! geometric mean over the cases of the peer's median time to ours.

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
    let ratios = ratios(&times);
    ensure!(!ratios.is_empty(), "no benchmark matches");
    for (name, cases) in ratios {
        let product: f64 = cases.iter().map(|(_, ratio)| libm::log(*ratio)).sum();
        let ratio = libm::exp(product / cases.len() as f64);
        if as_json {
            println!(
                "{}",
                json!({ "name": name, "ratio": (ratio * 100.0).round() / 100.0 })
            );
        } else {
            let each: Vec<_> = cases
                .iter()
                .filter_map(|&(case, ratio)| Some(format!("{} {ratio:.1}×", case?)))
                .collect();
            println!(
                "{}",
                format!("{name:32} {ratio:7.1}×  {}", each.join(", ")).trim_end()
            );
        }
    }
    Ok(())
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
        times.push((
            serde_json::from_str(&read("benchmark.json")?)?,
            estimates.median.point_estimate,
        ));
        return Ok(());
    }
    shell
        .read_dir(folder)?
        .iter()
        .filter(|path| path.is_dir())
        .try_for_each(|inner| gather(shell, inner, times))
}

/// For each group, each case with its ratio.
fn ratios(times: &[(Benchmark, f64)]) -> BTreeMap<&str, Vec<(Option<&str>, f64)>> {
    let of = |function| {
        times
            .iter()
            .filter(move |(benchmark, _)| benchmark.function_id.as_deref() == Some(function))
    };
    let mut ratios = BTreeMap::<_, Vec<_>>::new();
    for (ours, our_time) in of("ours") {
        if let Some((_, peer_time)) = of("peer")
            .find(|(peer, _)| peer.group_id == ours.group_id && peer.value_str == ours.value_str)
        {
            ratios
                .entry(ours.group_id.as_str())
                .or_default()
                .push((ours.value_str.as_deref(), peer_time / our_time));
        }
    }
    ratios
}
