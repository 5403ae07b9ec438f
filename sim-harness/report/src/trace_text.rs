//! The lines of a trace as text. These are not generic, so that serde's code for them is built in this package.

use std::io;

use affect_trace::line::{self, Line};

/// Each is ended by a newline.
pub fn written(lines: &[Line]) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    lines
        .iter()
        .try_for_each(|line| line::write(line, &mut text))?;
    Ok(text)
}

pub fn parsed(text: &str) -> serde_json::Result<Line> {
    serde_json::from_str(text)
}
