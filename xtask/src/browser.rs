//! The checks and the picture that need a browser. Building the project needs none of this.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::harness::{self, Build};

const FOLDER: &str = "xtask/browser";

pub(crate) fn check(shell: &Shell) -> Result<()> {
    let shell = prepare(shell, Build::Test)?;
    cmd!(shell, "npx --no-install tsc").run()?;
    shell.set_var(
        "FIREFOX",
        find(&shell, "FIREFOX", &["firefox-esr", "firefox"])?,
    );
    Ok(cmd!(
        shell,
        "node --test --test-reporter=spec viewer.test.js watch.test.js"
    )
    .run()?)
}

pub(crate) fn measure(shell: &Shell) -> Result<()> {
    let shell = prepare(shell, Build::Release)?;
    Ok(cmd!(shell, "node large.js").run()?)
}

pub(crate) fn picture(shell: &Shell) -> Result<()> {
    let picture = shell.current_dir().join("docs/report.png");
    let shell = prepare(shell, Build::Test)?;
    Ok(cmd!(shell, "node picture.js {picture}").run()?)
}

/// A shell in which the scripts can run.
fn prepare(shell: &Shell, build: Build) -> Result<Shell> {
    let (chromium, harness) = (
        find(
            shell,
            "CHROMIUM",
            &["chromium", "chromium-browser", "google-chrome"],
        )?,
        harness::build(shell, build)?,
    );
    let shell = shell.clone();
    shell.set_var("CHROMIUM", chromium);
    shell.set_var("HARNESS", harness);
    shell.change_dir(FOLDER);
    cmd!(shell, "npm ci --no-audit --no-fund")
        .run()
        .context("this needs Node.js 20 and npm")?;
    Ok(shell)
}

/// The browser that `variable` names, or else the first of `names` on the PATH.
fn find(shell: &Shell, variable: &str, names: &[&str]) -> Result<PathBuf> {
    let path = shell.var_os("PATH").unwrap_or_default();
    let mut places = std::env::split_paths(&path)
        .flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    (shell.var_os(variable).map(PathBuf::from))
        .or_else(|| places.find(|place| place.is_file()))
        .with_context(|| {
            format!(
                "there is no `{}` on the PATH; install it, or set {variable}",
                names[0]
            )
        })
}
