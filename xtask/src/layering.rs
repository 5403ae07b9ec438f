//! The two rules of `docs/architecture.md` that Cargo cannot keep: libraries know only the core, and only the tools do I/O.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;
use xshell::{Shell, cmd};

/// The packages behind `sim-harness`.
pub(crate) const HARNESS_PARTS: [&str; 9] = [
    "affect-character",
    "affect-games",
    "affect-load",
    "affect-maps",
    "affect-report",
    "affect-runtime",
    "affect-scenario",
    "affect-tools",
    "affect-trace",
];

/// What only the command line may touch.
const OUTSIDE_WORLD: [&str; 8] = [
    "std::fs",
    "std::thread",
    "std::env",
    "std::process",
    "Instant",
    "SystemTime",
    "println!",
    "stdout()",
];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    /// Only siblings have one.
    path: Option<PathBuf>,
}

pub(crate) fn check(shell: &Shell) -> Result<()> {
    let metadata: Metadata =
        serde_json::from_str(&cmd!(shell, "cargo metadata --no-deps --format-version 1").read()?)?;
    let mut faults = Vec::new();
    for package in &metadata.packages {
        let name = package.name.as_str();
        let siblings = package
            .dependencies
            .iter()
            .filter(|dependency| dependency.path.is_some());
        let forbidden = siblings.filter(|sibling| !may_depend(name, &sibling.name));
        faults
            .extend(forbidden.map(|sibling| format!("{name} may not depend on {}", sibling.name)));
        if matches!(name, "affect-tools" | "sim-harness" | "xtask") {
            continue;
        }
        for file in files_in(&package.manifest_path.with_file_name("src"), "rs")? {
            if !file.ends_with("tests.rs") {
                let found = source_faults(&shell.read_file(&file)?);
                faults.extend(
                    found
                        .iter()
                        .map(|fault| format!("{}:{fault}", file.display())),
                );
            }
        }
    }
    ensure!(
        faults.is_empty(),
        "the layering is broken:\n{}",
        faults.join("\n")
    );
    Ok(())
}

pub(crate) fn may_depend(package: &str, sibling: &str) -> bool {
    match package {
        "affect-core" | "xtask" => false,
        _ if package == "sim-harness" || HARNESS_PARTS.contains(&package) => sibling != "xtask",
        _ => sibling == "affect-core",
    }
}

fn source_faults(text: &str) -> Vec<String> {
    let code = (1..)
        .zip(text.lines())
        .take_while(|(_, line)| *line != "#[cfg(test)]")
        .filter(|(_, line)| !line.trim_start().starts_with("//"))
        // It starts no thread, and holds only working memory.
        .filter(|(_, line)| *line != "use std::thread::LocalKey;");
    let is_used = |line: &str, word: &str| {
        line.match_indices(word)
            .any(|(at, _)| !line[at + word.len()..].starts_with(char::is_alphabetic))
    };
    code.filter_map(|(number, line)| {
        let word = OUTSIDE_WORLD.iter().find(|word| is_used(line, word))?;
        Some(format!("{number}: may not use `{word}`"))
    })
    .collect()
}

pub(crate) fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_in(&path, extension)?);
        } else if path.extension().is_some_and(|own| own == extension) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn libraries_know_only_the_core() {
        assert!(may_depend("pathfind", "affect-core") && may_depend("sim-harness", "pathfind"));
        assert!(!may_depend("pathfind", "appraisal") && !may_depend("sim-harness", "xtask"));
    }

    #[test]
    fn a_file_or_a_clock_is_a_fault() {
        let text = "use crate::Instantly;\n// std::fs\nuse std::fs;\nInstant::now();";
        assert_eq!(
            source_faults(text),
            ["3: may not use `std::fs`", "4: may not use `Instant`"]
        );
    }
}
