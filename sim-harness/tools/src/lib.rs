//! The command line: its commands, and one adapter for each kind of world.
//!
//! Each module uses only those after it: `commands`, `recognise`, `worlds`, `world`, `io`.

mod commands;
#[cfg(fuzzing)]
mod fuzzing;
mod io;
mod recognise;

mod world;
mod worlds;

pub use commands::command_line;
#[cfg(fuzzing)]
pub use fuzzing::run_for_fuzzer;
pub use io::built_in::BuiltIn;
