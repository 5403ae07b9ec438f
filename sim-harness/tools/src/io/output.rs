//! Everything that the command line prints.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use affect_load::Diagnostics;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use super::failure::Failure;

/// Stdout, for people or for programs.
#[derive(Debug)]
pub(crate) struct Output {
    stdout: BufWriter<Stdout>,
    is_json: bool,
    is_terminal: bool,
    is_closed: bool,
}

impl Output {
    pub(crate) fn new(is_json: bool) -> Self {
        Self {
            stdout: BufWriter::new(io::stdout()),
            is_json,
            is_terminal: io::stdout().is_terminal(),
            is_closed: false,
        }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.is_json
    }

    /// Whether the reader has had enough, as `head` soon has. That is no error: files and the exit code are still owed.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// A line for people. Under `--json` it is dropped.
    pub(crate) fn say(&mut self, line: impl Display) -> Result<(), Failure> {
        if self.is_json {
            Ok(())
        } else {
            self.write(&printable(&line.to_string()))
        }
    }

    /// Several lines for people.
    pub(crate) fn say_all(
        &mut self,
        lines: impl IntoIterator<Item: Display>,
    ) -> Result<(), Failure> {
        lines.into_iter().try_for_each(|line| self.say(line))
    }

    /// Text of our own, exactly as it is. Under `--json` it is dropped.
    pub(crate) fn say_verbatim(&mut self, text: &str) -> Result<(), Failure> {
        if self.is_json {
            Ok(())
        } else {
            self.write(text.trim_end())
        }
    }

    /// A line for programs. Without `--json` it is not even made.
    pub(crate) fn emit(&mut self, line: impl FnOnce() -> Value) -> Result<(), Failure> {
        if self.is_json {
            self.write(&line().to_string())
        } else {
            Ok(())
        }
    }

    /// Several lines for programs.
    pub(crate) fn emit_all(
        &mut self,
        lines: impl IntoIterator<Item = Value>,
    ) -> Result<(), Failure> {
        lines.into_iter().try_for_each(|line| self.emit(|| line))
    }

    /// A bar on stderr, if that is a terminal on which no story is being told.
    pub(crate) fn progress(&self, total: u64, is_quiet: bool) -> ProgressBar {
        if self.is_terminal && !is_quiet {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} to go");
        ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
    }

    pub(crate) fn flush(&mut self) -> Result<(), Failure> {
        self.attempt(Write::flush)
    }

    fn write(&mut self, line: &str) -> Result<(), Failure> {
        self.attempt(|stdout| writeln!(stdout, "{line}"))?;
        if self.is_terminal {
            self.flush()
        } else {
            Ok(())
        }
    }

    fn attempt(
        &mut self,
        write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>,
    ) -> Result<(), Failure> {
        match (!self.is_closed).then(|| write(&mut self.stdout)) {
            Some(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => self.is_closed = true,
            Some(Err(error)) => {
                return Err(Failure::new(format_args!(
                    "cannot write the output: {error}"
                )));
            }
            _ => {}
        }
        Ok(())
    }
}

pub(crate) fn warn(warnings: &Diagnostics) {
    warnings
        .iter()
        .for_each(|warning| complain("warning", warning));
}

/// Prints an error or a warning on stderr. If that fails there is nobody left to tell.
pub(crate) fn complain(severity: &str, message: impl Display) {
    let _ = writeln!(
        io::stderr(),
        "{severity}: {}",
        printable(&message.to_string())
    );
}

/// Users' text must not steer the terminal, forge a line or reverse one.
fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control()
            || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
        {
            printable.extend(letter.escape_default());
        } else {
            printable.push(letter);
        }
    }
    printable
}
