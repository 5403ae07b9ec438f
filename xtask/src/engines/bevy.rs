//! The Bevy plugin, in a headless app.

use anyhow::Result;
use xshell::{Shell, cmd};

pub(super) const FOLDER: &str = "sim-harness/engines/bevy";

pub(super) fn run(shell: &Shell) -> Result<()> {
    let digest = super::digest_of_heist(shell)?;
    let _inside = shell.push_dir(FOLDER);
    super::lint(shell)?;
    cmd!(shell, "cargo test --locked")
        .env("HEIST_DIGEST", &digest)
        .run()?;
    let printed = cmd!(shell, "cargo run --locked --example smallest").read()?;
    super::check_example(shell, "examples/smallest.rs", "rust", &printed)?;
    println!("In Bevy, `heist` reaches the digest {digest}.");
    Ok(())
}
