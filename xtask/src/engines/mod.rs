//! Builds and tests the packages of `sim-harness/engines`, which lie outside the workspace.

mod bevy;
mod c;
mod godot;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::examples::blocks;
use crate::harness::{self, Build};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Engine {
    Bevy,
    /// C and C#. Needs CMake, a C and a C++ compiler, and Mono
    C,
    /// Needs Godot 4.6, on PATH or in GODOT
    Godot,
}

pub(crate) fn run(shell: &Shell, only: Option<Engine>, bench: bool) -> Result<()> {
    for engine in only.map_or(Engine::value_variants().to_vec(), |engine| vec![engine]) {
        match engine {
            Engine::Bevy if bench => measure(shell, bevy::FOLDER),
            Engine::Bevy => bevy::run(shell),
            Engine::C if bench => measure(shell, c::FOLDER),
            Engine::C => c::run(shell),
            Engine::Godot if bench => {
                godot::install(shell, Build::Release).and_then(|()| measure(shell, godot::FOLDER))
            }
            Engine::Godot => godot::run(shell),
        }?;
    }
    Ok(())
}

fn measure(shell: &Shell, folder: &str) -> Result<()> {
    let _inside = shell.push_dir(folder);
    Ok(cmd!(shell, "cargo bench --locked --bench step").run()?)
}

/// Of the package in the present folder.
fn lint(shell: &Shell) -> Result<()> {
    // Not `--all`, which would follow the path to the whole workspace.
    cmd!(shell, "cargo fmt --check").run()?;
    Ok(cmd!(shell, "cargo clippy --locked --all-targets -- -D warnings").run()?)
}

/// What each binding must reach when it leaves all to the scenario.
fn digest_of_heist(shell: &Shell) -> Result<String> {
    let harness = harness::build(shell, Build::Test)?;
    let lines = harness::json_lines(&cmd!(shell, "{harness} run heist --quiet --json").read()?)?;
    let digest = lines.last().and_then(|end| end["digest"].as_str());
    Ok(digest.context("`run --json` gave no digest")?.to_owned())
}

/// Holds the README of the present folder to an example, and to what that has `printed`.
fn check_example(shell: &Shell, file: &str, language: &str, printed: &str) -> Result<()> {
    check_listing(shell, file, language)?;
    let shown = blocks(&shell.read_file("README.md")?, "text").concat();
    ensure!(
        !shown.is_empty() && shown.lines().all(|line| printed.contains(line)),
        "README.md shows:\n{shown}\nbut {file} prints:\n{printed}"
    );
    Ok(())
}

/// Holds it to the example's text alone.
fn check_listing(shell: &Shell, file: &str, language: &str) -> Result<()> {
    let (readme, example) = (shell.read_file("README.md")?, shell.read_file(file)?);
    ensure!(
        example.lines().count() < 50,
        "{file} must stay under 50 lines"
    );
    ensure!(
        blocks(&readme, language).contains(&&*example),
        "README.md no longer shows {file} as it is"
    );
    Ok(())
}
