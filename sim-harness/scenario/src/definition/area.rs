//! Sets of cells: zones, and where characters start.

use affect_core::{KeyPath, Problems};
use pathfind::{Cell, Grid};
use rand::{Rng, RngExt};

use super::forms::ShapeSpec;
use super::tiling::Tiling;

#[derive(Clone, Debug)]
pub enum Area {
    /// Both corners included. A rectangle may be the whole of a huge map, so its cells are not listed.
    Rectangle { min: Cell, max: Cell },
    /// Sorted, and never empty.
    Cells(Vec<Cell>),
    /// An area of the first block, and its copy in every other.
    Repeated(Box<Area>, Tiling),
}

/// The map that a scenario was written for, and perhaps another that it is played on.
#[derive(Debug)]
pub struct Site {
    pub grid: Grid,
    pub marks: Vec<(String, Cell)>,
    /// `grid` is not the map that the cells were chosen on, so those that do not fit it are moved.
    pub is_foreign: bool,
}

impl Site {
    pub fn has_mark(&self, mark: &str) -> bool {
        self.marked(mark).next().is_some()
    }

    fn marked(&self, mark: &str) -> impl Iterator<Item = Cell> {
        // Letters on a map differ by case; longer labels are names.
        let name = (mark.chars().count() > 1).then(|| affect_core::Name::new(mark));
        let is_meant =
            move |label: &str| label == mark || name.as_ref().is_some_and(|name| name == label);
        (self.marks.iter())
            .filter(move |(label, _)| is_meant(label))
            .map(|&(_, cell)| cell)
    }

    pub fn cell(&self, cell: Cell, path: &KeyPath, problems: &mut Problems) -> Option<Area> {
        self.rectangle(cell, cell, path, problems)
    }

    pub fn shape(&self, spec: &ShapeSpec, path: &KeyPath, problems: &mut Problems) -> Option<Area> {
        match spec {
            ShapeSpec {
                from: Some(from),
                to: Some(to),
                mark: None,
            } => self.rectangle(*from, *to, path, problems),
            ShapeSpec {
                from: None,
                to: None,
                mark: Some(mark),
            } => {
                let mut cells: Vec<Cell> = self.marked(mark).collect();
                cells.sort_unstable();
                if cells.is_empty() {
                    let mut labels: Vec<&str> =
                        self.marks.iter().map(|(label, _)| label.as_str()).collect();
                    labels.sort_unstable();
                    labels.dedup();
                    problems.unknown(&path.key("mark"), "mark", mark, labels);
                    return None;
                }
                Some(self.fitted(Area::Cells(cells)))
            }
            _ => problems.check(path, Err("give either `from` and `to`, or `mark`")),
        }
    }

    fn rectangle(&self, a: Cell, b: Cell, path: &KeyPath, problems: &mut Problems) -> Option<Area> {
        let (width, height) = (self.grid.width(), self.grid.height());
        if let Some(outside) = [a, b]
            .into_iter()
            .find(|&cell| !self.is_foreign && !self.grid.contains(cell))
        {
            return problems.check(
                path,
                Err(format!(
                    "{outside} is off the map, which is {width} × {height}"
                )),
            );
        }
        let onto_map = |x, y| onto(&self.grid, x, y);
        Some(self.fitted(Area::Rectangle {
            min: onto_map(a.x.min(b.x), a.y.min(b.y)),
            max: onto_map(a.x.max(b.x), a.y.max(b.y)),
        }))
    }

    fn fitted(&self, area: Area) -> Area {
        let moved = |cell| self.grid.nearest_open(cell).unwrap_or_default();
        match area {
            _ if !self.is_foreign => area,
            Area::Repeated(..) => area,
            Area::Rectangle { .. } if area.has_open_cell(&self.grid) => area,
            Area::Rectangle { min, max } => Area::Cells(vec![moved(Cell::new(
                min.x.midpoint(max.x),
                min.y.midpoint(max.y),
            ))]),
            Area::Cells(mut cells) => {
                cells.iter_mut().for_each(|cell| *cell = moved(*cell));
                cells.sort_unstable();
                Area::Cells(cells)
            }
        }
    }
}

impl Area {
    /// The square that reaches `range` from `centre`, as far as it lies on the grid.
    pub(crate) fn around(centre: Cell, range: f32, grid: &Grid) -> Self {
        let corner = |reach: i32| {
            onto(
                grid,
                centre.x.saturating_add(reach),
                centre.y.saturating_add(reach),
            )
        };
        Self::Rectangle {
            min: corner(-range as i32),
            max: corner(range as i32),
        }
    }

    /// This area of one block, in all of them.
    pub(crate) fn repeated(self, tiling: Option<Tiling>) -> Self {
        match tiling {
            Some(tiling) => Self::Repeated(Box::new(self), tiling),
            None => self,
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.len()).map(|position| self.nth(position))
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        match self {
            Self::Rectangle { min, max } => {
                (min.x..=max.x).contains(&cell.x) && (min.y..=max.y).contains(&cell.y)
            }
            Self::Cells(cells) => cells.binary_search(&cell).is_ok(),
            Self::Repeated(first, tiling) => tiling
                .block_at(cell)
                .is_some_and(|block| first.contains(block.inward(cell))),
        }
    }

