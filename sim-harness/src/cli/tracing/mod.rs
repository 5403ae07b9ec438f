//! Traces on the command line: writing them, reading them, and the commands that ask why.

mod explain;
mod footage;
mod recording;
mod report;
mod stored;

pub(super) use explain::Explain;
pub(super) use recording::Records;
pub(super) use report::Report;
pub(super) use stored::{Stored, is_trace};

use affect_core::Name;

use super::failure::Failure;
use crate::report::tracers::Stranger;

impl From<Stranger> for Failure {
    fn from(Stranger { written, known }: Stranger) -> Self {
        Self::unknown(
            "character",
            written.as_str(),
            known.iter().map(Name::as_str),
        )
    }
}
