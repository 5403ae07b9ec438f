//! Costs measured beforehand from a few far-flung cells, which make for much better estimates (ALT).

use std::fmt;

use affect_core::OutOfRange;

use super::aim::Aim;
use super::{DistanceMap, Search};
use crate::costs::{confine, least_of};
use crate::grid::Fingerprint;
use crate::{Cell, CostMap, Costs, Error, Grid, Patch, Terrain};

/// A copy of costs that stay put, with tables that speed up exact searches over them. Use it in their place.
///
/// The tables take 4 bytes a cell for each landmark. On a grid that has changed they are ignored,
/// and routes stay exact.
#[derive(Clone)]
pub struct Landmarks {
    costs: CostMap,
    grid: Fingerprint,
    width: usize,
    groups_per_cell: usize,
    tables: Vec<Group>,
    /// Just under 1: it shrinks estimates by more than the rounding of the tables can add.
    trust: f64,
}

/// The costs from as many landmarks as are compared at once.
type Group = [f32; 8];

/// [`Landmarks`] under further costs, which multiply theirs and may change from search to search.
#[derive(Clone, Copy)]
pub struct Guided<'a> {
    landmarks: &'a Landmarks,
    costs: &'a dyn Costs,
}

impl Landmarks {
    /// Places `count` landmarks, from 1 to 64 and rounded up to a multiple of 8, in each region of the grid.
    /// Each takes one flood of the whole grid; 16 is a good number.
    pub fn new(
        search: &mut Search,
        grid: &Grid,
        costs: &dyn Costs,
        count: usize,
    ) -> Result<Self, Error> {
        let groups_per_cell = OutOfRange::check(count, 1..=64)?.div_ceil(8);
        let least = least_of(costs);
        let costs = CostMap::from_fn(grid, |cell| confine(costs.multiplier(cell), least))?;
        let cells = grid.width() as usize * grid.height() as usize;
        let mut tables = vec![Group::default(); cells * groups_per_cell];
        let mut flood = |heights: &[f32]| {
            DistanceMap::flood(
                search,
                grid,
                &costs,
                summits(grid, heights).map(|cell| (cell, 0.0)),
            )
        };
        let heights = |map: DistanceMap| {
            grid.cells()
                .map(move |cell| map.value(cell).unwrap_or(0.0) as f32)
        };

        // Each landmark goes as far as can be from those before it, and the first from anywhere.
        let mut remoteness: Vec<f32> = heights(flood(&vec![0.0; cells])).collect();
        for landmark in 0..groups_per_cell * 8 {
            let measured = heights(flood(&remoteness));
            for ((height, remoteness), groups) in measured
                .zip(&mut remoteness)
                .zip(tables.chunks_exact_mut(groups_per_cell))
            {
                groups[landmark / 8][landmark % 8] = height;
                *remoteness = if landmark == 0 {
                    height
                } else {
                    remoteness.min(height)
                };
            }
        }
        let rounding =
            2.0 * f32::EPSILON * tables.as_flattened().iter().copied().fold(0.0, f32::max);
        let trust = (1.0 - f64::from(rounding / (costs.least() * grid.least_terrain()))).max(0.0);
        Ok(Self {
            costs,
            grid: grid.fingerprints.movement,
            width: grid.width() as usize,
            groups_per_cell,
            tables,
            trust,
        })
    }

    /// These costs times `costs`. Landmarks made over [`Terrain`] can so guide any character's [`Blend`](crate::Blend).
    pub fn under<'a>(&'a self, costs: &'a dyn Costs) -> Guided<'a> {
        Guided {
            landmarks: self,
            costs,
        }
    }

    /// Whether the tables were made for a grid just like this one. If not, make new ones.
    pub fn fits(&self, grid: &Grid) -> bool {
        self.grid == grid.fingerprints.movement
    }

    #[inline(always)]
    fn groups(&self, cell: Cell) -> &[Group] {
        &self.tables[(cell.y as usize * self.width + cell.x as usize) * self.groups_per_cell..]
            [..self.groups_per_cell]
    }
}

