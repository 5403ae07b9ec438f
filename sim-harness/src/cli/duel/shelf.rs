//! Loading the duel's rules, fighters and learners: built in by name, or from files.

use std::io;
use std::path::{Path, PathBuf};

use affect_core::{KeyPath, Name, Problems};
use behavior_tree::TreeSpec;
use include_dir::{Dir, include_dir};
use learn_werewolf::{LearnerSpec, Preset, Space, Strategy, Trainer};
use serde::de::DeserializeOwned;

use super::learners::{WithPresets, ignored_settings};
use crate::cli::built_in::PREFIX;
use crate::cli::failure::Failure;
use crate::cli::files::{self, Disk};
use crate::cli::output;
use crate::experiment::stream;
use crate::load::document::{Node, Origin};
use crate::load::source::{Limit, Source, fetch};
use crate::load::splice::{Content, Splicer};
use crate::load::{self, Diagnostic, Diagnostics, Resolver};
use crate::worlds::duel::{FightingTree, Mind, Rules, RulesSpec, Side};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/duel");

/// The thesis's opponents, in its order. All but the first two are tree files.
pub(in crate::cli) const FIGHTERS: [&str; 12] = [
    "random",
    "smart",
    "offensive",
    "defensive",
    "all",
    "combo",
    "hard",
    "coward",
    "energy",
    "stun",
    "final",
    "timer",
];

/// The embedded files of the duel, and the disk for all else.
#[derive(Clone, Copy, Debug)]
pub(in crate::cli) struct Shelf;

#[derive(Debug)]
pub(in crate::cli) struct Loaded<T> {
    pub(in crate::cli) name: Name,
    pub(in crate::cli) value: T,
    /// All that it was made from, less comments and layout, for telling whether it has changed.
    pub(in crate::cli) content: String,
}

/// A name or a path, and the place in a file where it stands, unless that is the command line.
#[derive(Clone, Copy, Debug)]
pub(in crate::cli) struct Mention<'a> {
    pub(in crate::cli) written: &'a str,
    pub(in crate::cli) origin: Option<&'a Origin>,
}

impl Resolver for Shelf {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path.strip_prefix(PREFIX) {
            Ok(inner) => (FILES.get_file(inner).map(|file| file.contents().to_vec()))
                .ok_or_else(|| io::ErrorKind::NotFound.into()),
            Err(_) => Disk.read(path),
        }
    }
}

impl<'a> Mention<'a> {
    pub(in crate::cli) fn argument(written: &'a str) -> Self {
        Self {
            written,
            origin: None,
        }
    }

    /// The one of the `known` names that it is.
    pub(in crate::cli) fn among<'k>(
        self,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<&'k str> {
        known
            .into_iter()
            .find(|&known| Name::new(known) == *self.written)
    }

    /// The file that it names. What looks like no path is taken for a misspelling of a `known` name.
    pub(in crate::cli) fn file<'k>(
        self,
        kind: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Result<(PathBuf, Vec<u8>), Failure> {
        let found = match self.origin {
            Some(origin) => {
                fetch(&origin.file, self.written, &Shelf).map_err(|message| origin.fault(message))
            }
            None => files::read(Path::new(self.written)).map(|bytes| (self.written.into(), bytes)),
        };
        found.map_err(|fault| {
            if self.written.contains(['.', '/', '\\']) {
                return fault.into();
            }
            let mut problems = Problems::new();
            problems.unknown(&KeyPath::root(), kind, self.written, known);
            self.fault(problems)
        })
    }

    pub(in crate::cli) fn fault(self, message: impl std::fmt::Display) -> Failure {
        match self.origin {
            Some(origin) => origin.fault(message).into(),
            None => Failure::new(message),
        }
    }
}

pub(in crate::cli) fn fighters_help() -> String {
    format!("Built-in fighters: {}.", FIGHTERS.join(", "))
}

pub(in crate::cli) fn experiments() -> impl Iterator<Item = &'static str> + Clone {
    let files = FILES.get_dir("experiments").map_or(&[][..], Dir::entries);
    files
        .iter()
        .filter_map(|file| file.path().file_stem()?.to_str())
}

/// The path and the bytes of an embedded file.
pub(in crate::cli) fn built_in(inner: &str) -> Result<(PathBuf, Vec<u8>), Diagnostic> {
    let path = Path::new(PREFIX).join(inner).with_extension("toml");
    let bytes = Shelf
        .read(&path)
        .map_err(|error| files::unreadable(&path, &error))?;
    Ok((path, bytes))
}

/// The rules in a file that the command line names, or else the thesis's.
pub(in crate::cli) fn rules(path: Option<&Path>) -> Result<Loaded<Rules>, Diagnostics> {
    match path {
        Some(path) => rules_in(path, &files::read(path)?),
        None => built_in("rules")
            .map_err(Diagnostics::from)
            .and_then(|(path, bytes)| rules_in(&path, &bytes)),
    }
}

