//! What Tiled and LDtk levels have in common: deciding what blocks, and becoming a grid.

use std::ops::Range;

use affect_core::{KeyPath, Name, Problems, folded};
use affect_load::{Diagnostic, Diagnostics, Source};
use pathfind::{Cell, Grid, Ground, Topology};

use crate::level::{Level, MOST_MARKS, MapSettings, TileSpec, check_size};

impl MapSettings {
    /// Whether the level's own names and shapes decide what blocks.
    pub(crate) fn guesses(&self) -> bool {
        self.solid_layers.is_none() && self.solid_tiles.is_none()
    }

    pub(crate) fn is_solid_layer(&self, name: &str) -> bool {
        self.solid_layers
            .iter()
            .flatten()
            .any(|solid| solid == name)
            || self.guesses() && sounds_solid(name)
    }

    pub(crate) fn is_solid_id(&self, id: u32) -> bool {
        self.solid_tiles
            .iter()
            .flatten()
            .any(|solid| *solid == TileSpec::Id(id))
    }

    /// Whether tiles block that have this class, terrain, property, tag or value.
    pub(crate) fn is_solid_name(&self, name: &str) -> bool {
        let mut listed = self.solid_tiles.iter().flatten();
        listed.any(|solid| matches!(solid, TileSpec::Name(solid) if solid == name))
            || self.guesses() && sounds_solid(name)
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
    let name: String = folded(name).take(20).collect();
    let mut endings = WORDS.iter().filter_map(|word| name.strip_prefix(word));
    endings.any(|ending| matches!(ending, "" | "s" | "layer" | "slayer"))
}

/// A box of cells, all on the level.
pub(crate) struct Cells {
    columns: Range<i32>,
    rows: Range<i32>,
}

impl Cells {
    pub(crate) fn len(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Cell> {
        let rows = if self.columns.is_empty() {
            0..0
        } else {
            self.rows
        };
        rows.flat_map(move |y| self.columns.clone().map(move |x| Cell::new(x, y)))
    }
}

/// A level being read.
pub(crate) struct Draft {
    width: i32,
    height: i32,
    is_solid: Vec<bool>,
    marks: Vec<(String, Cell)>,
    /// The label of the first object whose marks found no room.
    unmarked: Option<String>,
    /// Cells looked at for objects, counting overlaps and each edge of an outline.
    work: u64,
    /// What `solid_layers` and `solid_tiles` could have named.
    layers: Vec<String>,
    pub(crate) tiles: Vec<String>,
    /// Whether the layer being painted moves with the camera.
    has_parallax: bool,
    /// What could not be placed as it is drawn, each with the position of its layer.
    misplaced: Vec<(usize, &'static str)>,
}

impl Draft {
    pub(crate) fn new(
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
            has_parallax: false,
            misplaced: Vec::new(),
        })
    }

    /// Those within a box, which may reach off the level.
    pub(crate) fn cells(&self, min: Cell, max: Cell) -> Cells {
        Cells {
            columns: min.x.max(0)..max.x.min(self.width - 1) + 1,
            rows: min.y.max(0)..max.y.min(self.height - 1) + 1,
        }
    }

    /// A few lines can pile up objects that take hours to paint.
    pub(crate) fn spend(&mut self, cells: usize) -> Result<(), String> {
        const MOST_WORK: u64 = 1 << 26;
        self.work = self.work.saturating_add(cells as u64);
        if self.work > MOST_WORK {
            return Err(format!(
                "the objects are too many or too large: the limit is {MOST_WORK} cells, counting overlaps, and in Tiled each edge of an outline"
            ));
        }
        Ok(())
    }

    pub(crate) fn has(&self, cell: Cell) -> bool {
        (0..self.width).contains(&cell.x) && (0..self.height).contains(&cell.y)
    }

    pub(crate) fn begin_layer(&mut self, name: &str, has_parallax: bool) {
        self.layers.push(name.to_owned());
        self.has_parallax = has_parallax;
    }

    /// Warns, once, that the layer being painted has this `fault`.
    pub(crate) fn misplace(&mut self, fault: &'static str) {
        const ENOUGH: usize = 20;
        let note = (self.layers.len() - 1, fault);
        if self.misplaced.len() < ENOUGH && !self.misplaced.contains(&note) {
            self.misplaced.push(note);
        }
    }

    fn note_placing(&mut self, is_on_level: bool) {
        if !is_on_level {
            self.misplace("has walls or marks that lie off the map, which are left out");
        } else if self.has_parallax {
            self.misplace("has parallax, so its walls and marks are placed as if it had none");
        }
    }

    pub(crate) fn block(&mut self, cell: Cell) {
        self.note_placing(self.has(cell));
        if self.has(cell) {
            self.is_solid[(cell.y * self.width + cell.x) as usize] = true;
        }
    }

    /// An object is marked whole or not at all, so that a huge one crowds out no other.
    pub(crate) fn paint(
        &mut self,
        cells: impl Iterator<Item = Cell>,
        label: Option<&str>,
        is_solid: bool,
    ) {
        const LONGEST_LABEL: usize = 256;
        let (room, mut marked) = (MOST_MARKS - self.marks.len(), Vec::new());
        let mut cells = cells.peekable();
        self.note_placing(cells.peek().is_some());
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

    pub(crate) fn finish(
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
        for &(layer, fault) in &self.misplaced {
            warnings.add(source.fault(
                None,
                format_args!("the layer `{:.80}` {fault}", self.layers[layer]),
            ));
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
pub(crate) fn find(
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
