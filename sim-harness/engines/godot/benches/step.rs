//! What a step of `crowd` with 10,000 characters costs in Godot, as a multiple of the same in Rust.
//!
//! Run it with `cargo xtask engines godot --bench`.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use sim_harness::load;
use sim_harness::runtime::{Output, Simulation};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// One of the scenario's ticks.
const STEP: Duration = Duration::from_millis(500);
/// The quickest counts.
const ROUNDS: usize = 5;

fn main() -> Fallible<()> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    for file in fs::read_dir("../../scenarios/crowd")? {
        let file = file?;
        let text = fs::read_to_string(file.path())?;
        let text = text.replace("population = 200", "population = 10000");
        fs::write(folder.join(file.file_name()), text)?;
    }
    let path = folder.join("scenario.toml");
    let mut best = [f64::INFINITY; 3];
    for _ in 0..ROUNDS {
        let runs = [
            in_rust(&path)?,
            in_godot(&path, "bare")?,
            in_godot(&path, "bodies")?,
        ];
        for (best, (seconds, digest)) in best.iter_mut().zip(&runs) {
            assert_eq!(*digest, runs[0].1, "Godot has played another game");
            *best = best.min(*seconds);
        }
    }
    let cases = ["Rust", "Godot", "Godot, each with a node and a body"];
    for (case, seconds) in cases.iter().zip(best) {
        println!(
            "{case}: {:.2} ms a step, {:.2}×",
            seconds * 1e3,
            seconds / best[0]
        );
    }
    Ok(())
}

/// The seconds that a step takes, and the digest.
fn in_rust(path: &Path) -> Fallible<(f64, String)> {
    let scenario = load::scenario(path, &fs::read(path)?, &|path: &Path| fs::read(path))?;
    let mut game = Simulation::new(&scenario, scenario.seed());
    assert_eq!(game.members().count(), 10_000);
    let (mut output, mut steps, start) = (Output::default(), 0, Instant::now());
    while !game.is_over() {
        steps += 1;
        game.step(STEP * steps, &mut output);
    }
    let seconds = (start.elapsed() / steps).as_secs_f64();
    Ok((seconds, format!("{:032x}", game.digest())))
}

fn in_godot(path: &Path, case: &str) -> Fallible<(f64, String)> {
    let output = Command::new(env::var_os("GODOT").unwrap_or("godot".into()))
        .args([
            "--headless",
            "--path",
            "project",
            "--script",
            "tests/bench.gd",
            "--",
        ])
        .arg(path)
        .args([&STEP.as_secs_f64().to_string(), case])
        .output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let last = printed
        .lines()
        .last()
        .and_then(|line| line.split_once(" seconds, "));
    let (seconds, digest) = last.ok_or_else(|| String::from_utf8_lossy(&output.stderr))?;
    Ok((seconds.parse()?, digest.to_owned()))
}
