//! Training and comparing: who meets whom, in which shard, and what the results show.

pub(crate) mod course;
mod plan;
mod run;
mod shard;
mod statistics;
mod summary;
pub(crate) mod tournament;

pub(crate) use plan::{Design, Experiment, ExperimentSpec, MOST_OF_A_KIND};
pub(crate) use run::stream;
pub(crate) use shard::{Part, Results, Shard};
pub(crate) use statistics::Estimate;
pub(crate) use summary::{Stage, Summary, WinRatios};
