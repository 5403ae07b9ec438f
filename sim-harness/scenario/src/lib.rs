//! A [`Simulation`] plays a scenario file over a population. `sim-harness` re-exports what is promised of this.
//!
//! `definition` holds a scenario. `lint` and `play` each read that, and `load` makes it from files.

#![allow(missing_docs)]

mod definition;
mod expectation;
mod keys;
mod lint;
mod load;
mod play;
mod training;

pub use definition::area::Site;
pub use definition::forms::{AmountSpec, CellsSpec};
pub use definition::ids::ActionId;
pub use definition::scene::Scene;

pub use definition::spec::{MapSpec, ScenarioSpec};
pub use expectation::{Verdict, Watch};
pub use keys::exactly_one;
pub use lint::{unrated, unrated_tags};
pub use load::{Changes, Scenario, ScenarioFile, ScenarioInfo, other_level, scenario, site};
pub use play::activity::Order;
pub use play::format_1::SavedWorld;
pub use play::orders::Refusal;
pub use play::saved::SavedSimulation;
pub use play::simulation::Simulation;
pub use training::{Episode, Rehearsal, Training};
