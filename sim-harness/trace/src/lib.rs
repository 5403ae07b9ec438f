//! The stream of what happened, the trace that is written from it, and explanations from that.
//!
//! A world notes each [`Fact`] once, in a [`Log`]. Stories, JSON lines and sweeps read those records, and so does
//! a [`Tracer`], whose lines `explain` and the page read. `sim-harness` re-exports what is promised of this.

#![allow(missing_docs)]

mod audience;
mod census;
mod describe;
pub mod explain;
mod fact;
mod follower;
mod latest;
pub mod line;
mod log;
mod marks;
mod moods;
mod names;
mod notes;
pub mod prose;
mod pushes;
mod recorder;
mod tracer;
mod world;

pub use audience::{Audience, UnknownCharacter};
pub use describe::Describer;
pub use explain::Explanation;
pub use fact::{Cycle, Decision, Fact, Record, Telling};
pub use log::Log;
pub use moods::MoodFollower;
pub use notes::Notes;
pub use recorder::Trace;
pub use tracer::Tracer;
pub use world::{Being, World};
