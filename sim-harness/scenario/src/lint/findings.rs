//! What linting comes to.

use affect_core::Problems;

/// Beyond this many of one sort, further warnings are more noise than help.
pub(crate) const ENOUGH: usize = 100;

#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// What changes how the scenario plays.
    pub warnings: Problems,
    /// What is declared and never comes into play. Work in progress is full of that, so only `check` tells.
    pub unused: Problems,
}
