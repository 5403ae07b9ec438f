//! The `check` command.

use std::path::{Path, PathBuf};

use affect_core::{Vocabulary, nearest_spelling};
use clap::Args;
use serde_json::json;

use super::built_in::Everywhere;
use super::events::Events;
use super::failure::{Ending, Failure};
use super::files;
use super::output::{self, Output};
use super::scenario::{self, Changes, Scenario};
use crate::load::document::Node;
use crate::load::map::moving_ai;
use crate::load::source::{Limit, Source};
use crate::load::splice::{Content, Splicer};
use crate::load::{self, Diagnostic, Diagnostics, MapSettings, Resolver};
use crate::report::counted;

#[derive(Debug, Args)]
pub(super) struct Check {
    /// Scenarios, profiles, brains, routings, maps or events; a scenario's own files are checked with it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sort {
    Scenario,
    Profile,
    Tree,
    Network,
    Dilemma,
    Brains,
    Routing,
    Map,
    Queries,
    Events,
    Duel(super::duel::sorts::Sort),
}

/// The top-level keys that give a TOML or JSON file away.
const TELLTALES: &[(Sort, &[&str])] = &[
    (
        Sort::Profile,
        &[
            "preset",
            "groups",
            "personality",
            "consequences",
            "actions",
            "objects",
            "relations",
            "moods",
            "mood",
            "signals",
            "appraisal",
            "goals",
            "standards",
            "preferences",
            "models",
            "rules",
            "backstory",
            "habituation",
            "bonding",
            "memory",
            "stress",
            "response",
            "coping",
        ],
    ),
    (
        Sort::Scenario,
        &[
            "title",
            "about",
            "tick",
            "ticks",
            "seed",
            "appraisal",
            "map",
            "zones",
            "layers",
            "stats",
            "characters",
            "things",
            "conditions",
            "actions",
            "events",
            "timeline",
            "endings",
            "expect",
        ],
    ),
    (Sort::Tree, &load::brain::TREE_KEYS),
    (Sort::Dilemma, &load::brain::DILEMMA_KEYS),
    (Sort::Network, &load::brain::NETWORK_KEYS),
    (
        Sort::Routing,
        &[
            "floor",
            "excess",
            "emotion_maps",
            "visited",
            "memories",
            "probability",
            "exposure",
            "sightings",
            "gait",
            "shared",
        ],
    ),
];

impl Check {
    pub(super) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        let mut ending = Ending::Success;
        for written in &self.files {
            let path = scenario::locate(written).unwrap_or_else(|_| written.clone());
            let sort = sort_of(&path);
            let noun = sort.as_ref().ok().map(|&sort| noun(sort));
            let (errors, warnings) = match sort.and_then(|sort| check(&path, sort)) {
                Ok(warnings) => (Diagnostics::default(), warnings),
                Err(errors) => (errors, Diagnostics::default()),
            };
            output.flush()?;
            for (severity, found) in [("error", &errors), ("warning", &warnings)] {
                for fault in found.iter().take(Diagnostics::ENOUGH) {
                    output::complain(severity, fault);
                    output.emit(|| json!({ "severity": severity, "file": fault.file().to_string_lossy(), "line": fault.line(), "message": fault.message() }))?;
                }
            }
            let [errors, warnings] = [errors, warnings].map(|found| found.iter().len());
            let verdict = match (errors, warnings) {
                (0, 0) => "ok".to_owned(),
                (0, _) => format!("ok, with {}", counted(warnings, "warning")),
                _ => counted(errors, "error"),
            };
            output.say(format_args!(
                "{}: {verdict}{}",
                written.display(),
                noun.map(|noun| format!(" ({noun})")).unwrap_or_default()
            ))?;
            output.emit(|| json!({ "checked": written.to_string_lossy(), "as": noun, "errors": errors, "warnings": warnings }))?;
            if errors > 0 {
                ending = Ending::Faulty;
            }
        }
        Ok(ending)
    }
}

