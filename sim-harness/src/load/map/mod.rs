//! Maps, in whichever format they come.

pub(crate) mod moving_ai;
pub(crate) mod rows;

use std::collections::BTreeMap;
use std::path::Path;

use affect_core::OutOfRange;
use pathfind::{Cell, Grid, Ground, Topology};
use serde::Deserialize;

use super::source::{Limit, Source};
use super::{Diagnostics, Resolver};

/// Loads a map from the `bytes` of the file at `path`: rows of text, or a Moving AI map.
pub fn map(
    path: &Path,
    bytes: &[u8],
    _resolver: &dyn Resolver,
    settings: &MapSettings,
) -> Result<Level, Diagnostics> {
    let source = Source::decode(path, bytes, Limit::Map)?;
    if moving_ai::recognises(&source) {
        let grid = moving_ai::grid(&source, settings.neighbours.unwrap_or(Topology::Eight))?;
        return Ok(Level {
            grid,
            marks: Vec::new(),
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
}

/// How to read a map.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MapSettings {
    /// The shape of the cells. The default is squares with eight neighbours.
    pub neighbours: Option<Topology>,
    /// For rows of text, what symbols other than `#` and `.` stand for.
    pub legend: BTreeMap<String, GroundSpec>,
}

/// A kind of cell as written: `{ solid = true, opaque = false }` or `{ cost = 3 }`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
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

fn check_size(width: usize, height: usize) -> Result<(), String> {
    let most = Grid::MAX_SIDE as usize;
    match width.max(height) {
        _ if width == 0 || height == 0 => Err("the map has no cells".to_owned()),
        side if side > most => Err(format!(
            "the map is {width} × {height}, and the limit is {most} × {most} cells"
        )),
        _ => Ok(()),
    }
}
