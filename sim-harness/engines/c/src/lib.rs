//! Affect's `Simulation` for C, C++ and C#. `README.md` has an example.
//!
//! The doc comments here become those of `include/affect.h` and `csharp/Native.g.cs`.
//!
//! # Safety
//!
//! Every function has the one contract that opens the header: a pointer is null or points to what its type and
//! length say, a handle has not been freed, and a simulation is in one call at a time.

#![expect(clippy::missing_safety_doc, reason = "it is stated once, above")]

mod asking;
mod callbacks;
mod command;
mod cue;
mod members;
mod place;
mod pointers;
mod saves;
mod scenario;
mod simulation;
mod status;
mod step;
mod taking_over;
mod telling;
mod texts;
mod tracing;

pub use {
    asking::*, callbacks::*, command::*, cue::*, members::*, place::*, saves::*, scenario::*,
    simulation::*, status::*, step::*, taking_over::*, telling::*, tracing::*,
};

/// The version of this interface. It rises whenever a function or a struct changes.
pub const AFFECT_VERSION: u32 = 1;

/// The `AFFECT_VERSION` that the library was built with. Call nothing else if it is not the header's.
#[unsafe(no_mangle)]
pub extern "C" fn affect_version() -> u32 {
    AFFECT_VERSION
}
