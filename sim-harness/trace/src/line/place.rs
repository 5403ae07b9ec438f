//! Maps, routes and cost layers as a trace holds them.

use affect_core::{Name, Place, Table};
use pathfind::{Blend, Cell, Grid, Ground, PlaceCosts, Topology};
use serde::{Deserialize, Serialize};

use super::EventSummary;
use crate::prose::{roughly, rounded};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    pub topology: Topology,
    pub size: [u32; 2],
    /// `.` is open, `~` slow, `%` opaque, `=` solid, and `#` both.
    #[serde(flatten)]
    pub(crate) raster: Raster,
    #[serde(default)]
    pub zones: Vec<Zone>,
}

/// A letter for each square of `block` × `block` cells, taken from its middle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Raster {
    pub block: u32,
    pub rows: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub name: Name,
    /// The first cell and the length of each stretch of a row.
    pub runs: Vec<[i32; 3]>,
}

/// What one layer adds to a character's cost of each cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heat {
    pub layer: Name,
    /// The largest amount, up or down.
    pub most: f64,
    /// `.` is 0. The nth of `a` to `t` is `most` × (n / 20)², and `A` to `T` are the same below 0.
    #[serde(flatten)]
    pub(crate) raster: Raster,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub target: Option<Name>,
    pub cells: Vec<Cell>,
    /// There is no way to the target, and this ends as near as one can get.
    #[serde(default, rename = "short", skip_serializing_if = "std::ops::Not::not")]
    pub is_short: bool,
    /// `None` if only terrain counts.
    #[serde(flatten)]
    pub detour: Option<Detour>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waits: Option<Waiting>,
    /// The cells are only the turning points, rounded.
    #[serde(
        default,
        rename = "gridless",
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub is_gridless: bool,
}

/// It stands for about so long before setting out, or it would be seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiting {
    pub watcher: Name,
    pub seconds: f64,
}

/// A route and the shortest one, both under the character's costs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detour {
    pub cost: Cost,
    pub shortest: Cost,
    pub shortest_cells: Vec<Cell>,
    /// The one that does most for this route against the shortest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<RouteMemory>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RouteMemory {
    pub event: EventSummary,
    pub from: f64,
    pub place: [f64; 2],
    /// Below 0 it repels, and above 0 it attracts.
    pub charge: f64,
}

/// A character's cone of sight, and how aware it is of others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Senses {
    pub facing: [f64; 2],
    pub degrees: f64,
    pub range: f64,
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub aware: Table<f64>,
}

/// How a whole crowd feels, traced or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Census {
    /// Each with how many are in it.
    pub moods: Vec<(Name, u64)>,
    /// The side of a square, in cells.
    pub block: u32,
    /// For each square with anyone in it: its column and row, how many they are, and the position of their commonest mood.
    pub squares: Vec<[i64; 4]>,
}

/// `total` is the sum of the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    pub total: f64,
    pub length: f64,
    pub terrain: f64,
    pub layers: Table<f64>,
    pub floor: f64,
}

impl Map {
    const WIDEST: u32 = 1024;

    pub fn of(grid: &Grid, zones: Vec<Zone>) -> Self {
        Self::drawn(grid, |cell| grid.ground(cell), zones)
    }

    /// With the shape of `grid`, and this `ground`.
    pub fn drawn(grid: &Grid, ground: impl Fn(Cell) -> Ground, zones: Vec<Zone>) -> Self {
        let letter = |ground: Ground| match (ground.is_solid(), ground.is_opaque()) {
            (true, true) => '#',
            (true, false) => '=',
            (false, true) => '%',
            (false, false) if ground.multiplier() > 1.0 => '~',
            (false, false) => '.',
        };
        let samples = Samples::of(grid, Self::WIDEST);
        Self {
            topology: grid.topology(),
            size: [grid.width(), grid.height()],
            raster: samples.raster(samples.cells().map(|cell| letter(ground(cell)))),
            zones,
        }
    }
}

impl Zone {
    pub fn new(name: Name, cells: impl Iterator<Item = Cell>) -> Self {
        let (mut cells, mut runs) = (cells.collect::<Vec<_>>(), Vec::<[i32; 3]>::new());
        cells.sort_by_key(|cell| (cell.y, cell.x));
        for cell in cells {
            match runs.last_mut() {
                Some([x, y, length]) if (*x + *length, *y) == (cell.x, cell.y) => *length += 1,
                _ => runs.push([cell.x, cell.y, 1]),
            }
        }
        Self { name, runs }
    }
}

impl Heat {
    const WIDEST: u32 = 64;
    const SHADES: f32 = 20.0;

