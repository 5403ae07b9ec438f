//! The grids of several areas as one graph.

use affect_core::{AreaId, Place};

use super::{Graph, Node};
use crate::{Cell, Error, Grid, Ground};

/// A node for each cell of some grids, such as the floors of a house. Join them through [`Linked`](crate::Linked).
#[derive(Clone, Debug)]
pub struct Areas {
    /// Each with its first node.
    grids: Vec<(u32, Grid)>,
    count: u32,
}

impl Areas {
    /// Each grid must be of [another area](Grid::with_area), and together they may have up to 2³² − 1 cells.
    pub fn new(grids: impl IntoIterator<Item = Grid>) -> Result<Self, Error> {
        let mut areas = Self {
            grids: Vec::new(),
            count: 0,
        };
        for grid in grids {
            if areas.grid(grid.area()).is_some() {
                return Err(Error::AreaTwice(grid.area()));
            }
            let count = areas
                .count
                .checked_add(grid.width() * grid.height())
                .ok_or(Error::TooManyCells)?;
            areas
                .grids
                .push((std::mem::replace(&mut areas.count, count), grid));
        }
        Ok(areas)
    }

    /// The grid of an area.
    pub fn grid(&self, area: AreaId) -> Option<&Grid> {
        self.position(area).ok().map(|at| &self.grids[at].1)
    }

    /// The node of the cell that holds `place`.
    pub fn node(&self, place: Place) -> Result<Node, Error> {
        let ((first, grid), cell) = (&self.grids[self.position(place.area())?], Cell::at(place));
        grid.check(cell)?;
        Ok(Node(first + grid.moves.index(cell) as u32))
    }

    /// Changes the cell that holds `place`.
    pub fn set(&mut self, place: Place, ground: Ground) -> Result<(), Error> {
        let at = self.position(place.area())?;
        self.grids[at].1.set(Cell::at(place), ground)
    }

    fn position(&self, area: AreaId) -> Result<usize, Error> {
        let at = self.grids.iter().position(|(_, grid)| grid.area() == area);
        at.ok_or(Error::NoSuchArea(area))
    }

    /// A node beyond the count is off the last grid.
    #[inline]
    fn locate(&self, Node(node): Node) -> Option<(u32, &Grid, Cell)> {
        let (first, grid) =
            self.grids[..self.grids.partition_point(|grid| grid.0 <= node)].last()?;
        let (index, width) = (node - first, grid.width());
        Some((
            *first,
            grid,
            Cell::new((index % width) as i32, (index / width) as i32),
        ))
    }
}

impl Graph for Areas {
    #[inline]
    fn node_count(&self) -> u32 {
        self.count
    }

    #[inline]
    fn place(&self, node: Node) -> Place {
        self.locate(node)
            .map_or_else(Place::default, |(_, grid, cell)| cell.place(grid.area()))
    }

    #[inline]
    fn edges(&self, node: Node) -> impl Iterator<Item = (Node, f32)> {
        self.locate(node)
            .into_iter()
            .flat_map(|(first, grid, cell)| {
                grid.neighbours(cell).map(move |next| {
                    let length = grid.topology().distance(cell, next) as f32
                        * grid.terrain(cell).midpoint(grid.terrain(next));
                    (Node(first + grid.moves.index(next) as u32), length)
                })
            })
    }

    #[inline]
    fn estimate(&self, from: Node, to: Node) -> f32 {
        match self.locate(from).zip(self.locate(to)) {
            Some(((a, grid, from), (b, _, to))) if a == b => {
                grid.topology().distance(from, to) as f32 * grid.least_terrain()
            }
            _ => f32::INFINITY,
        }
    }
}