/// The highest cell of each region, and of equals the first.
fn summits(grid: &Grid, heights: &[f32]) -> impl Iterator<Item = Cell> + use<> {
    let mut summits: Vec<Option<(f32, Cell)>> = Vec::new();
    for (cell, &height) in grid
        .cells()
        .zip(heights)
        .filter(|&(cell, _)| grid.is_open(cell))
    {
        let region = grid.region(cell);
        summits.resize(summits.len().max(region + 1), None);
        if summits[region].is_none_or(|(highest, _)| height > highest) {
            summits[region] = Some((height, cell));
        }
    }
    summits.into_iter().flatten().map(|(_, cell)| cell)
}

/// One goal, estimated by the better of `plain` and the triangle inequality over the landmarks.
pub(super) struct Triangulated<'a, A> {
    plain: A,
    landmarks: &'a Landmarks,
    goal: &'a [Group],
    scale: f64,
}

impl<'a> Guided<'a> {
    /// `None` if the tables are stale. Estimates are multiplied by `haste`.
    pub(super) fn aim<A>(
        self,
        grid: &Grid,
        goal: Cell,
        plain: A,
        haste: f64,
    ) -> Option<Triangulated<'a, A>> {
        let Self { landmarks, costs } = self;
        let scale = landmarks.trust * f64::from(least_of(costs)) * haste;
        landmarks.fits(grid).then(|| Triangulated {
            plain,
            landmarks,
            goal: landmarks.groups(goal),
            scale,
        })
    }
}

impl<A: Aim> Aim for Triangulated<'_, A> {
    #[inline(always)]
    fn estimate(&self, cell: Cell) -> f64 {
        // Unlike `max`, this is one vector instruction.
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        let mut gaps = Group::default();
        for (here, there) in self.landmarks.groups(cell).iter().zip(self.goal) {
            gaps =
                std::array::from_fn(|lane| greater(gaps[lane], (here[lane] - there[lane]).abs()));
        }
        let gaps: [f32; 4] = std::array::from_fn(|lane| greater(gaps[lane], gaps[lane + 4]));
        let bound = f64::from(greater(
            greater(gaps[0], gaps[2]),
            greater(gaps[1], gaps[3]),
        )) * self.scale;
        let plain = self.plain.estimate(cell);
        if bound > plain { bound } else { plain }
    }

    #[inline(always)]
    fn is_goal(&self, cell: Cell) -> bool {
        self.plain.is_goal(cell)
    }
}

impl Costs for Landmarks {
    fn multiplier(&self, cell: Cell) -> f32 {
        self.costs.multiplier(cell)
    }

    fn least(&self) -> f32 {
        self.costs.least()
    }

    fn is_uniform(&self) -> bool {
        self.costs.is_uniform()
    }

    fn fill(&self, patch: &mut Patch) {
        self.costs.fill(patch);
    }

    fn guided(&self) -> Option<Guided<'_>> {
        Some(self.under(&Terrain))
    }
}

impl Costs for Guided<'_> {
    fn multiplier(&self, cell: Cell) -> f32 {
        self.landmarks.multiplier(cell) * confine(self.costs.multiplier(cell), least_of(self.costs))
    }

    fn least(&self) -> f32 {
        self.landmarks.least() * least_of(self.costs)
    }

    fn is_uniform(&self) -> bool {
        self.landmarks.is_uniform() && self.costs.is_uniform()
    }

    fn excess(&self) -> f32 {
        self.costs.excess()
    }

    fn fill(&self, patch: &mut Patch) {
        let (mut further, least) = (patch.clone(), least_of(self.costs));
        self.costs.fill(&mut further);
        self.landmarks.fill(patch);
        for (value, &further) in patch
            .values
            .as_flattened_mut()
            .iter_mut()
            .zip(further.values.as_flattened())
        {
            *value *= confine(further, least);
        }
    }

    fn guided(&self) -> Option<Guided<'_>> {
        Some(*self)
    }
}

impl fmt::Debug for Landmarks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Landmarks({})", self.groups_per_cell * 8)
    }
}

impl fmt::Debug for Guided<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Guided")
            .field(self.landmarks)
            .finish_non_exhaustive()
    }
}
