//! The crate as a game uses it.

mod blackboard;
mod custom;
mod emotional;
mod explaining;
mod interruptions;
mod naive;
mod nodes;
mod problems;
mod properties;
mod saving;
mod scripts;
mod stage;
mod utility;
mod warnings;
#[cfg(feature = "xml")]
mod xml;
