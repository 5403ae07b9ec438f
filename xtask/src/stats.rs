//! Playing a large scenario with `run --stats`, and printing how two runs compare.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;
use xshell::{Shell, cmd};

/// What `run --stats` tells.
#[derive(Deserialize)]
pub(crate) struct Stats {
    pub(crate) characters: f64,
    pub(crate) threads: u8,
    pub(crate) ticks: f64,
    pub(crate) seconds: f64,
    pub(crate) peak_bytes: Option<f64>,
    pub(crate) appraisals: f64,
    pub(crate) routes: f64,
    pub(crate) within_ten_ticks: f64,
    pub(crate) median_tick_ms: f64,
    pub(crate) slow_tick_ms: f64,
    pub(crate) in_focus: u32,
    #[serde(skip)]
    pub(crate) digest: String,
}

impl Stats {
    pub(crate) fn microseconds(&self) -> f64 {
        self.seconds * 1e6 / self.ticks / self.characters
    }

    pub(crate) fn kilobytes(&self) -> f64 {
        self.peak_bytes.unwrap_or(f64::NAN) / 1e3 / self.characters
    }
}

pub(crate) fn play(
    shell: &Shell,
    harness: &Path,
    scenario: &[&str],
    characters: u32,
    threads: u8,
) -> Result<Stats> {
    let (characters, threads) = (characters.to_string(), threads.to_string());
    let told = cmd!(
        shell,
        "{harness} run {scenario...} --characters {characters} --threads {threads} --quiet --stats --json"
    )
    .read()?;
    let mut lines = told.lines().rev();
    let mut last = || lines.next().context("the run told too little");
    let end: serde_json::Value = serde_json::from_str(last()?)?;
    Ok(Stats {
        digest: end["digest"]
            .as_str()
            .context("the run told no digest")?
            .to_owned(),
        ..serde_json::from_str(last()?)?
    })
}

pub(crate) fn print_ratio(name: &str, ratio: f64, goal: &str, as_json: bool) {
    if as_json {
        println!(
            "{}",
            json!({ "name": name, "ratio": (ratio * 100.0).round() / 100.0 })
        );
    } else {
        println!("{name:24} {ratio:5.2}×  goal: {goal}");
    }
}
