//! The rules of play. `battle` takes events from the queue, and the others carry them out on a `context`.

pub(crate) mod armies;
pub(crate) mod battle;
mod combat;
mod command;
pub(crate) mod context;
mod deployment;
mod morale;
mod movement;
mod victory;
