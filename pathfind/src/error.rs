//! What the crate refuses.

use affect_core::{AreaId, OutOfRange};
use thiserror::Error;

use crate::{Cell, Node};

/// A request that makes no sense on its grid or graph. An unreachable goal is not one.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum Error {
    /// A grid would be empty or too large.
    #[error("a map cannot be {width} × {height} cells; each side must be from 1 to 8192")]
    #[non_exhaustive]
    Size {
        /// The columns asked for.
        width: u32,
        /// The rows asked for.
        height: u32,
    },
    /// A list does not have one item per cell.
    #[error("the map has {expected} cells, but {found} values were given")]
    #[non_exhaustive]
    Count {
        /// The number of cells.
        expected: usize,
        /// The number of items.
        found: usize,
    },
    /// A cell lies outside the grid.
    #[error("{cell} is off the map, which is {width} × {height} cells counted from 0,0")]
    #[non_exhaustive]
    OffMap {
        /// The cell.
        cell: Cell,
        /// The grid's columns.
        width: u32,
        /// The grid's rows.
        height: u32,
    },
    /// A route was to start in a solid cell.
    #[error("{0} is solid, so no route can start there")]
    SolidStart(Cell),
    /// The system will not give the memory that a search of this grid needs.
    #[error(
        "a search of this map needs {megabytes} MB of memory, which is not to be had; use a smaller map"
    )]
    #[non_exhaustive]
    Memory {
        /// How much it needs.
        megabytes: usize,
    },
    /// A cell's multiplier is out of range.
    #[error("the multiplier of {cell}: {fault}")]
    #[non_exhaustive]
    Multiplier {
        /// The cell.
        cell: Cell,
        /// The number and its range.
        fault: OutOfRange,
    },
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] OutOfRange),
    /// A search was resumed with none under way on a grid like this one.
    #[error("there is no search to resume: none was started, or the map has changed since")]
    NothingToResume,
    /// A node is not in the graph.
    #[error("there is no node {}; the graph has {count}, counted from 0", node.0)]
    #[non_exhaustive]
    NoSuchNode {
        /// The node.
        node: Node,
        /// How many there are.
        count: u32,
    },
    /// An edge's length is negative or NaN.
    #[error("the edge from node {} to node {} has the length {length}; it must be 0 or more", from.0, to.0)]
    #[non_exhaustive]
    Length {
        /// Where it starts.
        from: Node,
        /// Where it ends.
        to: Node,
        /// Its length.
        length: f32,
    },
    /// No grid is of this area.
    #[error("there is no grid of area {}", .0.0)]
    NoSuchArea(AreaId),
    /// Two grids are of this area.
    #[error("two grids are of area {}; give each its own with `with_area`", .0.0)]
    AreaTwice(AreaId),
    /// Some grids are too large to be one graph.
    #[error("the grids have more than 4,294,967,295 cells together")]
    TooManyCells,
}
