//! Telling what a file is from what it holds, and loading it as that.

pub(crate) mod common;

use std::cmp::Reverse;
use std::path::Path;

use affect_core::nearest_spelling;
use affect_load::{Content, Diagnostic, Diagnostics, Limit, Node, Source, Splicer};
use affect_report::replay;
use affect_scenario::{Changes, Scenario as GridScenario, ScenarioFile};

use crate::io::built_in::{self, Everywhere};
use crate::io::trace_reader::is_trace;
use crate::io::{files, saves};
use crate::world::checkpoint;
use crate::world::file_kind::FileKind;
use crate::world::kind::{Scenario, WorldKind};
use crate::worlds;
use crate::worlds::grid::{self, SCENARIO};

/// The scenario at `path`, and its world.
pub(crate) fn open_scenario<'a>(
    path: &Path,
    changes: Changes<'a>,
) -> Result<(&'static dyn WorldKind, ScenarioFile<'a>), Diagnostics> {
    worlds::open(path, changes).map_err(|faults| unless_mistaken(SCENARIO, path, faults))
}

pub(crate) fn load_scenario(
    path: &Path,
    changes: Changes<'_>,
) -> Result<Box<dyn Scenario>, Diagnostics> {
    let (world, file) = open_scenario(path, changes)?;
    load_opened(world, file, path)
}

pub(crate) fn load_opened(
    world: &dyn WorldKind,
    file: ScenarioFile<'_>,
    path: &Path,
) -> Result<Box<dyn Scenario>, Diagnostics> {
    world
        .load(file)
        .map_err(|faults| unless_mistaken(SCENARIO, path, faults))
}

/// For the commands that know only the grid world.
pub(crate) fn load_grid(path: &Path, changes: Changes<'_>) -> Result<GridScenario, Diagnostics> {
    let (world, file) = open_scenario(path, changes)?;
    if let Some(other) = world.name().filter(|_| world.name() != grid::Grid.name()) {
        let named = file.document.get("world").unwrap_or(&file.document);
        return Err(named
            .origin
            .fault(format_args!(
                "this is a {other}, which `play` and `path` cannot take"
            ))
            .into());
    }
    GridScenario::load(file).map_err(|faults| unless_mistaken(SCENARIO, path, faults))
}

/// Those that people write, and so may have a schema.
pub(crate) fn all() -> impl Iterator<Item = FileKind> {
    let own = worlds::ALL
        .into_iter()
        .flat_map(|world| world.files())
        .copied();
    [common::PROFILE]
        .into_iter()
        .chain(common::brains())
        .chain([common::BRAINS, common::ROUTING, common::EVENTS])
        .chain(own)
}

/// Those that are known by the most of their keys, even misspelt ones. The first of equals wins.
fn by_vote() -> impl Iterator<Item = FileKind> {
    [common::PROFILE, SCENARIO]
        .into_iter()
        .chain(common::brains())
        .chain([common::ROUTING])
}

/// The `faults` of a file that was loaded as the `wanted` kind, or one plain message if it is clearly another.
pub(crate) fn unless_mistaken(wanted: FileKind, path: &Path, faults: Diagnostics) -> Diagnostics {
    // One stray key proves nothing, and a profile is also what a file is when nothing tells.
    let is_clear = |&found: &FileKind| {
        found != wanted && !shows(wanted, path) && (found != common::PROFILE || shows(found, path))
    };
    let message = match kind_of(path).ok().filter(is_clear) {
        None => return faults,
        Some(found) if found == common::REPORT => {
            "this is a report; open it in a browser".to_owned()
        }
        Some(found) => wanted.mistaken_for(found),
    };
    Diagnostic::new(path, None, message).into()
}

/// Whether the file has a key that only this `kind` has, or is a profile in XML.
fn shows(kind: FileKind, path: &Path) -> bool {
    let Ok(source) =
        built_in::read(path).and_then(|bytes| Source::decode(path, &bytes, Limit::HandWritten))
    else {
        return false;
    };
    let document = Splicer::new(&Everywhere).read(path, source.text.as_bytes(), Content::Settings);
    let is_own = |key: &str| {
        by_vote()
            .filter(|owner| owner.keys.contains(&key))
            .eq([kind])
    };
    kind == common::PROFILE && source.is_xml() && kind_of(path) == Ok(kind)
        || document.is_some_and(|document| document.entries().iter().any(|(key, _)| is_own(key)))
}

pub(crate) fn kind_of(path: &Path) -> Result<FileKind, Diagnostics> {
    match path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
        .as_str()
    {
        "map" | "txt" | "tmx" | "tmj" | "ldtk" => return Ok(common::MAP),
        "scen" => return Ok(common::QUERIES),
        "checkpoint" => return Ok(common::CHECKPOINT),
        _ if saves::is_save(path) => return Ok(common::SAVE),
        "save" => return Ok(common::SAVE),
        _ if files::starts_with(path, replay::OPENING) => return Ok(common::REPORT),
        _ if is_trace(path) => return Ok(common::TRACE),
        "jsonl" | "ndjson" => return Ok(common::EVENTS),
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
    let bytes = built_in::read(path)?;
    if checkpoint::body(&bytes).is_some() {
        return Ok(common::CHECKPOINT);
    }
    if bytes
        .windows(14)
        .any(|window| window == b"\"tiledversion\"")
    {
        return Ok(common::MAP);
    }
    // An experiment's results may be far larger than any hand-written file.
    if bytes.starts_with(b"{\n  \"format\": 1,\n  \"design\": {") {
        return Ok(common::RESULTS);
    }
    let source = Source::decode(path, &bytes, Limit::HandWritten)?;
    if source.is_xml() {
        let is_tree = ["<root", "<BehaviorTree"]
            .iter()
            .any(|tag| source.text.contains(tag));
        return Ok(if is_tree {
            common::brain_called("tree")
        } else {
            common::PROFILE
        });
    }
    // What a file extends tells as much as the file itself. Faults in that are found again later.
    let merged = Splicer::new(&Everywhere).read(path, source.text.as_bytes(), Content::Settings);
    let document = merged.map_or_else(|| Node::parse(&source), Ok)?;
    Ok(kind_of_document(&document))
}

fn kind_of_document(document: &Node) -> FileKind {
    let votes = |kind: FileKind| {
        let vote = |(key, _): &(String, Node)| {
            usize::from(kind.keys.contains(&key.as_str()))
                + usize::from(nearest_spelling(key, kind.keys.iter().copied()).is_some())
        };
        (
            kind,
            document.entries().iter().take(100).map(vote).sum::<usize>(),
        )
    };
    let voted = by_vote().map(votes).filter(|&(_, votes)| votes > 0);
    let guess = voted
        .min_by_key(|&(_, votes)| Reverse(votes))
        .map(|(kind, _)| kind);
    let has_all = |keys: &[&str]| keys.iter().all(|key| document.get(key).is_some());
    let is_brain = |value: &Node| {
        value.as_text().is_some_and(|path| path.contains('.')) || value.get("root").is_some()
    };
    match (
        worlds::ALL
            .iter()
            .find_map(|world| world.recognise(document, guess)),
        guess,
    ) {
        // A battle's plan of learning has `features` too.
        _ if has_all(&["features", "actions"]) => common::brain_called("learned brain"),
        (Some(own), _) => own,
        _ if has_all(&["design", "results"]) || has_all(&["meetings"]) => common::RESULTS,
        _ if has_all(&["title", "definitions"]) => common::SCHEMA,
        (_, Some(guess)) => guess,
        _ if document.children().any(is_brain) => common::BRAINS,
        _ => common::PROFILE,
    }
}
