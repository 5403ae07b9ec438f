//! Telling people and programs what happened, in any world: stories, JSON lines, answers and the replay page.
//!
//! It reads every record of a run, so it is built with optimisation, which the tools are not.

#![allow(missing_docs)]

pub mod digest;
mod gist;
mod impasses;
pub mod inquiry;
pub mod json_lines;
pub mod length;
pub mod milestones;
pub mod moods;
pub mod picture;
mod recent;
mod regards;
pub mod replay;
pub mod spotlight;
pub mod story;
mod stress;
pub mod tables;
pub mod trace_text;
