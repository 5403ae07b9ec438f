//! Takes the last commit as its users would: by git URL and as packaged crates, outside the checkout.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::layering::{HARNESS_PARTS, may_depend};

/// Each crate, and the example that a project that depends on it alone must be able to run.
const CRATES: [(&str, &str); 7] = [
    ("affect-core", "fright"),
    ("appraisal", "gossip"),
    ("behavior-net", "supper"),
    ("behavior-tree", "guard"),
    ("learn-werewolf", "moods"),
    ("pathfind", "detour"),
    (HARNESS, "bitten"),
];
const HARNESS: &str = "sim-harness";
/// What a game that loads only TOML must not have to build.
const BEYOND_TOML: [&str; 5] = ["csv", "flate2", "quick-xml", "roxmltree", "tiled"];

/// A shell in a temporary folder, which holds a clone.
struct Outside {
    shell: Shell,
    clone: PathBuf,
    url: String,
}

pub(crate) fn run(shell: &Shell) -> Result<()> {
    if !cmd!(shell, "git status --porcelain").read()?.is_empty() {
        eprintln!("warning: this checks the last commit, without the changes made since");
    }
    let folder = shell.create_temp_dir()?;
    let outside = Outside::new(&shell.current_dir(), folder.path())?;
    let mut findings = Vec::new();
    let unwanted = outside.dependencies_of_features()?;
    for (name, example) in CRATES {
        findings.push(outside.depend_on(name, example, &unwanted)?);
    }
    let (by_git, packaged) = (outside.install_by_git()?, outside.install_packaged()?);
    ensure!(
        by_git == packaged,
        "`ambush` ends in {by_git} when installed by git, but in {packaged} when packaged"
    );
    println!("{}", findings.join("\n"));
    println!(
        "Installed by git URL and from the packaged crates, `ambush` passes with the digest {by_git}."
    );
    Ok(())
}

impl Outside {
    fn new(checkout: &Path, folder: &Path) -> Result<Self> {
        let shell = Shell::new()?;
        shell.change_dir(folder);
        // Fresh, since packaged files all bear one date, and cargo would take an older build for theirs.
        shell.set_var("CARGO_TARGET_DIR", folder.join("target"));
        shell.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
        shell.set_var("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
        shell.set_var("CARGO_INCREMENTAL", "0");
        let clone = folder.join("affect");
        cmd!(shell, "git clone --quiet {checkout} {clone}").run()?;
        let path = clone.to_string_lossy().replace('\\', "/");
        let url = format!("file:///{}", path.trim_start_matches('/'));
        Ok(Self { shell, clone, url })
    }

    /// What only the harness's features need: what its parts ask for with them, and is not built without them.
    fn dependencies_of_features(&self) -> Result<BTreeSet<String>> {
        let _inside = self.shell.push_dir(&self.clone);
        let with = |feature| {
            self.tree(&[
                "--package",
                HARNESS,
                "--no-default-features",
                "--features",
                feature,
            ])
        };
        let toml = with("load-toml")?;
        let heavy = Vec::from_iter(BEYOND_TOML.into_iter().filter(|&name| toml.contains(name)));
        ensure!(
            heavy.is_empty(),
            "`load-toml` pulls in {}",
            heavy.join(", ")
        );
        let mut optional = self.tree(&[
            "--package",
            "affect-tools",
            "--package",
            "affect-load",
            "--package",
            "affect-maps",
            "--depth",
            "1",
        ])?;
        let libraries = CRATES
            .iter()
            .filter(|&&(name, _)| name != HARNESS)
            .flat_map(|&(name, _)| ["--package", name]);
        optional = &optional - &self.tree(&Vec::from_iter(libraries))?;
        optional.retain(|name| !is_sibling(name));
        ensure!(
            optional.contains("clap"),
            "the command line's dependencies were not found"
        );
        Ok(optional)
    }

    /// Runs `example` as the whole of a new project, and says what that pulled in.
    fn depend_on(&self, name: &str, example: &str, unwanted: &BTreeSet<String>) -> Result<String> {
        let Self { shell, clone, url } = self;
        let project = format!("uses-{name}");
        cmd!(shell, "cargo new --quiet --vcs none {project}").run()?;
        let _inside = shell.push_dir(&project);
        let features = (name == HARNESS).then_some("--no-default-features");
        cmd!(shell, "cargo add --quiet {name} --git {url} {features...}").run()?;
        shell.copy_file(
            clone.join(format!("{name}/examples/{example}.rs")),
            "src/main.rs",
        )?;
        let printed = cmd!(shell, "cargo run --quiet").read()?;
        ensure!(!printed.is_empty(), "the example of {name} printed nothing");

        let mut pulled = self.tree(&[])?;
        pulled.retain(|other| *other != project && other != name);
        let strays = strays(name, &pulled, unwanted);
        ensure!(strays.is_empty(), "{name} pulls in {}", strays.join(", "));
        Ok(format!(
            "{name} runs `{example}` with {}.",
            Vec::from_iter(pulled).join(", ")
        ))
    }

    fn install_by_git(&self) -> Result<String> {
        self.install(
            "by-git",
            &["--git".into(), self.url.clone(), HARNESS.into()],
        )
    }

    /// The siblings are in no registry, so each is patched in from its own unpacked crate.
    fn install_packaged(&self) -> Result<String> {
        let (shell, manifest) = (&self.shell, self.clone.join("Cargo.toml"));
        cmd!(shell, "cargo package --quiet --manifest-path {manifest} --workspace --exclude xtask --no-verify").run()?;
        // Nothing may lean on the sources from here on.
        shell.remove_path(&self.clone)?;
        let mut source = Vec::new();
        for name in siblings() {
            let unpacked = self.unpack(name)?.display().to_string();
            source.extend(match name {
                HARNESS => ["--path".into(), unpacked],
                _ => [
                    "--config".into(),
                    format!("patch.crates-io.{name}.path='{unpacked}'"),
                ],
            });
        }
        self.install("packaged", &source)
    }

    fn unpack(&self, name: &str) -> Result<PathBuf> {
        let shell = &self.shell;
        let is_its_crate = |file: &PathBuf| {
            let file = file.file_name().unwrap_or_default().to_string_lossy();
            file.starts_with(name) && file.ends_with(".crate")
        };
        let archive = shell
            .read_dir("target/package")?
            .into_iter()
            .find(is_its_crate);
        let archive = archive.with_context(|| format!("{name} was not packaged"))?;
        let folder = shell.create_dir(Path::new("unpacked").join(name))?;
        cmd!(shell, "tar -xzf {archive} -C {folder} --strip-components 1")
            .quiet()
            .run()?;
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            ensure!(
                folder.join(file).is_file(),
                "the package of {name} lacks {file}"
            );
        }
        Ok(folder)
    }

