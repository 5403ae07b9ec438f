//! The map that a scenario is played on.

use std::path::Path;

use affect_core::{KeyPath, OneOrMany, Problems};
use affect_load::Resolver;
use affect_load::{Diagnostic, Diagnostics, Node, Origin, fetch};
use affect_maps::{Level, MapSettings, rows};

use super::file::Changes;
use crate::definition::area::Site;
use crate::definition::spec::MapSpec;

pub fn site(
    spec: &MapSpec,
    document: &Node,
    changes: Changes<'_>,
    diagnostics: &mut Diagnostics,
    warnings: &mut Diagnostics,
) -> Option<Site> {
    let Some(table) = document.get("map") else {
        // If a `map` was cut out for being faulty, that has been said.
        if !document.is_damaged || diagnostics.is_empty() {
            diagnostics.add(document.origin.fault("a scenario needs a `map`"));
        }
        return None;
    };
    let settings = spec.settings();
    let own = own_level(spec, &settings, table, changes.files, diagnostics)?;
    let Some(other) = changes.map else {
        *warnings = own.warnings;
        return Some(Site {
            grid: own.grid,
            marks: own.marks,
            is_foreign: false,
        });
    };
    let played = diagnostics.check(other_level(other, &settings, changes))?;
    *warnings = played.warnings;
    Some(Site {
        grid: played.grid,
        marks: own.marks,
        is_foreign: true,
    })
}

/// The map at `path`, which is to be played on in place of the scenario's own.
pub fn other_level(
    path: &Path,
    settings: &MapSettings,
    changes: Changes<'_>,
) -> Result<Level, Diagnostics> {
    let level = affect_maps::map(path, &changes.read(path)?, changes.files, settings)?;
    match level.grid.nearest_open(Default::default()) {
        Some(_) => Ok(level),
        None => Err(Diagnostic::new(path, None, "the map has no open cell").into()),
    }
}

fn own_level(
    spec: &MapSpec,
    settings: &MapSettings,
    table: &Node,
    files: &dyn Resolver,
    diagnostics: &mut Diagnostics,
) -> Option<Level> {
    let legend = table.check(rows::legend(settings), diagnostics)?;
    match (
        spec.rows.as_ref().zip(table.get("rows")),
        spec.file.as_ref().zip(table.get("file")),
    ) {
        (Some((written, node)), None) => {
            let level = rows::level(&written.as_slice().join("\n"), &legend, settings);
            diagnostics.check(
                level.map_err(|(row, message)| origin_of_row(written, node, row).fault(message)),
            )
        }
        (None, Some((written, node))) => {
            let fetched = fetch(&node.origin.file, written, files)
                .map_err(|message| node.origin.fault(message));
            let (path, bytes) = diagnostics.check(fetched)?;
            diagnostics.check(affect_maps::map(&path, &bytes, files, settings))
        }
        _ => {
            let mut problems = Problems::new();
            problems.add(&KeyPath::root(), "a map needs either `rows` or `file`");
            table.check(problems.finish(None), diagnostics)?
        }
    }
}

fn origin_of_row(written: &OneOrMany<String>, node: &Node, row: Option<usize>) -> Origin {
    match (written, row) {
        (OneOrMany::Many(_), Some(row)) => node.children().nth(row).unwrap_or(node).origin.clone(),
        // The text starts on the line after its opening quotes.
        (OneOrMany::One(text), Some(row)) if text.contains('\n') => Origin {
            line: node.origin.line.map(|line| line + 1 + row),
            ..node.origin.clone()
        },
        _ => node.origin.clone(),
    }
}
