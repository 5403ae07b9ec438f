//! Grid routes that fear, hide and remember.
//!
//! ```
//! use pathfind::{Cell, Grid, Ground, Query, Search, Terrain, Topology};
//!
//! let wall = |cell: Cell| cell.x == 4 && cell.y < 7;
//! let grid = Grid::from_fn(9, 9, Topology::Eight, |cell| if wall(cell) { Ground::SOLID } else { Ground::OPEN })?;
//! let mut search = Search::new();
//! let route = search.find(&grid, &Terrain, Query::new(Cell::new(0, 0), Cell::new(8, 0)))?;
//! assert!(route.reached() && route.cells().contains(&Cell::new(4, 7)));
//! # Ok::<(), pathfind::Error>(())
//! ```

mod cell;
mod costs;
mod error;
mod grid;
mod layers;
mod route;
mod search;
mod sight;
mod topology;
mod waypoints;

pub use affect_core;
pub use cell::Cell;
pub use costs::{CostMap, Costs, Patch, Terrain};
pub use error::Error;
pub use grid::{Grid, Ground};
pub use layers::{
    Blend, Dropped, EmotionMapsSpec, Explanation, Gait, GaitSpec, Impressions, Layer, Routing,
    RoutingSpec, Sightings, SightingsSpec, Spot, VisitedSpec, WeightSpec,
};
pub use route::{Outcome, Route};
pub use search::{DistanceMap, Expansions, Guided, Landmarks, Query, Search};
pub use sight::Isovist;
pub use topology::Topology;
pub use waypoints::Waypoints;
