//! What Tiled and LDtk levels have in common: deciding what blocks, and becoming a grid.

use std::fmt;
use std::ops::Range;

use affect_core::{KeyPath, Name, Problems};
use pathfind::{Cell, Grid, Ground, Topology};
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Level, MOST_MARKS, MapSettings, check_size};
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

/// A box of cells, all on the level.
pub(super) struct Cells {
    columns: Range<i32>,
    rows: Range<i32>,
}

impl Cells {
    pub(super) fn len(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Cell> {
        let rows = if self.columns.is_empty() {
            0..0
        } else {
            self.rows
        };
        rows.flat_map(move |y| self.columns.clone().map(move |x| Cell::new(x, y)))
    }
}

/// A level being read.
pub(super) struct Draft {
    pub(super) width: i32,
    pub(super) height: i32,
    is_solid: Vec<bool>,
    marks: Vec<(String, Cell)>,
    /// The label of the first object whose marks found no room.
    unmarked: Option<String>,
    /// Cells looked at for objects, counting overlaps and each edge of an outline.
    work: u64,
    /// What `solid_layers` and `solid_tiles` could have named.
    pub(super) layers: Vec<String>,
    pub(super) tiles: Vec<String>,
}

impl Draft {
    pub(super) fn new(
        width: usize,
        height: usize,
        source: &Source,
        settings: &MapSettings,
    ) -> Result<Self, Diagnostic> {
        check_size(width, height, settings.longest_side)
            .map_err(|message| source.fault(None, message))?;
        let is_solid = vec![false; width * height];
        Ok(Self {
            width: width as i32,
            height: height as i32,
            is_solid,
            marks: Vec::new(),
            unmarked: None,
            work: 0,
            layers: Vec::new(),
            tiles: Vec::new(),
        })
    }

    /// Those within a box, which may reach off the level.
    pub(super) fn cells(&self, min: Cell, max: Cell) -> Cells {
        Cells {
            columns: min.x.max(0)..max.x.min(self.width - 1) + 1,
            rows: min.y.max(0)..max.y.min(self.height - 1) + 1,
        }
    }

    /// A few lines can pile up objects that take hours to paint.
    pub(super) fn spend(&mut self, cells: usize) -> Result<(), String> {
        const MOST_WORK: u64 = 1 << 26;
        self.work = self.work.saturating_add(cells as u64);
        if self.work > MOST_WORK {
            return Err(format!(
                "the objects are too many or too large: the limit is {MOST_WORK} cells, counting overlaps, and in Tiled each edge of an outline"
            ));
        }
        Ok(())
    }

    pub(super) fn block(&mut self, cell: Cell) {
        self.is_solid[(cell.y * self.width + cell.x) as usize] = true;
    }

    /// An object is marked whole or not at all, so that a huge one crowds out no other.
    pub(super) fn paint(
        &mut self,
        cells: impl Iterator<Item = Cell>,
        label: Option<&str>,
        is_solid: bool,
    ) {
        const LONGEST_LABEL: usize = 256;
        let (room, mut marked) = (MOST_MARKS - self.marks.len(), Vec::new());
        for cell in cells {
            if is_solid {
                self.block(cell);
            }
            if label.is_some() && marked.len() <= room {
                marked.push(cell);
            }
        }
        match label {
            Some(label) if marked.len() > room || label.len() > LONGEST_LABEL => {
                self.unmarked.get_or_insert_with(|| label.to_owned());
            }
            Some(label) => self
                .marks
                .extend(marked.into_iter().map(|cell| (label.to_owned(), cell))),
            None => {}
        }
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
        if let Some(label) = self.unmarked {
            warnings.add(source.fault(None, format_args!("`{label:.80}` marks nothing: the limit is {MOST_MARKS} marked cells, with names of 256 bytes")));
        }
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
