//! Building the command line, for the tasks that run it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, cmd};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Build {
    /// The one that the tests use: it checks for overflow, and CI need not compile twice.
    Test,
    Release,
}

/// Returns the path of the executable.
pub(crate) fn build(shell: &Shell, build: Build) -> Result<PathBuf> {
    let arguments: &[&str] = match build {
        Build::Test => &[
            "test",
            "--workspace",
            "--all-features",
            "--test",
            "cli",
            "--no-run",
        ],
        Build::Release => &["build", "--release"],
    };
    let messages = cmd!(
        shell,
        "cargo {arguments...} --message-format json-render-diagnostics"
    )
    .read()?;
    let mut executables = json_lines(&messages)?
        .into_iter()
        .filter(|message| message["target"]["name"] == "sim-harness")
        .filter_map(|message| message["executable"].as_str().map(PathBuf::from));
    executables.next_back().context("cargo built no executable")
}

pub(crate) fn json_lines(text: &str) -> Result<Vec<Value>> {
    text.lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| Ok(serde_json::from_str(line)?))
        .collect()
}
