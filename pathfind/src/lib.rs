//! Routes that fear, hide and remember, on grids and on any other level.
//!
//! A [`Search`] finds the cheapest [`Route`] over a [`Grid`] under any [`Costs`]. A [`Routing`]
//! makes those costs from what a character has felt and seen, and from what it feels now.
//!
//! ```
//! use std::time::Duration;
//!
//! use pathfind::affect_core::{Emotion, Levels, Vocabulary};
//! use pathfind::{Cell, Grid, Ground, Impressions, Query, Routing, Search, Topology};
//!
//! let grid = Grid::from_fn(21, 11, Topology::Eight, |_| Ground::OPEN)?;
//! let spec = toml::from_str("emotion_maps.maps = { fear = -1, joy = 0.5 }")?;
//! let routing = Routing::compile(&spec, &Vocabulary::default())?;
//!
//! // She spends three seconds in terror by the well.
//! let (well, afraid) = (Cell::new(10, 5), Levels::default().with(Emotion::FEAR, 1.0));
//! let mut impressions = Impressions::new();
//! for second in 0..=3 {
//!     impressions.update(&routing, &grid, well, &afraid, Duration::from_secs(second));
//! }
//!
//! // From then on she gives it a wide berth.
//! let mut search = Search::new();
//! let costs = routing.blend(&grid, &afraid, Duration::from_secs(60)).with_impressions(&impressions);
//! let route = search.find(&grid, &costs, Query::new(Cell::new(0, 5), Cell::new(20, 5)))?;
//! assert!(route.reached() && !route.cells().contains(&well));
//! assert_eq!(costs.explain(route.cells()).to_string(), "length 23.31 = 23.31");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | Budgets, several goals, faster and rougher searches | [`Query`], [`Landmarks`] |
//! | Walking at any angle | [`Waypoints`] |
//! | Large units, and doors | [`Clearance`], [`Change`] |
//! | Waypoints, rooms, floors and portals | [`Graph`], [`GraphSearch`], [`Linked`], [`Areas`] |
//! | Continuous places | [`PlaceBlend`] |
//! | Slipping past guards | [`Watcher`], [`Blend::wait`] |
//! | Crowds that approach or flee | [`DistanceMap`] |
//! | Sight | [`Grid::sees`], [`Isovist`] |
//! | Layers | [`RoutingSpec`], [`Impressions`], [`Sightings`], [`Layer`], [`Blend`] |

mod cell;
mod change;
mod clearance;
mod costs;
mod error;
mod graph;
mod grid;
mod layers;
mod place_costs;
mod route;
mod search;
mod sight;
mod topology;
mod waypoints;

pub use affect_core;
pub use cell::Cell;
pub use change::Change;
pub use clearance::Clearance;
pub use costs::{CostMap, Costs, Patch, Terrain};
pub use error::Error;
pub use graph::{Areas, Graph, GraphRoute, GraphSearch, Linked, Node};
pub use grid::{Grid, Ground};
pub use layers::{
    Blend, Dropped, EmotionMapsSpec, Explanation, FeltPlace, Gait, GaitSpec, Impressions, Layer,
    PlaceBlend, Routing, RoutingSpec, Sightings, SightingsSpec, Spot, VisitedSpec, Wait, Watcher,
    WatchersSpec, WeightSpec,
};
pub use place_costs::PlaceCosts;
pub use route::{Outcome, Route};
pub use search::{DistanceMap, Expansions, Guided, Landmarks, Query, Search};
pub use sight::Isovist;
pub use topology::Topology;
pub use waypoints::Waypoints;

#[cfg(doctest)]
#[doc = include_str!("../../docs/routes.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/levels.md")]
struct Levels;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
