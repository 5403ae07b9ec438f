//! Telling people and programs what happened, in any world.

pub(crate) mod gist;
pub(crate) mod inquiry;
pub(crate) mod json_lines;
pub(crate) mod moods;
pub(crate) mod narrator;
pub(crate) mod picture;
pub(crate) mod recent;
pub(crate) mod replay;
pub(crate) mod spotlight;
pub(crate) mod story;
pub(crate) mod stress;
pub(crate) mod summary;
pub(crate) mod tables;
