//! The grid world, in which everything that happens is declared in a scenario file. None of it is promised yet.
//!
//! `definition` holds a scenario. `lint` and `play` each read that, and `load` makes it from files.

#![allow(missing_docs)]

mod definition;
mod expectation;
mod keys;
mod lint;
mod load;
mod play;

pub use definition::area::Site;
pub use definition::forms::{AmountSpec, CellsSpec};
pub use definition::ids::ActionId;
pub use definition::scene::Scene;

pub use definition::spec::{MapSpec, ScenarioSpec};
pub use expectation::{Verdict, Watch};
pub use keys::exactly_one;
pub use lint::{unrated, unrated_tags};
pub use load::{Changes, GridScenario, ScenarioFile, ScenarioInfo, other_level, site};
pub use play::agent::Order;
pub use play::orders::Refusal;
pub use play::world::GridWorld;
