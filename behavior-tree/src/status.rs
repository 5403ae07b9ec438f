//! What ticking a node gives.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a node stands after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It is done, and did not work; for a condition, false.
    Failure,
    /// It is done, and worked; for a condition, true.
    Success,
    /// It needs another tick.
    Running,
}

impl From<bool> for Status {
    #[inline]
    fn from(holds: bool) -> Self {
        if holds { Self::Success } else { Self::Failure }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Failure => "failure",
            Self::Success => "success",
            Self::Running => "running",
        })
    }
}
