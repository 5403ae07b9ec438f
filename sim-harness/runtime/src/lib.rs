//! Many characters in a game's space: a [`Population`].
//!
//! `sim-harness` re-exports what is promised of this. The rest serves the worlds that are built on it.

#![allow(missing_docs)]

mod agent;
mod chunk;
mod clock;
mod command;
mod contagion;
mod error;
mod event_queue;
mod executor;
mod facing;
mod focus;
mod hearing;
mod ids;
mod index;
mod kind;
mod leaves;
#[cfg(feature = "navmesh")]
mod navmesh;
mod occurrence;
mod output;
mod path;
mod perception;
mod population;
mod roster;
mod saved_rng;
mod schedule;
mod search_budget;
mod senses;
mod space;
mod stored;
mod truth;
mod turn;
mod walk;
mod way;
mod workload;

pub use agent::{Agent, SavedAgent, SavedStressState, absolute_leaf, relative_leaf};
pub use chunk::CHUNK;
pub use command::{Arguments, Command, CommandId, Issued};
pub use error::{Error, Loss};
pub use executor::Executor;
#[cfg(feature = "rayon")]
pub use executor::Rayon;
pub use facing::Facing;
pub use focus::Focus;
pub use ids::{ById, EntityId, Id, KindId, Names, ZoneId};
pub use index::Marker;
pub use kind::{Class, Kind};
#[cfg(feature = "navmesh")]
pub use navmesh::{MeshError, NavMesh};
pub use occurrence::{Announcement, Occurrence};
pub use output::{Cue, Output};
pub use path::{Aim, SavedPathFollower, Stuck};
pub use perception::{Contact, Perception};
pub use population::{
    Member, MemberMut, Population, PopulationState, SavedMember, SavedPopulation,
};
pub use roster::{Entity, Presence, Roster};
pub use senses::Senses;
pub use space::{Navigator, OpenSpace, Space};
pub use stored::{LARGEST_COUNT, Misfit, OneByOne, Stored, ensure};
pub use truth::Truth;
pub use turn::{Thinker, Turn};
pub use walk::{Gait, NEXT_TO, Walk, is_same_spot, on_cell};
pub use workload::Workload;
