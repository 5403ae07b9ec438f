//! Builds `xtask/fuzz` with coverage counters, and runs its targets one after another.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

pub(crate) const FUZZ: &str = "xtask/fuzz/Cargo.toml";

/// Our crates have no `unsafe`, so they need no sanitizer, and so no nightly compiler.
const FLAGS: &str = "--cfg fuzzing -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

pub(crate) fn run(shell: &Shell, only: Option<&str>, seconds: u32) -> Result<()> {
    let folder = shell.current_dir().join("xtask/fuzz/target");
    let binary = build(shell, &folder)?;
    let listed = cmd!(shell, "{binary}").env_remove("FUZZ_TARGET").read()?;
    let known: Vec<_> = listed.lines().collect();
    ensure!(
        only.is_none_or(|only| known.contains(&only)),
        "the targets are {}",
        known.join(", ")
    );
    for target in only.map_or(known, |only| vec![only]) {
        let summary = fuzz(shell, &binary, &folder, target, seconds)?;
        println!("{target}: no fault in {summary}");
    }
    Ok(())
}

fn build(shell: &Shell, folder: &Path) -> Result<PathBuf> {
    // Naming the target keeps the flags from build scripts.
    let host = cmd!(shell, "rustc --print host-tuple").read()?;
    cmd!(
        shell,
        "cargo build --manifest-path {FUZZ} --target {host} --target-dir {folder}"
    )
    .env("RUSTFLAGS", FLAGS)
    .run()?;
    Ok(folder.join(host).join("debug/fuzz"))
}

fn fuzz(shell: &Shell, binary: &Path, folder: &Path, target: &str, seconds: u32) -> Result<String> {
    let corpus = shell.create_dir(folder.join("corpus").join(target))?;
    let faults = shell.create_dir(folder.join("faults"))?.join(target);
    let scratch = shell.create_temp_dir()?;
    let _inside = shell.push_dir(shell.create_dir(scratch.path().join("fuzz-work"))?);
    // The binary keeps the time limits itself. What the commands print is dropped.
    cmd!(
        shell,
        "{binary} {corpus} -artifact_prefix={faults}- -timeout=0 -report_slow_units=99999 -rss_limit_mb=1024 -close_fd_mask=3"
    )
    .env("FUZZ_TARGET", target)
    .env("FUZZ_CORPUS", &corpus)
    .env("FUZZ_SECONDS", seconds.to_string())
    .quiet()
    .run()
    .with_context(|| format!("`{target}` found a fault; the lines above name its input"))?;
    Ok(shell.read_file(scratch.path().join("summary"))?)
}
