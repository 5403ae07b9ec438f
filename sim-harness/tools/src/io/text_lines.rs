//! A text file of any length, read a line at a time in whatever encoding it was saved.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use affect_load::{Diagnostic, Limit, OTHER_ENCODING, unreadable, utf8};

use super::files;

pub(crate) struct TextLines {
    pub(crate) path: Arc<Path>,
    /// That of the line last read, from 1.
    pub(crate) number: usize,
    /// `None` once nothing more can be read.
    reader: Option<Box<dyn BufRead>>,
    longest: Limit,
    /// The last line ended with a carriage return, to which a line feed may still belong.
    follows_return: bool,
}

impl TextLines {
    /// `-` is standard input.
    pub(crate) fn open(path: &Path, longest: Limit) -> Result<Self, Diagnostic> {
        let bytes: Box<dyn Read> = match path.to_str() {
            Some("-") => Box::new(io::stdin()),
            _ => Box::new(files::open(path).map_err(|error| unreadable(path, &error))?),
        };
        let text = utf8(BufReader::new(bytes)).map_err(|error| unreadable(path, &error))?;
        Ok(Self {
            path: path.into(),
            number: 0,
            reader: Some(Box::new(BufReader::new(text))),
            longest,
            follows_return: false,
        })
    }

    /// The next line that is not blank, with its newline if it has one. `None` at the end.
    pub(crate) fn next_line(&mut self) -> Result<Option<String>, Diagnostic> {
        while let Some(mut reader) = self.reader.take() {
            let (mut bytes, limit) = (Vec::new(), self.longest.bytes());
            self.number += 1;
            match self.read_line(&mut reader.by_ref().take(limit as u64 + 2), &mut bytes) {
                Ok(0) => break,
                Ok(length) if length > limit => {
                    return Err(self.fault(format_args!(
                        "the limit for one line is {} MiB",
                        limit >> 20
                    )));
                }
                Ok(_) => {}
                Err(error) => return Err(unreadable(&self.path, &error)),
            }
            let text = match String::from_utf8(bytes) {
                Ok(text) => text,
                // The file ends in the middle of a letter, which whoever parses the line will notice.
                Err(cut) if cut.utf8_error().error_len().is_none() => {
                    String::from_utf8_lossy(cut.as_bytes()).into_owned()
                }
                Err(_) => return Err(self.fault(OTHER_ENCODING)),
            };
            self.reader = Some(reader);
            if !text.trim().is_empty() {
                return Ok(Some(text));
            }
        }
        Ok(None)
    }

    /// Reads up to LF, CRLF or CR, and tells how much that was.
    fn read_line(&mut self, reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
        if self.follows_return && reader.fill_buf()?.starts_with(b"\n") {
            reader.consume(1);
        }
        loop {
            let ready = reader.fill_buf()?;
            let end = ready.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.map_or(ready.len(), |end| end + 1);
            line.extend(&ready[..length]);
            reader.consume(length);
            if end.is_some() || length == 0 {
                self.follows_return = line.ends_with(b"\r");
                return Ok(line.len());
            }
        }
    }

    /// Reads no further.
    pub(crate) fn close(&mut self) {
        self.reader = None;
    }

    /// A fault of the line last read.
    pub(crate) fn fault(&self, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(&self.path, self.number, message)
    }
}

/// For telling what a file is. `None` if it is empty or cannot be read.
pub(crate) fn first_line(path: &Path) -> Option<String> {
    TextLines::open(path, Limit::HandWritten)
        .ok()?
        .next_line()
        .ok()?
}