    /// One for each layer of `costs`.
    pub fn of(grid: &Grid, costs: &Blend<'_>) -> Vec<Self> {
        let samples = Samples::of(grid, Self::WIDEST);
        let layers = costs.shares(Cell::default());
        let mut layers: Vec<_> = layers.map(|(name, _)| (name, Vec::new())).collect();
        for cell in samples.cells() {
            let counts = f32::from(grid.is_open(cell));
            for ((_, amounts), (_, share)) in layers.iter_mut().zip(costs.shares(cell)) {
                amounts.push(share * counts);
            }
        }
        let heat = |(name, amounts): (&str, Vec<f32>)| {
            let most = amounts
                .iter()
                .fold(0.0_f32, |most, amount| most.max(amount.abs()));
            // Roots, so that what is faint still shows beside what is strong.
            let letter =
                |amount: &f32| match ((amount.abs() / most).sqrt() * Self::SHADES).round() as u8 {
                    0 => '.',
                    shade => char::from(if *amount > 0.0 { b'a' } else { b'A' } + shade - 1),
                };
            Self {
                layer: name.into(),
                most: roughly(most),
                raster: samples.raster(amounts.iter().map(letter)),
            }
        };
        layers.into_iter().map(heat).collect()
    }
}

/// The cells that stand for a grid that may be too large to write out.
#[derive(Clone, Copy)]
struct Samples {
    block: u32,
    size: [u32; 2],
}

impl Samples {
    fn of(grid: &Grid, widest: u32) -> Self {
        Self {
            block: grid.width().max(grid.height()).div_ceil(widest).max(1),
            size: [grid.width(), grid.height()],
        }
    }

    fn along(self, axis: usize) -> impl ExactSizeIterator<Item = i32> {
        let side = self.size[axis];
        (0..side.div_ceil(self.block))
            .map(move |step| (step * self.block + self.block / 2).min(side - 1) as i32)
    }

    fn cells(self) -> impl Iterator<Item = Cell> {
        self.along(1)
            .flat_map(move |y| self.along(0).map(move |x| Cell::new(x, y)))
    }

    fn raster(self, mut letters: impl Iterator<Item = char>) -> Raster {
        let row = |_| letters.by_ref().take(self.along(0).len()).collect();
        Raster {
            block: self.block,
            rows: self.along(1).map(row).collect(),
        }
    }
}

impl Route {
    /// One that goes straight between places.
    pub fn between(
        target: &str,
        goal: Place,
        costs: &dyn PlaceCosts,
        taken: &[Place],
        shortest: &[Place],
    ) -> Self {
        let (cost, cells) = (
            |places| Cost::from(&costs.explain_walk(places)),
            |places: &[Place]| places.iter().copied().map(Cell::at).collect(),
        );
        Self {
            target: Some(target.into()),
            cells: cells(taken),
            is_short: taken
                .last()
                .and_then(|end| end.distance_on_floor(goal))
                .is_none_or(|gap| gap > 1.0),
            detour: Some(Detour {
                cost: cost(taken),
                shortest: cost(shortest),
                shortest_cells: cells(shortest),
                memory: None,
            }),
            waits: None,
            is_gridless: true,
        }
    }

    /// What its length is counted in.
    pub fn unit(&self) -> &'static str {
        if self.is_gridless { "units" } else { "cells" }
    }
}

impl Detour {
    pub fn new(costs: &Blend<'_>, taken: &[Cell], shortest: &[Cell]) -> Self {
        Self {
            cost: (&costs.explain(taken)).into(),
            shortest: (&costs.explain(shortest)).into(),
            shortest_cells: shortest.to_vec(),
            memory: None,
        }
    }

    /// Whether it is longer than the shortest by enough to wonder why.
    pub fn is_notable(&self) -> bool {
        self.cost.length > self.shortest.length * 1.1
    }

    /// The layer that counts most against the shortest route, and how much more it adds there.
    pub fn reason(&self) -> Option<(&Name, f64)> {
        let saved =
            |(name, added): (_, &f64)| (name, added - self.cost.layers.get(name).unwrap_or(&0.0));
        let each = self.shortest.layers.iter().map(saved);
        let most = each.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
        // The floor takes back what a layer gives. If only that tells the routes apart, it is the one that gave most.
        let is_hidden = most.1 < 0.05 && self.shortest.floor - self.cost.floor >= 0.05;
        if is_hidden {
            each.min_by(|a, b| a.1.total_cmp(&b.1))
        } else {
            Some(most)
        }
    }
}

impl From<&pathfind::Explanation> for Cost {
    fn from(parts: &pathfind::Explanation) -> Self {
        let layers = parts
            .layers
            .iter()
            .map(|(name, added)| (name.clone(), rounded(*added)));
        Self {
            total: rounded(parts.total()),
            length: rounded(parts.length),
            terrain: rounded(parts.terrain),
            layers: layers.collect(),
            floor: rounded(parts.floor),
        }
    }
}
