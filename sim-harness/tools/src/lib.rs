//! The command line: its commands, stories, reports and viewer, with one adapter for each kind of world.
//!
//! Each module uses only those after it: `commands`, `recognise`, `worlds`, `world`, `report`, `io`.

mod commands;
#[cfg(fuzzing)]
mod fuzzing;
mod io;
mod recognise;
mod report;
mod world;
mod worlds;

pub use commands::command_line;
#[cfg(fuzzing)]
pub use fuzzing::run_for_fuzzer;
pub use io::built_in::BuiltIn;
