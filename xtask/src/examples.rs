//! Runs the examples, which `cargo test` only builds, and holds the tutorial to its example.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

const TUTORIAL: &str = "docs/tutorial.md";
const ITS_EXAMPLE: &str = "night_watch";

/// Takes the build that the tests use: any other command would choose other features, and compile again.
pub(crate) fn run(shell: &Shell) -> Result<()> {
    let messages = cmd!(
        shell,
        "cargo test --workspace --all-features --no-run --message-format json-render-diagnostics"
    )
    .read()?;
    let mut of_tutorial = None;
    for line in messages.lines() {
        let message: Value = serde_json::from_str(line)?;
        if let Some(example) = message["executable"].as_str()
            && message["target"]["kind"][0] == "example"
        {
            let printed = cmd!(shell, "{example}").read()?;
            ensure!(!printed.is_empty(), "{example} printed nothing");
            if message["target"]["name"] == ITS_EXAMPLE {
                of_tutorial = Some(printed);
            }
        }
    }
    check_tutorial(
        shell,
        &of_tutorial.context("the tutorial's example was not built")?,
    )
}

fn check_tutorial(shell: &Shell, printed: &str) -> Result<()> {
    let page = shell.read_file(TUTORIAL)?;
    let file = |name| shell.read_file(format!("sim-harness/examples/{ITS_EXAMPLE}/{name}"));
    let files = [file("guard.toml")?, file("wall.toml")?];
    ensure!(
        blocks(&page, "rust").join("\n") == file("main.rs")?
            && blocks(&page, "toml").ends_with(&[&files[0], &files[1]]),
        "the blocks of {TUTORIAL} no longer make up the example {ITS_EXAMPLE}"
    );
    for line in blocks(&page, "text").concat().lines() {
        ensure!(
            printed.contains(line),
            "{TUTORIAL} shows `{line}`, but its example prints:\n{printed}"
        );
    }
    println!("The examples ran, and the tutorial agrees with its own.");
    Ok(())
}

/// The fenced blocks of one language.
pub(crate) fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}
