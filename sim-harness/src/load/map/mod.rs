//! Maps, in whichever format they come.

mod editor;
mod ldtk;
pub(crate) mod moving_ai;
pub(crate) mod rows;
mod tiled;
mod tiled_guard;
mod tiled_xml;

use std::collections::BTreeMap;
use std::path::Path;

use affect_core::{Name, OutOfRange};
use pathfind::{Cell, Grid, Ground, Topology};
use serde::Deserialize;

use super::source::{Limit, Source};
use super::{Diagnostics, Resolver};
pub use editor::TileSpec;

/// Loads a map from the `bytes` of the file at `path`: rows of text, or a Moving AI, Tiled or LDtk file.
pub fn map(
    path: &Path,
    bytes: &[u8],
    resolver: &dyn Resolver,
    settings: &MapSettings,
) -> Result<Level, Diagnostics> {
    let source = Source::decode(path, bytes, Limit::Map)?;
    let is_named = |extension| {
        path.extension()
            .is_some_and(|found| found.eq_ignore_ascii_case(extension))
    };
    if is_named("tmx") || source.is_xml() && source.text.contains("<map") {
        return Ok(tiled::level(&source, resolver, settings)?);
    }
    if is_named("ldtk") || source.text.trim_start().starts_with('{') && source.text.contains('"') {
        return Ok(ldtk::level(&source, resolver, settings)?);
    }
    if moving_ai::recognises(&source) {
        let grid = moving_ai::grid(&source, settings)?;
        return Ok(Level {
            grid,
            marks: Vec::new(),
            warnings: Diagnostics::default(),
        });
    }
    let legend = rows::legend(settings).map_err(|problems| source.fault(None, problems))?;
    rows::level(&source.text, &legend, settings)
        .map_err(|(line, message)| source.fault(line.map(|line| line + 1), message).into())
}

/// A loaded map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// Its cells.
    pub grid: Grid,
    /// The cells that its author labelled, with their labels.
    pub marks: Vec<(String, Cell)>,
    /// Likely mistakes, such as that nothing on it blocks.
    pub warnings: Diagnostics,
}

/// How to read a map.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MapSettings {
    /// The shape of the cells. The default is squares with eight neighbours.
    pub neighbours: Option<Topology>,
    /// For rows of text, what symbols other than `#` and `.` stand for.
    pub legend: BTreeMap<String, GroundSpec>,
    /// For Tiled and LDtk, the layers on which anything blocks. When neither this nor `solid_tiles` is
    /// given, names such as `Collisions` or `Walls` decide, and so do tiles' collision shapes.
    pub solid_layers: Option<Vec<Name>>,
    /// For Tiled and LDtk, the tiles that block on any layer.
    pub solid_tiles: Option<Vec<TileSpec>>,
    /// For LDtk, which level to take. The default is the first.
    pub level: Option<Name>,
    /// A lower limit than a grid's own, which is heeded before any cell is made.
    pub(crate) longest_side: Option<u32>,
}

/// A kind of cell as written: `{ solid = true, opaque = false }` or `{ cost = 3 }`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GroundSpec {
    /// Whether it blocks movement.
    pub solid: bool,
    /// Whether it blocks sight. By default it does if it is solid.
    pub opaque: Option<bool>,
    /// How many times slower it is to cross than plain floor.
    pub cost: Option<f32>,
}

impl GroundSpec {
    fn ground(self) -> Result<Ground, OutOfRange> {
        let ground = if self.solid {
            Ground::SOLID
        } else {
            Ground::OPEN
        };
        let ground = if self.opaque.unwrap_or(self.solid) {
            ground.opaque()
        } else {
            ground.clear()
        };
        ground.with_multiplier(self.cost.unwrap_or(1.0))
    }
}

/// A cell may be marked twice, and each mark holds its label.
const MOST_MARKS: usize = 1 << 20;

fn check_size(width: usize, height: usize, longest_side: Option<u32>) -> Result<(), String> {
    // To a fuzzer, a great map would look like a hang.
    let most = if cfg!(fuzzing) {
        300
    } else {
        longest_side.unwrap_or(Grid::MAX_SIDE) as usize
    };
    match width.max(height) {
        _ if width == 0 || height == 0 => Err("the map has no cells".to_owned()),
        side if side > most => Err(format!(
            "the map is {width} × {height}, and the limit is {most} × {most} cells"
        )),
        _ => Ok(()),
    }
}
