//! What any world of many characters needs: ids, a spatial index, work shared between threads, a budget of
//! searches, walking, and saves. None of it is promised yet.

#![allow(missing_docs)]

mod ids;
mod index;
mod parallel;
mod path;
mod saved;
mod search_budget;
mod workload;

pub use ids::{ById, EntityId, Id, KindId, Names, ZoneId};
pub use index::{Marker, SpatialIndex};
pub use parallel::{CHUNK, Lists, PerThread, for_each_chunk, threads};
pub use path::{Aim, PathFollower, PlannedRoute, RouteScratch, SavedPathFollower, Stuck};
pub use saved::{Misfit, Stored, ensure};
pub use search_budget::{Allowance, SearchBudget, SearchRequest, searches_a_tick};
pub use workload::Workload;
