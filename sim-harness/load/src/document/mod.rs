//! A parsed file in which every value knows its file and line.
//!
//! TOML, JSON and XML all become one of these. Named files are then spliced in, so one key path
//! leads through a scenario into its profiles and trees, and still ends at the right file and line.

mod deserialize;
mod error;
mod json;
mod node;
mod toml;

use crate::diagnostic::Diagnostics;
use crate::source::Source;

pub(crate) use node::TOO_DEEP;
pub use node::{Node, Origin, Value};

impl Node {
    /// Parses JSON if the text starts as JSON does, and otherwise TOML.
    pub fn parse(source: &Source) -> Result<Self, Diagnostics> {
        let is_json = source.text.trim_start().starts_with(['{', '/'])
            || source
                .path
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        if is_json {
            Ok(json::parse(source)?)
        } else {
            toml::parse(source)
        }
    }
}
