//! The two games of Peña's thesis (2013), and the experiments on them. `sim-harness` re-exports what is promised of this.

#![allow(missing_docs)]

pub mod battle;
mod chance;
mod choosing;
pub mod duel;
mod limits;

pub use chance::stream;
pub use limits::MOST_OF_A_KIND;
