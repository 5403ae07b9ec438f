//! What an adapter of a kind of world implements (`kind`), and what adapters share.

pub(crate) mod checkpoint;
pub(crate) mod experiment;
pub(crate) mod file_kind;
pub(crate) mod kind;
pub(crate) mod learners;
pub(crate) mod mention;
pub(crate) mod narrator;
pub(crate) mod summary;
pub(crate) mod tally;
pub(crate) mod training;
