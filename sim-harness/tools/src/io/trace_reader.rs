//! Reading a trace from a file.

use std::path::Path;

use affect_load::{Diagnostic, Limit};
use affect_report::trace_text;
use affect_trace::line::{Header, Line};
use serde::Deserialize;
use serde::de::IgnoredAny;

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
        let header =
            header(&lines.next_line()?.unwrap_or_default()).map_err(|fault| lines.fault(fault))?;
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
        match line(text.trim(), &mut self.tick) {
            Ok(line) => Ok(Some(line)),
            // An editor may have put a newline after the cut.
            Err(fault) => {
                let (number, fault) = (self.lines.number, self.lines.fault(fault));
                if serde_json::from_str::<IgnoredAny>(&text).is_ok()
                    || self.lines.next_line()?.is_some()
                {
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

/// The first line of a trace.
pub(crate) fn header(text: &str) -> Result<Header, String> {
    if !heads_a_trace(text) {
        return Err("this is no trace; `run --trace FILE` writes one, and its first line has \"kind\":\"trace\"".to_owned());
    }
    serde_json::from_str(text).map_err(|error| plainly(&error))
}

/// Any later line. `tick` is that of the last, and is moved on.
pub(crate) fn line(text: &str, tick: &mut u64) -> Result<Line, String> {
    let line = trace_text::parsed(text).map_err(|error| plainly(&error))?;
    if line.tick < *tick {
        return Err(format!("time runs backwards, from tick {tick}"));
    }
    *tick = line.tick;
    Ok(line)
}

/// Without the position, which is always on the first line of what was parsed.
fn plainly(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message
        .rsplit_once(" at line ")
        .map_or(&*message, |(message, _)| message)
        .to_owned()
}
