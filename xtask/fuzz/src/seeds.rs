//! First inputs: whichever of the project's own files, examples and test texts a target accepts.

use std::fs;
use std::path::{Path, PathBuf};

use crate::bundle;
use crate::targets::Target;

/// Writes the seeds of `target` to `corpus`, and returns them.
pub(crate) fn plant(target: &Target, corpus: &Path) -> Vec<Vec<u8>> {
    let texts = texts();
    let mut seeds = Vec::new();
    for (position, reader) in (0..).zip(target.readers) {
        let suitable = texts.iter().filter(|text| (target.suits)(text));
        let written = suitable.map(|text| text.clone().into_bytes());
        let candidates = (reader.made)().into_iter().chain(written);
        let inputs = candidates.map(|bytes| [&[position], &bytes[..]].concat());
        let before = seeds.len();
        seeds.extend(inputs.filter(|input| target.feed(input)));
        assert!(seeds.len() > before, "reader {position} accepts no seed");
    }
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).expect("a folder for the corpus");
    }
    seeds
}

/// A path within the project.
pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

/// The file at `path` with those that it names. A crowd is thinned to what a fuzzing build takes.
pub(crate) fn bundled(text: &str, path: &Path) -> String {
    let thinned = text
        .replace("\npopulation = 200", "\npopulation = 12")
        .replace("\npopulation = 100", "\npopulation = 12");
    bundle::pack(&thinned, path.parent().unwrap_or(path))
}

fn texts() -> Vec<String> {
    let mut texts = Vec::new();
    for path in ["docs", "sim-harness", "behavior-tree/tests"]
        .map(project)
        .iter()
        .flat_map(|folder| files(folder))
    {
        let Ok(text) = fs::read_to_string(&path) else {
            continue;
        };
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("md") => {
                let blocks = text.split("```").skip(1).step_by(2);
                texts.extend(blocks.filter_map(|block| Some(block.split_once('\n')?.1.to_owned())));
            }
            Some("rs") => {
                let literals = text.split("r#\"").skip(1);
                texts
                    .extend(literals.filter_map(|rest| Some(rest.split_once("\"#")?.0.to_owned())));
            }
            _ => texts.push(bundled(&text, &path)),
        }
    }
    let as_json =
        |text: &String| serde_json::to_string_pretty(&text.parse::<toml::Table>().ok()?).ok();
    let json: Vec<_> = texts.iter().step_by(3).filter_map(as_json).collect();
    [texts, json].concat()
}

pub(crate) fn files(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else {
        return vec![path.to_owned()];
    };
    let mut all: Vec<_> = entries
        .flatten()
        // The engine packages have builds of their own in them.
        .filter(|entry| entry.file_name() != "engines")
        .flat_map(|entry| files(&entry.path()))
        .collect();
    all.sort();
    all
}
