//! Contributor workflows. `cargo xtask --help` lists them.

mod battle;
mod bench;
mod browser;
mod city;
mod corpus;
mod crowd;
mod engines;
mod examples;
mod fuzz;
mod harness;
mod layering;
mod lint;
mod package;
mod schemas;
mod stats;
mod wasm;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use xshell::{Shell, cmd};

#[derive(Debug, Parser)]
#[command(name = "cargo xtask", about = "Contributor workflows")]
enum Task {
    /// Run `lint` and `test`
    Ci,
    /// Run every test, doctest and example
    Test,
    /// Run cargo check, rustfmt, clippy and rustdoc with warnings denied, and check the layering
    Lint,
    /// Check the snapshot files against what the code gives now
    Snapshots {
        /// Rewrite those that differ; read them with `git diff` before committing
        #[arg(long)]
        update: bool,
    },
    /// Rewrite the JSON Schemas from the spec types and their doc comments
    Schemas,
    /// Train anew the strategies that `skirmish` and `hunt` ship with
    Strategies,
    /// Run the benchmarks, and print each speed-up over its peer or baseline
    Bench {
        /// Only those whose name holds this, such as `tree` or `path/uniform`
        filter: Option<String>,
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Type-check the replay viewer, and try every scenario's report in Chromium. Needs npm
    Viewer {
        /// Instead, measure the size of a large report and how fast it scrubs
        #[arg(long)]
        large: bool,
    },
    /// Take the README's picture of a report. Needs Chromium
    Picture,
    /// Measure how the scenario `crowd` scales with its population and with threads
    Crowd {
        /// How often to play each case; the quickest counts
        #[arg(long, value_name = "N", default_value_t = 3)]
        rounds: u8,
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Measure what levels of detail save in the scenario `city`, and what they change
    City {
        /// How many there are for the cost
        #[arg(long, value_name = "N", default_value_t = 1_000_000)]
        residents: u32,
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Check the command line against outside data: the folders movingai, eep, btcpp and editors in DIR
    Corpus { dir: PathBuf },
    /// Fuzz each parser with libFuzzer, starting from the project's own files
    Fuzz {
        /// Only this one, such as `tiled`
        target: Option<String>,
        /// CPU time for each
        #[arg(long, value_name = "N", default_value_t = 600)]
        seconds: u32,
    },
    /// Lint, build and test the packages for game engines
    Engines {
        /// Only this one
        engine: Option<engines::Engine>,
        /// Instead, measure what a step of 10,000 characters costs against the same in Rust
        #[arg(long)]
        bench: bool,
    },
    /// Use the last commit from outside: depend on each crate by git URL, and install by git URL and from packages
    Package,
    /// Check that the libraries give the same digests on wasm32, under Node, as natively
    Wasm,
}

fn main() -> Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    let started_in = shell.current_dir();
    shell.change_dir(root());
    match task {
        Task::Ci => lint::run(&shell).and_then(|()| test(&shell)),
        Task::Test => test(&shell),
        Task::Lint => lint::run(&shell),
        Task::Snapshots { update } => snapshots(&shell, update),
        Task::Schemas => schemas::rewrite(&shell),
        Task::Strategies => battle::strategies(&shell),
        Task::Bench { filter, json } => bench::run(&shell, filter.as_deref(), json),
        Task::Viewer { large: false } => browser::check(&shell),
        Task::Viewer { large: true } => browser::measure(&shell),
        Task::Picture => browser::picture(&shell),
        Task::Crowd { rounds, json } => crowd::run(&shell, rounds, json),
        Task::City { residents, json } => city::run(&shell, residents, json),
        Task::Fuzz { target, seconds } => fuzz::run(&shell, target.as_deref(), seconds),
        Task::Corpus { dir } => corpus::run(&shell, &started_in.join(dir)),
        Task::Engines { engine, bench } => engines::run(&shell, engine, bench),
        Task::Package => package::run(&shell),
        Task::Wasm => wasm::run(&shell),
    }
}

fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

fn test(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo test --workspace --all-features")
        .env("INSTA_UPDATE", "no")
        .run()?;
    examples::run(shell)
}

/// Tests that take snapshots have `snapshot` in their path.
fn snapshots(shell: &Shell, update: bool) -> Result<()> {
    let mode = if update { "always" } else { "no" };
    Ok(cmd!(
        shell,
        "cargo test --workspace --all-features --tests snapshot"
    )
    .env("INSTA_UPDATE", mode)
    .run()?)
}
