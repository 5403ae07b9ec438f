//! Loading the duel's rules and fighters: built in by name, or from files.

use std::path::{Path, PathBuf};

use affect_games::duel::{FightingTree, Mind, Rules, RulesSpec, Side};
use affect_load::{Content, Diagnostic, Diagnostics, Limit, Node, Source, Splicer};
use behavior_tree::TreeSpec;
use learn_werewolf::Strategy;

use crate::io::built_in::{self, Everywhere};
use crate::io::failure::Failure;
use crate::io::files;
use crate::world::mention::{Loaded, Mention};

/// The thesis's opponents, in its order. All but the first two are tree files.
pub(crate) const FIGHTERS: [&str; 12] = [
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

pub(crate) fn fighters_help() -> String {
    format!("Built-in fighters: {}.", FIGHTERS.join(", "))
}

/// The rules in a file that the command line names, or else the thesis's.
pub(crate) fn rules(path: Option<&Path>) -> Result<Loaded<Rules>, Diagnostics> {
    match path {
        Some(path) => rules_in(path, &files::read(path)?),
        None => {
            let (path, bytes) = embedded("rules")?;
            rules_in(&path, &bytes)
        }
    }
}

pub(crate) fn rules_in(path: &Path, bytes: &[u8]) -> Result<Loaded<Rules>, Diagnostics> {
    let (usual_path, usual_bytes) = embedded("rules")?;
    let mut splicer = Splicer::new(&Everywhere);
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
pub(crate) fn mind(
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
        Some(name) => embedded(&format!("opponents/{name}"))?,
        None => mention.file("fighter", FIGHTERS)?,
    };
    let source = Source::decode(&path, &bytes, Limit::HandWritten)?;
    if let Some(document) = Node::parse(&source)
        .ok()
        .filter(|document| document.get("space").is_some())
    {
        let strategy: Strategy = source.json()?;
        strategy
            .check(rules.space(side))
            .map_err(|misfit| source.fault(None, misfit))?;
        return Ok(loaded(&path, Mind::Learned(strategy), &document));
    }
    let compile = |spec: TreeSpec| FightingTree::compile(&spec, rules.combatant(side));
    let (tree, document) = affect_load::spec(&path, &bytes, &Everywhere, Content::Tree, compile).map_err(|faults| match mention.among(FIGHTERS) {
        Some(name) => mention.fault(format_args!("`{name}` needs moves that this combatant lacks; name `smart`, `random` or a tree of your own")),
        None => faults.into(),
    })?;
    Ok(loaded(&path, Mind::Tree(Box::new(tree)), &document))
}

fn loaded<T>(path: &Path, value: T, document: &Node) -> Loaded<T> {
    Loaded {
        name: files::stem(path),
        value,
        content: document.to_string(),
    }
}

/// The path and the bytes of a built-in file.
fn embedded(inner: &str) -> Result<(PathBuf, Vec<u8>), Diagnostic> {
    let path = built_in::path(inner);
    built_in::read(&path).map(|bytes| (path, bytes))
}
