//! Reading a trace from a file.

use std::path::Path;

use affect_load::{Diagnostic, Limit};
use affect_report::trace_text;
use affect_trace::line::{Header, Line};
use serde::Deserialize;

use super::output;
use super::text_lines::{TextLines, first_line};

pub(crate) struct TraceReader {
    pub(crate) header: Header,
    lines: TextLines,
    tick: u64,
}

/// Whether the file starts as a trace does, be it of any format.
pub(crate) fn is_trace(path: &Path) -> bool {
    first_line(path).is_some_and(|first| heads_a_trace(&first))
}

fn heads_a_trace(line: &str) -> bool {
    #[derive(Deserialize)]
    struct Kind {
        kind: String,
    }
    serde_json::from_str(line).is_ok_and(|Kind { kind }| kind == "trace")
}

impl TraceReader {
    pub(crate) fn open(path: &Path) -> Result<Self, Diagnostic> {
        let mut lines = TextLines::open(path, Limit::Map)?;
        let first = lines.next_line()?.filter(|first| heads_a_trace(first));
        let first = first.ok_or_else(|| {
            Diagnostic::new(path, None, "this is no trace; `run --trace FILE` writes one, and its first line has \"kind\":\"trace\"")
        })?;
        let header = serde_json::from_str(&first).map_err(|error| lines.fault(plainly(&error)))?;
        Ok(Self {
            header,
            lines,
            tick: 0,
        })
    }

    /// `None` at the end, also if that comes in the middle of a line.
    pub(crate) fn next_line(&mut self) -> Result<Option<Line>, Diagnostic> {
        let Some(text) = self.lines.next_line()? else {
            return Ok(None);
        };
        match trace_text::parsed(text.trim()) {
            Ok(line) if line.tick < self.tick => Err(self
                .lines
                .fault(format_args!("time runs backwards, from tick {}", self.tick))),
            Ok(line) => {
                self.tick = line.tick;
                Ok(Some(line))
            }
            // An editor may have put a newline after the cut.
            Err(error) => {
                let (number, fault) = (self.lines.number, self.lines.fault(plainly(&error)));
                if error.is_data() || self.lines.next_line()?.is_some() {
                    return Err(fault);
                }
                let cut = format_args!(
                    "the trace is cut short here, in or after tick {}",
                    self.tick
                );
                output::complain("warning", Diagnostic::new(&self.lines.path, number, cut));
                Ok(None)
            }
        }
    }
}

/// Without the position, which is always on the first line of what was parsed.
fn plainly(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message
        .rsplit_once(" at line ")
        .map_or(&*message, |(message, _)| message)
        .to_owned()
}
