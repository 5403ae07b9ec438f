//! Saves: a run's state, with all that its world was made from.

mod file;
mod recipe;
mod sources;

pub(crate) use file::{SavedState, is_save, open, write};
pub(crate) use recipe::Recipe;
pub(crate) use sources::RecordingResolver;
