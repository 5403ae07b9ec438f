//! Checks and builds the Godot addon, puts it into its project, and runs that project's tests in headless Godot.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::{digest_of_heist, lint};
use crate::harness::Build;

pub(super) const FOLDER: &str = "sim-harness/engines/godot";
const OLDEST: (u32, u32) = (4, 6);
/// Far more than the tests take. It ends a run whose runner has stopped at an error.
const MOST_FRAMES: &str = "100000";

pub(super) fn run(shell: &Shell) -> Result<()> {
    let godot = find(shell)?;
    let digest = digest_of_heist(shell)?;
    install(shell, Build::Test)?;
    let _inside = shell.push_dir(FOLDER);
    super::check_listing(shell, "project/example/smallest.gd", "gdscript")?;
    lint(shell)?;
    let tests = cmd!(
        shell,
        "{godot} --headless --path project --fixed-fps 60 --quit-after {MOST_FRAMES} --script tests/run.gd"
    );
    // Tests of bad input fill stderr with errors, so it is shown only on a failure.
    let output = tests.env("HEIST_DIGEST", digest).ignore_status().output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    print!("{printed}");
    ensure!(
        output.status.success() && printed.contains(" passed, 0 failed"),
        "Godot's tests failed ({}):\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

fn find(shell: &Shell) -> Result<OsString> {
    let candidates = match shell.var_os("GODOT") {
        Some(path) => vec![path],
        None => vec!["godot".into(), "godot4".into()],
    };
    let is_fit = |godot: &OsString| {
        let version = cmd!(shell, "{godot} --headless --version").read();
        version.is_ok_and(|version| release(&version) >= Some(OLDEST))
    };
    candidates.into_iter().find(is_fit).with_context(|| {
        let (major, minor) = OLDEST;
        format!(
            "found no Godot {major}.{minor} or later. Get it from https://godotengine.org/download, \
             and set GODOT to its full path, or else put it on PATH as `godot`"
        )
    })
}

fn release(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.lines().last()?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

/// Builds the library, and adds to the project what git leaves out.
pub(super) fn install(shell: &Shell, build: Build) -> Result<()> {
    let _inside = shell.push_dir(FOLDER);
    let (profile, folder) = match build {
        Build::Test => ("dev", "debug"),
        Build::Release => ("release", "release"),
    };
    cmd!(
        shell,
        "cargo build --locked --profile {profile} --target-dir target"
    )
    .run()?;
    let library = format!("target/{folder}/{DLL_PREFIX}affect_godot{DLL_SUFFIX}");
    let (bin, heist) = ("project/addons/affect/bin", "project/scenarios/heist");
    shell.remove_path(bin)?;
    shell.copy_file(library, shell.create_dir(bin)?)?;
    shell.remove_path(heist)?;
    for file in shell.read_dir("../../scenarios/heist")? {
        if file.is_file() {
            shell.copy_file(file, shell.create_dir(heist)?)?;
        }
    }
    // The editor would write this, but Godot 4.6 crashes after a headless import that finds a new extension.
    let extension = "res://addons/affect/affect.gdextension\n";
    Ok(shell.write_file("project/.godot/extension_list.cfg", extension)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_compare_as_numbers() {
        assert!(release("4.6.3.stable.official") >= Some(OLDEST));
        assert!(release("4.10.stable") >= Some(OLDEST));
        assert!(release("3.6.stable") < Some(OLDEST));
        assert!(release("no such option") < Some(OLDEST));
    }
}