    /// Installs the command line under `root`, runs `ambush` with it, and gives the digest.
    fn install(&self, root: &str, source: &[String]) -> Result<String> {
        let shell = &self.shell;
        // Unoptimised: what is in question is whether all the files are there.
        cmd!(
            shell,
            "cargo install --quiet --debug --root {root} {source...}"
        )
        .run()?;
        let harness = shell.current_dir().join(root).join("bin").join(HARNESS);
        let lines = cmd!(shell, "{harness} run ambush --json").read()?;
        let last: Value = serde_json::from_str(lines.lines().last().unwrap_or_default())?;
        Ok(last["digest"]
            .as_str()
            .context("`run --json` gave no digest")?
            .to_owned())
    }

    /// The names of the crates that the project in the present folder builds.
    fn tree(&self, options: &[&str]) -> Result<BTreeSet<String>> {
        let tree = cmd!(
            self.shell,
            "cargo tree --quiet --edges no-dev --prefix none {options...}"
        )
        .read()?;
        let names = tree.lines().filter_map(|line| line.split(' ').next());
        Ok(names.map(str::to_owned).collect())
    }
}

fn siblings() -> impl Iterator<Item = &'static str> {
    CRATES
        .into_iter()
        .map(|(name, _)| name)
        .chain(HARNESS_PARTS)
}

fn is_sibling(name: &str) -> bool {
    siblings().any(|sibling| sibling == name)
}

/// Those of `pulled` that a user of `name` should not have to build.
fn strays<'a>(
    name: &str,
    pulled: &'a BTreeSet<String>,
    unwanted: &BTreeSet<String>,
) -> Vec<&'a str> {
    let is_stray =
        |other: &&str| unwanted.contains(*other) || is_sibling(other) && !may_depend(name, other);
    pulled.iter().map(String::as_str).filter(is_stray).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_sibling_or_a_dependency_of_the_command_line_is_a_stray() {
        let pulled = ["affect-core", "appraisal", "clap", "serde"]
            .map(String::from)
            .into();
        let unwanted = ["clap".to_owned()].into();
        assert_eq!(
            strays("pathfind", &pulled, &unwanted),
            ["appraisal", "clap"]
        );
    }
}
