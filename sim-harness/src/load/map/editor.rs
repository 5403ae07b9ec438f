//! What Tiled and LDtk levels have in common: deciding what blocks, and becoming a grid.

use std::fmt;

use affect_core::{KeyPath, Name, Problems};
use pathfind::{Cell, Grid, Ground, Topology};
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Level, MapSettings, check_size};
use crate::load::source::Source;
use crate::load::{Diagnostic, Diagnostics};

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

impl MapSettings {
    /// Whether the level's own names and shapes decide what blocks.
    pub(super) fn guesses(&self) -> bool {
        self.solid_layers.is_none() && self.solid_tiles.is_none()
    }

    pub(super) fn is_solid_layer(&self, name: &str) -> bool {
        self.solid_layers
            .iter()
            .flatten()
            .any(|solid| solid == name)
            || self.guesses() && sounds_solid(name)
    }

    pub(super) fn is_solid_tile<'a>(
        &self,
        id: u32,
        mut names: impl Iterator<Item = &'a str>,
    ) -> bool {
        let listed = |tile: TileSpec| {
            self.solid_tiles
                .iter()
                .flatten()
                .any(|solid| *solid == tile)
        };
        listed(TileSpec::Id(id))
            || names.any(|name| {
                listed(TileSpec::Name(name.into())) || self.guesses() && sounds_solid(name)
            })
    }
}

/// Whole words only: `Wall_tops` and `wallpaper` are decoration.
fn sounds_solid(name: &str) -> bool {
    const WORDS: [&str; 8] = [
        "collision",
        "collider",
        "collide",
        "wall",
        "solid",
        "obstacle",
        "blocked",
        "blocking",
    ];
    let name = Name::new(name);
    WORDS.iter().any(|word| {
        ["", "s", " layer", "s layer"]
            .iter()
            .any(|ending| name == *format!("{word}{ending}"))
    })
}

/// A level being read.
pub(super) struct Draft {
    pub(super) width: i32,
    pub(super) height: i32,
    is_solid: Vec<bool>,
    pub(super) marks: Vec<(String, Cell)>,
    /// What `solid_layers` and `solid_tiles` could have named.
    pub(super) layers: Vec<String>,
    pub(super) tiles: Vec<String>,
}

impl Draft {
    pub(super) fn new(width: usize, height: usize, source: &Source) -> Result<Self, Diagnostic> {
        check_size(width, height).map_err(|message| source.fault(None, message))?;
        let is_solid = vec![false; width * height];
        Ok(Self {
            width: width as i32,
            height: height as i32,
            is_solid,
            marks: Vec::new(),
            layers: Vec::new(),
            tiles: Vec::new(),
        })
    }

    /// Those within a box, which may reach off the level.
    pub(super) fn cells(&self, min: Cell, max: Cell) -> impl Iterator<Item = Cell> + use<> {
        let columns = min.x.max(0)..=max.x.min(self.width - 1);
        (min.y.max(0)..=max.y.min(self.height - 1))
            .flat_map(move |y| columns.clone().map(move |x| Cell::new(x, y)))
    }

    pub(super) fn all_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.cells(Cell::new(0, 0), Cell::new(i32::MAX, i32::MAX))
    }

    pub(super) fn block(&mut self, cell: Cell) {
        self.is_solid[(cell.y * self.width + cell.x) as usize] = true;
    }

    /// Marks stop at a million, so that huge objects cannot exhaust memory.
    pub(super) fn mark(&mut self, label: &str, cells: impl Iterator<Item = Cell>) {
        const MOST_MARKS: usize = 1 << 20;
        let room = MOST_MARKS.saturating_sub(self.marks.len());
        self.marks
            .extend(cells.take(room).map(|cell| (label.to_owned(), cell)));
    }

    pub(super) fn finish(
        self,
        topology: Topology,
        settings: &MapSettings,
        source: &Source,
    ) -> Result<Level, Diagnostic> {
        let tiles = settings.solid_tiles.iter().flatten().filter_map(|tile| {
            if let TileSpec::Name(name) = tile {
                Some(name)
            } else {
                None
            }
        });
        settings
            .solid_layers
            .iter()
            .flatten()
            .try_for_each(|name| find("layer", name, &self.layers, source).map(drop))?;
        tiles
            .into_iter()
            .try_for_each(|name| find("kind of tile", name, &self.tiles, source).map(drop))?;
        let mut warnings = Diagnostics::default();
        let is_meant_open = settings.solid_layers.as_ref().is_some_and(Vec::is_empty);
        if !self.is_solid.contains(&true) && !is_meant_open {
            let choices = |noun, names: &[String]| {
                if names.is_empty() {
                    String::new()
                } else {
                    format!("; its {noun} are `{}`", names.join("`, `"))
                }
            };
            let (layers, tiles) = (
                choices("layers", &self.layers),
                choices("named tiles", &self.tiles),
            );
            warnings.add(source.fault(None, format_args!("nothing on this map blocks, so name its solid layers or solid tiles{layers}{tiles}")));
        }
        let ground = |cell: Cell| {
            if self.is_solid[(cell.y * self.width + cell.x) as usize] {
                Ground::SOLID
            } else {
                Ground::OPEN
            }
        };
        let grid = Grid::from_fn(self.width as u32, self.height as u32, topology, ground)
            .map_err(|error| source.fault(None, error))?;
        Ok(Level {
            grid,
            marks: self.marks,
            warnings,
        })
    }
}

/// The position of `name` among those that the file has.
pub(super) fn find(
    kind: &str,
    name: &Name,
    known: &[String],
    source: &Source,
) -> Result<usize, Diagnostic> {
    known
        .iter()
        .position(|known| name == known.as_str())
        .ok_or_else(|| {
            let mut problems = Problems::new();
            problems.unknown(
                &KeyPath::root(),
                kind,
                name.as_str(),
                known.iter().map(String::as_str),
            );
            source.fault(None, problems)
        })
}
