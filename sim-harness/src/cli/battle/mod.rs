//! Battles on the command line: their files, and tournaments.

pub(super) mod scenario;
pub(super) mod sorts;
pub(super) mod tournament;
