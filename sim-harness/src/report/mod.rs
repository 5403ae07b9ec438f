//! Telling people and programs what happened.

pub(crate) mod battle;
pub(crate) mod comparison;
pub(crate) mod curves;
pub(crate) mod duel;
pub(crate) mod epilogue;
mod gist;
pub(crate) mod inquiry;
pub(crate) mod lines;
mod names;
mod news;
pub(crate) mod picture;
pub(crate) mod replay;
pub(crate) mod spotlight;
pub(crate) mod story;
mod stress;
pub(crate) mod surroundings;
pub(crate) mod tracers;

pub(crate) use crate::prose::{counted, listed, rounded};
