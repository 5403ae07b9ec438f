//! A scenario as written (`spec`), and compiled into a `scene`, which never changes.

pub(crate) mod action;
pub(crate) mod area;
pub(crate) mod calendar;
pub(crate) mod choice;
pub(crate) mod condition;
pub(crate) mod condition_compiler;
pub(crate) mod declared;
pub(crate) mod effect;
pub(crate) mod forms;
pub(crate) mod ids;
pub(crate) mod kind;
pub(crate) mod kind_compiler;
pub(crate) mod layers;
pub(crate) mod outcome;
pub(crate) mod privacy;
pub(crate) mod scene;
pub(crate) mod scope;
pub(crate) mod script;
pub(crate) mod senses;
pub(crate) mod spec;
pub(crate) mod stress;
pub(crate) mod target;
pub(crate) mod ties;
pub(crate) mod tiling;
pub(crate) mod zone;
