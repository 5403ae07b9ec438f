//! The kinds of world. A new one is a folder here, and its entry in the list.

mod battle;
pub(crate) mod duel;
pub(crate) mod grid;

use std::path::Path;

use affect_core::{Name, Problems};
use affect_load::{Diagnostic, Diagnostics, Node};
use affect_scenario::{Changes, ScenarioFile};

use crate::world::kind::WorldKind;

/// In the order in which they are asked whether a file is theirs.
pub(crate) const ALL: [&dyn WorldKind; 3] = [&grid::Grid, &battle::Battles, &duel::Duels];

/// What `train` and `experiment` are about when no file names a world.
pub(crate) const WITHOUT_SCENARIO: &dyn WorldKind = &duel::Duels;

/// A scenario's main file, and its world.
pub(crate) fn open<'a>(
    path: &Path,
    changes: Changes<'a>,
) -> Result<(&'static dyn WorldKind, ScenarioFile<'a>), Diagnostics> {
    let file = ScenarioFile::read(path, changes)?;
    Ok((named_in(&file.document)?.unwrap_or(&grid::Grid), file))
}

/// The world that a main file names, or whose own keys it has.
pub(crate) fn named_in(document: &Node) -> Result<Option<&'static dyn WorldKind>, Diagnostic> {
    let Some(world) = document.get("world") else {
        let has_own_key = |world: &&dyn WorldKind| {
            world
                .own_keys()
                .iter()
                .any(|key| document.get(key).is_some())
        };
        return Ok(ALL.into_iter().find(has_own_key));
    };
    let written = world
        .as_text()
        .map_or_else(|| world.to_string(), str::to_owned);
    let is_meant =
        |world: &&dyn WorldKind| world.name().is_some_and(|name| Name::new(name) == *written);
    let known = ALL.iter().filter_map(|world| world.name());
    let unknown = || {
        world
            .origin
            .fault(Problems::of_unknown("world", &written, known))
    };
    ALL.into_iter().find(is_meant).map(Some).ok_or_else(unknown)
}