    pub(crate) fn has_open_cell(&self, grid: &Grid) -> bool {
        match self {
            Self::Repeated(first, _) => first.has_open_cell(grid),
            _ => self.cells().any(|cell| grid.is_open(cell)),
        }
    }

    /// The cell nearest to `from` as the crow flies.
    pub(crate) fn nearest(&self, from: Cell, grid: &Grid) -> Cell {
        match self {
            Self::Rectangle { min, max } => {
                Cell::new(from.x.clamp(min.x, max.x), from.y.clamp(min.y, max.y))
            }
            Self::Cells(cells) => {
                // No cell in a column beyond the distance of the one beside `from` can be nearer.
                let beside = cells[cells
                    .partition_point(|&cell| cell < from)
                    .min(cells.len() - 1)];
                let reach = grid.topology().range(from, beside) as i32;
                let first = cells.partition_point(|cell| cell.x < from.x.saturating_sub(reach));
                let columns = cells[first..]
                    .iter()
                    .take_while(|cell| cell.x <= from.x.saturating_add(reach));
                nearest_of(columns.copied(), from, grid).unwrap_or(beside)
            }
            Self::Repeated(first, tiling) => {
                let copies = tiling.blocks_around(from);
                let each =
                    copies.map(|block| block.outward(first.nearest(block.inward(from), grid)));
                nearest_of(each, from, grid).unwrap_or(from)
            }
        }
    }

    /// The nearest cell that can be walked to from `from`, or else just the nearest.
    pub(crate) fn entrance(&self, from: Cell, grid: &Grid) -> Cell {
        let nearest = self.nearest(from, grid);
        if grid.connected(from, nearest) {
            return nearest;
        }
        let is_connected = |&cell: &Cell| grid.connected(from, cell);
        match self {
            Self::Repeated(first, tiling) => {
                let copies = tiling.blocks_around(from);
                let cells =
                    copies.flat_map(|block| first.cells().map(move |cell| block.outward(cell)));
                nearest_of(cells.filter(is_connected), from, grid)
            }
            _ => nearest_of(self.cells().filter(is_connected), from, grid),
        }
        .unwrap_or(nearest)
    }

    /// A random cell of those that `accept` takes, in the block that holds `from`.
    pub(crate) fn pick(
        &self,
        from: Cell,
        rng: &mut (impl Rng + ?Sized),
        accept: impl Fn(Cell) -> bool,
    ) -> Option<Cell> {
        let block = match self {
            Self::Repeated(_, tiling) => tiling.block_at(from)?.number,
            _ => 0,
        };
        self.pick_in(block, rng, accept)
    }

    /// The same, in the block of this number.
    pub(crate) fn pick_in(
        &self,
        block: usize,
        rng: &mut (impl Rng + ?Sized),
        accept: impl Fn(Cell) -> bool,
    ) -> Option<Cell> {
        let Self::Repeated(first, tiling) = self else {
            return self.draw(rng, accept);
        };
        let block = tiling.block(block);
        let drawn = first.draw(rng, |cell| accept(block.outward(cell)));
        drawn.map(|cell| block.outward(cell))
    }

    fn draw(&self, rng: &mut (impl Rng + ?Sized), accept: impl Fn(Cell) -> bool) -> Option<Cell> {
        const TRIES: usize = 32;
        // Drawn as `u32`, because `usize` differs between platforms.
        let mut draw = || rng.random_range(0..self.len() as u32) as usize;
        let drawn = (0..TRIES)
            .map(|_| self.nth(draw()))
            .find(|&cell| accept(cell));
        drawn.or_else(|| {
            let first = draw();
            (first..self.len())
                .chain(0..first)
                .map(|position| self.nth(position))
                .find(|&cell| accept(cell))
        })
    }

    fn len(&self) -> usize {
        match self {
            Self::Rectangle { min, max } => {
                (max.x - min.x + 1) as usize * (max.y - min.y + 1) as usize
            }
            Self::Cells(cells) => cells.len(),
            Self::Repeated(first, tiling) => first.len() * tiling.blocks,
        }
    }

    fn nth(&self, position: usize) -> Cell {
        match self {
            Self::Rectangle { min, max } => {
                let (position, width) = (position as i32, max.x - min.x + 1);
                Cell::new(min.x + position % width, min.y + position / width)
            }
            Self::Cells(cells) => cells[position],
            Self::Repeated(first, tiling) => tiling
                .block(position / first.len())
                .outward(first.nth(position % first.len())),
        }
    }
}

fn onto(grid: &Grid, x: i32, y: i32) -> Cell {
    Cell::new(
        x.clamp(0, grid.width() as i32 - 1),
        y.clamp(0, grid.height() as i32 - 1),
    )
}

fn nearest_of(cells: impl Iterator<Item = Cell>, from: Cell, grid: &Grid) -> Option<Cell> {
    let range = |&cell: &Cell| grid.topology().range(from, cell);
    cells.min_by(|a, b| range(a).total_cmp(&range(b)))
}