pub(in crate::cli) fn rules_in(path: &Path, bytes: &[u8]) -> Result<Loaded<Rules>, Diagnostics> {
    let (usual_path, usual_bytes) = built_in("rules")?;
    let mut splicer = Splicer::new(&Shelf);
    let usual = splicer.read(&usual_path, &usual_bytes, Content::Plain);
    let document =
        splicer
            .read(path, bytes, Content::Plain)
            .zip(usual)
            .map(|(mut document, mut usual)| {
                // A key replaces the thesis's whole: a goal of one's own inherits no weights.
                for (key, _) in document.entries() {
                    usual.take(key);
                }
                document.inherit(usual);
                for side in ["challenger", "opponent"] {
                    splicer.splice(&mut document, side, Content::Settings);
                }
                document
            });
    let mut diagnostics = splicer.diagnostics;
    let rules = document.and_then(|mut document| {
        let spec: RulesSpec = document.salvage(&mut diagnostics)?;
        let rules = document.check(Rules::compile(&spec), &mut diagnostics)?;
        Some(loaded(path, rules, &document))
    });
    diagnostics.finish(rules)
}

/// A built-in fighter, a tree or a strategy, made ready to fight on `side`.
pub(in crate::cli) fn mind(
    mention: Mention<'_>,
    rules: &Rules,
    side: Side,
) -> Result<Loaded<Mind>, Failure> {
    let coded = |name: &str, value| {
        Ok(Loaded {
            name: name.into(),
            value,
            content: name.to_owned(),
        })
    };
    let (path, bytes) = match mention.among(FIGHTERS) {
        Some(name @ "random") => return coded(name, Mind::Random),
        Some(name @ "smart") => return coded(name, Mind::Smart),
        Some(name) => built_in(&format!("opponents/{name}"))?,
        None => mention.file("fighter", FIGHTERS)?,
    };
    let source = Source::decode(&path, &bytes, Limit::HandWritten)?;
    if let Some(document) = Node::parse(&source)
        .ok()
        .filter(|document| document.get("space").is_some())
    {
        let strategy: Strategy = from_json(&source)?;
        strategy
            .check(rules.space(side))
            .map_err(|misfit| source.fault(None, misfit))?;
        return Ok(loaded(&path, Mind::Learned(strategy), &document));
    }
    let compile = |spec: TreeSpec| FightingTree::compile(&spec, rules.combatant(side));
    let (tree, document) = load::spec(&path, &bytes, &Shelf, Content::Tree, compile).map_err(|faults| match mention.among(FIGHTERS) {
        Some(name) => mention.fault(format_args!("`{name}` needs moves that this combatant lacks; name `smart`, `random` or a tree of your own")),
        None => faults.into(),
    })?;
    Ok(loaded(&path, Mind::Tree(Box::new(tree)), &document))
}

pub(in crate::cli) fn presets() -> impl Iterator<Item = &'static str> + Clone {
    Preset::ALL.iter().map(|preset| preset.name())
}

/// A preset or a file of settings, which can train for so few `episodes`. Other `known` names serve as advice.
pub(in crate::cli) fn learner<'k>(
    mention: Mention<'_>,
    known: impl Iterator<Item = &'k str>,
    space: &Space,
    episodes: u64,
) -> Result<Loaded<LearnerSpec>, Failure> {
    if let Some(preset) = Preset::named(mention.written) {
        let spec = trainable(preset.spec(), space, episodes)
            .map_err(|problems| mention.fault(format_args!("`{}`: {problems}", preset.name())))?;
        return Ok(named_learner(preset.name().into(), spec));
    }
    let (path, bytes) = mention.file("learner", known.chain(presets().map(|name| name as &str)))?;
    let (learner, warnings) = learner_in(&path, &bytes, space, episodes)?;
    output::warn(&warnings);
    Ok(learner)
}

/// The learner in a file, and its warnings.
pub(in crate::cli) fn learner_in(
    path: &Path,
    bytes: &[u8],
    space: &Space,
    episodes: u64,
) -> Result<(Loaded<LearnerSpec>, Diagnostics), Diagnostics> {
    let compile = |spec| trainable(spec, space, episodes);
    let (spec, document) =
        load::spec(path, bytes, &WithPresets(Shelf), Content::Settings, compile)?;
    let warnings = ignored_settings(&spec, &document);
    Ok((named_learner(stem(path), spec), warnings))
}

pub(in crate::cli) fn named_learner(name: Name, spec: LearnerSpec) -> Loaded<LearnerSpec> {
    Loaded {
        name,
        content: format!("{spec:?}"),
        value: spec,
    }
}

pub(in crate::cli) fn trainable(
    spec: LearnerSpec,
    space: &Space,
    episodes: u64,
) -> Result<LearnerSpec, Problems> {
    let trial = Trainer::new(&spec, space, episodes, &mut stream(0, "check"));
    trial.map(|_| spec).map_err(Problems::from)
}

/// A file that we wrote.
pub(in crate::cli) fn from_json<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    serde_json::from_str(&source.text).map_err(|error| source.fault(None, error))
}

/// A hash of the `contents` of all that was loaded.
pub(in crate::cli) fn fingerprint<'a>(contents: impl IntoIterator<Item = &'a String>) -> String {
    let all = format!("{:?}", Vec::from_iter(contents));
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(all.as_bytes()))
}

pub(in crate::cli) fn stem(path: &Path) -> Name {
    Name::new(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn loaded<T>(path: &Path, value: T, document: &Node) -> Loaded<T> {
    Loaded {
        name: stem(path),
        value,
        content: document.to_string(),
    }
}
