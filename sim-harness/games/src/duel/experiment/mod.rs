//! Comparing learners in the duel: who meets whom, in which shard, and what the results show.

mod plan;
mod run;
mod shard;
mod statistics;
mod summary;

pub use plan::{Design, Experiment, ExperimentSpec};
pub use shard::{Part, Results, Shard};
pub use statistics::Estimate;
pub use summary::{Stage, Summary, WinRatios};
