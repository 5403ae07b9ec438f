//! The worlds that scenarios play in. They know nothing of files or printing.

pub(crate) mod battle;
mod choosing;
pub(crate) mod duel;
mod expectation;
pub(crate) mod fit;
pub(crate) mod grid;
