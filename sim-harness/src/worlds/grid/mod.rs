//! The grid world, in which everything that happens is declared in a scenario file.
//!
//! `spec` is compiled into a `scene`, which never changes. A `world` plays it: the `stage` holds
//! what all can see, each character's `performer` carries out its brain's leaves against that, and
//! `resolve` applies what comes of them. Threads share the work by `lanes`.

mod action;
mod area;
mod condition;
mod cues;
mod declared;
mod forms;
pub(super) mod ids;
mod index;
mod judge;
mod kind;
mod lanes;
mod layers;
mod legs;
mod lint;
mod log;
mod mail;
mod minds;
mod nerves;
mod orders;
mod outcome;
mod performer;
mod record;
mod resolve;
mod roster;
mod saved;
mod scene;
mod scope;
mod script;
mod searches;
mod spec;
mod stage;
mod teams;
mod tiling;
mod turns;
mod viewpoint;
mod work;
mod workload;
mod world;
mod zone;

pub(crate) use area::Site;
pub(crate) use forms::{AmountSpec, CellsSpec};
pub(crate) use ids::{ActionId, EventKindId, PieceId, ZoneId};
pub(crate) use judge::Verdict;
pub(crate) use lint::{lint, unrated, unrated_tags};
pub(crate) use log::Log;
pub(crate) use orders::Refusal;
pub(crate) use record::{Aim, Balk, Origin, Record, RouteChoice, Voice};
pub(crate) use scene::Scene;
pub(super) use scope::exactly_one;
pub(crate) use spec::{MapSpec, ScenarioSpec};
pub(crate) use work::Order;
pub(crate) use world::World;
