//! A map that grows with its `population`: one block, repeated in rows.

use affect_core::{KeyPath, Problems};
use pathfind::{Cell, Grid, Ground, Topology};

use super::spec::ScenarioSpec;

/// To a fuzzer, a great crowd would look like a hang.
pub(crate) const MOST_ENTITIES: usize = if cfg!(fuzzing) { 100 } else { 1_000_000 };

/// How blocks lie: row by row, in as square a town as they make. The last row may be short.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    /// Of one block, in cells.
    width: i32,
    height: i32,
    columns: i32,
    pub(crate) blocks: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub(crate) number: usize,
    corner: Cell,
}

impl Block {
    /// A cell of the town, counted from this block's corner.
    pub(crate) fn inward(self, cell: Cell) -> Cell {
        Cell::new(cell.x - self.corner.x, cell.y - self.corner.y)
    }

    /// This block's copy of a cell of the first.
    pub(crate) fn outward(self, cell: Cell) -> Cell {
        Cell::new(cell.x + self.corner.x, cell.y + self.corner.y)
    }
}

impl Tiling {
    fn new(block: &Grid, blocks: usize) -> Result<Self, String> {
        let (width, height) = (block.width() as usize, block.height() as usize);
        let (count, lines) = match block.topology() {
            Topology::HexOddColumns | Topology::HexEvenColumns => (width, "columns"),
            _ => (height, "rows"),
        };
        if block.topology().is_hex() && count % 2 == 1 {
            return Err(format!(
                "a map of hexagons can be repeated only if it has an even number of {lines}"
            ));
        }
        let most = Grid::MAX_SIDE as usize;
        let room = (most / width) * (most / height);
        if blocks > room {
            return Err(format!(
                "this many characters need {blocks} copies of the {width} × {height} map, and only {room} fit within the limit of {most} × {most} cells"
            ));
        }
        let square = (blocks as f64 * height as f64 / width as f64).sqrt().ceil() as usize;
        let columns = square.clamp(blocks.div_ceil(most / height), blocks.min(most / width));
        Ok(Self {
            width: width as i32,
            height: height as i32,
            columns: columns as i32,
            blocks,
        })
    }

    pub(crate) fn block(self, number: usize) -> Block {
        let (column, row) = (number as i32 % self.columns, number as i32 / self.columns);
        Block {
            number,
            corner: Cell::new(column * self.width, row * self.height),
        }
    }

    pub(crate) fn block_at(self, cell: Cell) -> Option<Block> {
        self.block_in(cell.x / self.width, cell.y / self.height)
    }

    /// The block that holds `cell` and those that touch it. The nearest copy of any cell is in one of them.
    pub(crate) fn blocks_around(self, cell: Cell) -> impl Iterator<Item = Block> {
        let (column, row) = (cell.x / self.width, cell.y / self.height);
        (0..9).filter_map(move |step| self.block_in(column + step % 3 - 1, row + step / 3 - 1))
    }

    fn block_in(self, column: i32, row: i32) -> Option<Block> {
        let number = usize::try_from(row * self.columns + column).ok()?;
        ((0..self.columns).contains(&column) && number < self.blocks).then(|| Block {
            number,
            corner: Cell::new(column * self.width, row * self.height),
        })
    }
}

/// Works out a scenario's counts and its map from those of one block.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// `None` if one block is all.
    pub(crate) tiling: Option<Tiling>,
    /// How many characters the counts add up to, and how many there are to be.
    scale: Option<(u64, u64)>,
    /// The counts of the characters so far.
    counted: u64,
}

impl Layout {
    /// `block` is `None` if the map is faulty.
    pub(crate) fn plan(spec: &ScenarioSpec, block: Option<&Grid>, problems: &mut Problems) -> Self {
        let (Some(population), Some(block)) = (spec.population, block) else {
            return Self::default();
        };
        let counts = spec
            .characters
            .iter()
            .map(|(_, character)| character.count().unwrap_or(1));
        let in_a_block: u64 = counts.map(u64::from).sum();
        let tiling = match population {
            0 => Err("there must be at least 1 character".to_owned()),
            _ if population > MOST_ENTITIES as u64 => {
                Err("the limit is a million characters".to_owned())
            }
            _ if in_a_block == 0 => Err("the scenario has no character to make more of".to_owned()),
            _ if population <= in_a_block => Ok(None),
            _ => Tiling::new(block, population.div_ceil(in_a_block) as usize).map(Some),
        };
        let tiling = problems.check(&KeyPath::root().key("population"), tiling);
        Self {
            tiling: tiling.flatten(),
            scale: tiling.map(|_| (in_a_block, population)),
            counted: 0,
        }
    }

    /// For the next kind of character, how many there are in a full block and how many in all.
    /// The last block gets what is left of the population, in the same proportions.
    pub(crate) fn characters(&mut self, count: Option<u32>) -> [usize; 2] {
        let count = u64::from(count.unwrap_or(1));
        let before = self.counted;
        self.counted += count;
        let all = self.scale.map_or(count, |(in_a_block, population)| {
            let left_for = |counted: u64| {
                (counted.saturating_mul(population % in_a_block)).div_ceil(in_a_block)
            };
            count * (population / in_a_block) + left_for(self.counted) - left_for(before)
        });
        [count as usize, all as usize]
    }

    /// The same for a kind of thing, which every block has in full.
    pub(crate) fn things(&self, count: Option<u32>) -> [usize; 2] {
        let count = count.unwrap_or(1) as usize;
        [
            count,
            count.saturating_mul(self.tiling.map_or(1, |tiling| tiling.blocks)),
        ]
    }

    /// The whole map. Where the last row has no block it is solid.
    pub(crate) fn build(&self, block: Grid, problems: &mut Problems) -> Option<Grid> {
        let Some(tiling) = self.tiling else {
            return Some(block);
        };
        // A great town takes a while to build, and a refusal should be quick.
        if !problems.is_empty() {
            return None;
        }
        let (columns, blocks) = (tiling.columns as u32, tiling.blocks as u32);
        let (width, height) = (
            columns * block.width(),
            blocks.div_ceil(columns) * block.height(),
        );
        let ground = |cell| {
            tiling
                .block_at(cell)
                .map_or(Ground::SOLID, |copy| block.ground(copy.inward(cell)))
        };
        problems.check(
            &KeyPath::root().key("population"),
            Grid::from_fn(width, height, block.topology(), ground),
        )
    }
}
