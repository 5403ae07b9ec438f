//! The disk, the terminal and threads.

pub(crate) mod built_in;
pub(crate) mod events;
pub(crate) mod failure;
pub(crate) mod files;
pub(crate) mod numbers;
pub(crate) mod output;
pub(crate) mod product;
pub(crate) mod saves;
pub(crate) mod text_lines;
pub(crate) mod threads;
pub(crate) mod trace_reader;
