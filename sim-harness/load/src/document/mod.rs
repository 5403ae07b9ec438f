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

/// The likely cause of a syntax error on this line, if it holds what word processors and other languages write.
fn advice(line: &str) -> &'static str {
    let has = |test: fn(&[u8]) -> bool| line.as_bytes().windows(3).any(test);
    match () {
        () if line.contains(['“', '”', '‘', '’', '„']) => {
            "; use straight quotes, not curly ones"
        }
        () if line.contains(['\u{A0}', '\u{202F}']) => "; this line holds a no-break space",
        () if line.contains(['−', '–', '—']) => {
            "; write a minus as `-`, not as a dash or a typographic sign"
        }
        () if has(|three| {
            matches!(
                three,
                [b' ' | b'=' | b':' | b',' | b'[' | b'-', b'.', b'0'..=b'9']
            )
        }) =>
        {
            "; a number needs a digit before its point, as in 0.5"
        }
        () if has(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
            && !line.contains('[') =>
        {
            "; write decimals with a point"
        }
        () => "",
    }
}
