//! The worlds that scenarios play in. They know nothing of files or printing.

pub(crate) mod duel;
pub(crate) mod grid;
