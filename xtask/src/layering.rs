//! The rules of `docs/architecture.md` on who may use whom.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;
use xshell::{Shell, cmd};

/// The harness's modules, lowest first. Each may use only those before it.
const HARNESS_LAYERS: [&[&str]; 5] = [
    &["character", "prose"],
    &["load", "trace"],
    &["worlds"],
    &["report", "experiment"],
    &["cli"],
];

/// What only the command line and its experiments may touch.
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
    for Package { name, dependencies } in &metadata.packages {
        let siblings = dependencies
            .iter()
            .filter(|dependency| dependency.path.is_some());
        let forbidden = siblings.filter(|sibling| !may_depend(name, &sibling.name));
        faults
            .extend(forbidden.map(|sibling| format!("{name} may not depend on {}", sibling.name)));
        if name == "xtask" {
            continue;
        }
        let sources = shell.current_dir().join(name).join("src");
        let files = files_in(&sources, "rs")?;
        for file in files.iter().filter(|file| !file.ends_with("tests.rs")) {
            let within = file.strip_prefix(&sources)?;
            let module = within
                .iter()
                .next()
                .filter(|_| name == "sim-harness")
                .map(|first| first.to_string_lossy());
            let found = source_faults(module.as_deref(), &shell.read_file(file)?);
            faults.extend(
                found
                    .into_iter()
                    .map(|fault| format!("{name}/src/{}:{fault}", within.display())),
            );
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
        "sim-harness" => sibling != "xtask",
        "affect-core" | "xtask" => false,
        _ => sibling == "affect-core",
    }
}

/// `module` is the top module of a file of the harness, and `None` for a library crate.
fn source_faults(module: Option<&str>, text: &str) -> Vec<String> {
    let layer = module.map(|module| {
        HARNESS_LAYERS
            .iter()
            .position(|layer| layer.contains(&module))
    });
    let mut forbidden: Vec<String> = match layer {
        // `lib.rs` and `main.rs` stand above all.
        Some(None) => return Vec::new(),
        Some(Some(layer)) => HARNESS_LAYERS[layer + 1..]
            .concat()
            .iter()
            .map(|above| format!("crate::{above}"))
            .collect(),
        None => Vec::new(),
    };
    if !matches!(module, Some("cli" | "experiment")) {
        forbidden.extend(OUTSIDE_WORLD.map(str::to_owned));
    }
    let code = (1..)
        .zip(text.lines())
        .take_while(|(_, line)| *line != "#[cfg(test)]")
        .filter(|(_, line)| !line.trim_start().starts_with("//"));
    let is_used = |line: &str, word: &str| {
        line.match_indices(word).any(|(at, _)| {
            !line[at + word.len()..].starts_with(char::is_alphabetic)
                || !word.ends_with(char::is_alphabetic)
        })
    };
    code.filter_map(|(number, line)| {
        forbidden
            .iter()
            .find(|word| is_used(line, word))
            .map(|word| format!("{number}: may not use `{word}`"))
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
    fn an_upward_import_or_a_file_in_a_world_is_a_fault() {
        let text = "use crate::load::Level;\nuse crate::cli::Output;\n// std::fs\nuse std::fs;";
        assert_eq!(
            source_faults(Some("worlds"), text),
            ["2: may not use `crate::cli`", "4: may not use `std::fs`"]
        );
        assert!(source_faults(Some("cli"), text).is_empty());
    }
}
