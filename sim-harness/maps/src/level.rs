//! A loaded map, and the settings that one is read with.

use std::collections::BTreeMap;
use std::fmt;

use affect_core::{Name, OutOfRange};
use affect_load::Diagnostics;
use pathfind::{Cell, Grid, Ground, Topology};
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};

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
    #[doc(hidden)]
    pub longest_side: Option<u32>,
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
    pub(crate) fn ground(self) -> Result<Ground, OutOfRange> {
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

/// A kind of tile, as the editor shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(untagged)
)]
#[non_exhaustive]
pub enum TileSpec {
    /// A tile's id in its tileset, or a value of an LDtk IntGrid.
    Id(u32),
    /// A tile's class or terrain, or the name of an IntGrid value.
    Name(Name),
}

impl<'de> Deserialize<'de> for TileSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl Visitor<'_> for Either {
            type Value = TileSpec;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a tile's id or name")
            }

            fn visit_i64<E: Error>(self, id: i64) -> Result<TileSpec, E> {
                id.try_into()
                    .map(TileSpec::Id)
                    .map_err(|_| E::custom(format_args!("{id} is no tile's id")))
            }

            fn visit_u64<E: Error>(self, id: u64) -> Result<TileSpec, E> {
                self.visit_i64(id.try_into().unwrap_or(i64::MAX))
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<TileSpec, E> {
                Ok(TileSpec::Name(name.into()))
            }
        }

        deserializer.deserialize_any(Either)
    }
}

/// A cell may be marked twice, and each mark holds its label.
pub(crate) const MOST_MARKS: usize = 1 << 20;

pub(crate) fn check_size(
    width: usize,
    height: usize,
    longest_side: Option<u32>,
) -> Result<(), String> {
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
