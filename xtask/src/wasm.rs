//! Checks that the libraries give the same bits on wasm32, under Node, as they do natively.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

pub(crate) const MANIFEST: &str = "xtask/wasm/Cargo.toml";
const TARGET: &str = "wasm32-unknown-unknown";
const BUILT: &str = "xtask/wasm/target";

pub(crate) fn run(shell: &Shell) -> Result<()> {
    check_tools(shell)?;
    let package = ["--manifest-path", MANIFEST, "--target-dir", BUILT];
    cmd!(shell, "cargo build {package...} --lib --target {TARGET}").run()?;
    let module = format!("{BUILT}/{TARGET}/debug/wasm_digests.wasm");
    let wasm = cmd!(shell, "node xtask/wasm/digests.mjs {module}").read()?;
    let native = cmd!(shell, "cargo run {package...}").read()?;
    compare(&native, &wasm)?;
    println!("{native}\nwasm32 under Node gives the same digests.");
    Ok(())
}

/// Names all that is missing at once.
fn check_tools(shell: &Shell) -> Result<()> {
    let libraries = cmd!(shell, "rustc --print target-libdir --target {TARGET}")
        .read()
        .context("`rustc` is not on PATH")?;
    let mut missing = Vec::new();
    if !Path::new(&libraries).is_dir() {
        missing.push(format!(
            "the `rustc` on PATH has no standard library for {TARGET}; run `rustup target add {TARGET}`, \
             or put conda-forge's `rust` and `rust-std-{TARGET}` first on PATH"
        ));
    }
    if cmd!(shell, "node --version").read().is_err() {
        missing.push("`node` is not on PATH; install Node.js 16 or later".to_owned());
    }
    ensure!(missing.is_empty(), "{}", missing.join("\n"));
    Ok(())
}

fn compare(native: &str, wasm: &str) -> Result<()> {
    ensure!(
        !native.is_empty() && !native.contains("FAILED"),
        "the native run failed:\n{native}"
    );
    ensure!(
        native == wasm,
        "the platforms differ.\nNative:\n{native}\nwasm32:\n{wasm}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_equal_digests_of_runs_that_worked_agree() {
        assert!(compare("trees 01", "trees 01").is_ok());
        assert!(compare("trees 01", "trees 02").is_err());
        assert!(compare("trees FAILED: no", "trees FAILED: no").is_err());
        assert!(compare("", "").is_err());
    }
}
