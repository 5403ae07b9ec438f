//! The checks that need no test to run.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::fuzz::FUZZ;
use crate::wasm;

pub(crate) const PEERS: &str = "xtask/peers/Cargo.toml";

pub(crate) fn run(shell: &Shell) -> Result<()> {
    crate::layering::check(shell)?;
    cmd!(shell, "cargo fmt --all --check").run()?;
    for outsider in [PEERS, FUZZ, wasm::MANIFEST] {
        cmd!(shell, "cargo fmt --check --manifest-path {outsider}").run()?;
    }
    cmd!(shell, "cargo check --workspace --all-features --locked").run()?;
    let bare = |feature| {
        [
            "--package",
            "sim-harness",
            "--no-default-features",
            "--features",
            feature,
        ]
    };
    let variants: [&[&str]; 8] = [
        &["--workspace", "--all-features", "--all-targets"],
        &bare(""),
        &bare("load-toml"),
        &bare("load"),
        &bare("trace"),
        &bare("runtime"),
        &bare("simulation"),
        &["--manifest-path", PEERS, "--all-targets"],
    ];
    for variant in variants {
        cmd!(shell, "cargo clippy {variant...} -- -D warnings").run()?;
    }
    // In the workspace's folder, where most of what it depends on has just been checked.
    let wasm = ["--manifest-path", wasm::MANIFEST, "--target-dir", "target"];
    cmd!(shell, "cargo clippy {wasm...} -- -D warnings").run()?;
    // Nothing is linked, so libFuzzer need not be built.
    cmd!(
        shell,
        "cargo clippy --manifest-path {FUZZ} --target-dir target/fuzzing -- -D warnings"
    )
    .envs([
        ("RUSTFLAGS", "--cfg fuzzing"),
        ("CUSTOM_LIBFUZZER_PATH", "./libfuzzer.a"),
    ])
    .run()?;
    Ok(
        cmd!(shell, "cargo doc --workspace --all-features --no-deps")
            .env("RUSTDOCFLAGS", "-D warnings")
            .run()?,
    )
}