fn noun(sort: Sort) -> &'static str {
    match sort {
        Sort::Scenario => "scenario",
        Sort::Profile => "profile",
        Sort::Tree => "tree",
        Sort::Network => "network",
        Sort::Dilemma => "dilemma",
        Sort::Brains => "table of brains",
        Sort::Routing => "routing",
        Sort::Map => "map",
        Sort::Queries => "queries",
        Sort::Events => "events",
        Sort::Duel(sort) => sort.noun(),
    }
}

/// The warnings, or else the errors.
fn check(path: &Path, sort: Sort) -> Result<Diagnostics, Diagnostics> {
    let vocabulary = Vocabulary::default();
    match sort {
        Sort::Scenario => {
            return Scenario::load(path, Changes::default()).map(|scenario| scenario.warnings);
        }
        Sort::Profile => drop(load::profile(path, &read(path)?, &Everywhere, &vocabulary)?),
        Sort::Tree | Sort::Dilemma | Sort::Brains => {
            drop(load::brain(path, &read(path)?, &Everywhere, &vocabulary)?)
        }
        Sort::Network => return super::net::load(path, &read(path)?).map(|loaded| loaded.warnings),
        Sort::Routing => drop(load::routing(path, &read(path)?, &Everywhere, &vocabulary)?),
        Sort::Map => {
            return load::map(path, &read(path)?, &Everywhere, &MapSettings::default())
                .map(|level| level.warnings);
        }
        Sort::Queries => drop(moving_ai::trials(&Source::decode(
            path,
            &read(path)?,
            Limit::Map,
        )?)?),
        Sort::Duel(sort) => sort.check(path, &read(path)?)?,
        Sort::Events => {
            let mut faults = Diagnostics::default();
            Events::open(path)?
                .filter(Result::is_err)
                .take(Diagnostics::ENOUGH)
                .for_each(|faulty| drop(faults.check(faulty)));
            faults.finish(Some(()))?;
        }
    }
    Ok(Diagnostics::default())
}

fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    Everywhere
        .read(path)
        .map_err(|error| files::unreadable(path, &error))
}

fn sort_of(path: &Path) -> Result<Sort, Diagnostics> {
    match path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
        .as_str()
    {
        "map" | "txt" | "tmx" | "tmj" | "ldtk" => return Ok(Sort::Map),
        "scen" => return Ok(Sort::Queries),
        "jsonl" | "ndjson" => return Ok(Sort::Events),
        "csv" => {
            return Err(Diagnostic::new(
                path,
                None,
                "costs belong to a map; try them with `sim-harness path MAP --costs FILE`",
            )
            .into());
        }
        _ => {}
    }
    let source = Source::decode(path, &read(path)?, Limit::HandWritten)?;
    if source.is_xml() {
        let is_tree = ["<root", "<BehaviorTree"]
            .iter()
            .any(|tag| source.text.contains(tag));
        return Ok(if is_tree { Sort::Tree } else { Sort::Profile });
    }
    // What a file extends tells as much as the file itself. Faults in that are found again later.
    let merged = Splicer::new(&Everywhere).read(path, source.text.as_bytes(), Content::Settings);
    let document = merged.map_or_else(|| Node::parse(&source), Ok)?;
    if let Some(sort) = super::duel::sorts::Sort::of(&document) {
        return Ok(Sort::Duel(sort));
    }
    let votes = |keys: &[&str]| {
        let vote = |(key, _): &(String, Node)| {
            usize::from(keys.contains(&key.as_str()))
                + usize::from(nearest_spelling(key, keys.iter().copied()).is_some())
        };
        document.entries().iter().map(vote).sum::<usize>()
    };
    let is_brain = |value: &Node| {
        value.as_text().is_some_and(|path| path.contains('.')) || value.get("root").is_some()
    };
    // Reversed, so that the first of equals wins.
    Ok(
        match TELLTALES
            .iter()
            .rev()
            .map(|&(sort, keys)| (sort, votes(keys)))
            .max_by_key(|&(_, votes)| votes)
        {
            Some((_, 0)) if document.children().any(is_brain) => Sort::Brains,
            most => most.map_or(Sort::Profile, |(sort, _)| sort),
        },
    )
}
