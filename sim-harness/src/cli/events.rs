//! A file of events, one JSON object to a line, read as a stream.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use affect_core::{Intensity, KeyPath, Name, NameOr, OneOrMany, Problems, seconds};
use appraisal::{Prospect, ProspectSpec};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;

use super::files;
use crate::load::document::Node;
use crate::load::source::{Limit, OTHER_ENCODING, Source};
use crate::load::{Diagnostic, Diagnostics};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct EventLine {
    at: Option<f64>,
    pub(super) action: Option<Name>,
    pub(super) source: Option<NameOr<Someone>>,
    pub(super) target: Option<NameOr<Someone>>,
    pub(super) objects: OneOrMany<Name>,
    pub(super) consequences: OneOrMany<NameOr<Consequence>>,
    prospects: Vec<ProspectSpec>,
    strength: Option<f32>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Someone {
    pub(super) name: Name,
    #[serde(default)]
    pub(super) groups: Vec<Name>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Consequence {
    pub(super) tag: Name,
    #[serde(rename = "for")]
    pub(super) subject: Option<NameOr<Someone>>,
}

/// An event whose numbers have been checked.
#[derive(Debug)]
pub(super) struct Timed {
    pub(super) line: usize,
    pub(super) at: Duration,
    pub(super) strength: Intensity,
    pub(super) prospects: Vec<Prospect>,
    pub(super) event: EventLine,
}

pub(super) struct Events {
    path: Arc<Path>,
    /// `None` once nothing more can be read.
    reader: Option<Box<dyn BufRead>>,
    line: usize,
    at: Duration,
}

impl Events {
    /// `-` is standard input.
    pub(super) fn open(path: &Path) -> Result<Self, Diagnostic> {
        let bytes: Box<dyn Read> = match path.to_str() {
            Some("-") => Box::new(io::stdin()),
            _ => Box::new(files::open(path).map_err(|error| files::unreadable(path, &error))?),
        };
        let mut bytes = BufReader::new(bytes);
        // Without a byte order mark, UTF-16 shows in the zero beside the first letter.
        let encoding = match bytes
            .fill_buf()
            .map_err(|error| files::unreadable(path, &error))?
        {
            [1..=127, 0, ..] => Some(encoding_rs::UTF_16LE),
            [0, 1..=127, ..] => Some(encoding_rs::UTF_16BE),
            _ => None,
        };
        let text = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        Ok(Self {
            path: path.into(),
            reader: Some(Box::new(BufReader::new(text))),
            line: 0,
            at: Duration::ZERO,
        })
    }

    /// `None` at the end.
    fn next_line(&mut self) -> Result<Option<String>, Diagnostic> {
        let Some(mut reader) = self.reader.take() else {
            return Ok(None);
        };
        let (mut bytes, limit) = (Vec::new(), Limit::HandWritten.bytes());
        self.line += 1;
        let fault = |message: &str| Diagnostic::new(&self.path, self.line, message);
        match reader
            .by_ref()
            .take(limit as u64)
            .read_until(b'\n', &mut bytes)
        {
            Ok(0) => return Ok(None),
            Ok(length) if length == limit => return Err(fault("the limit for one line is 2 MiB")),
            Ok(_) => {}
            Err(error) => return Err(files::unreadable(&self.path, &error)),
        }
        let text = String::from_utf8(bytes).map_err(|_| fault(OTHER_ENCODING))?;
        self.reader = Some(reader);
        Ok(Some(text))
    }

    fn parse(&mut self, text: &str) -> Result<Timed, Diagnostics> {
        let source = Source {
            path: self.path.clone(),
            text: text.to_owned(),
        };
        if !text.starts_with('{') {
            return Err(source
                .fault(
                    None,
                    "expected one event to a line, as a JSON object in braces",
                )
                .into());
        }
        let mut document = Node::parse(&source)?;
        let mut diagnostics = Diagnostics::default();
        let timed = document
            .salvage(&mut diagnostics)
            .and_then(|event: EventLine| {
                let (mut problems, root) = (Problems::new(), KeyPath::root());
                match event
                    .at
                    .and_then(|at| problems.check(&root.key("at"), seconds(at)))
                {
                    Some(at) if at < self.at => problems.add(
                        &root.key("at"),
                        format_args!("time runs backwards, from {} s", self.at.as_secs_f64()),
                    ),
                    at => self.at = at.unwrap_or(self.at),
                }
                let strength = problems
                    .check(
                        &root.key("strength"),
                        Intensity::new(event.strength.unwrap_or(1.0)),
                    )
                    .unwrap_or_default();
                let prospects = event.prospects.iter().enumerate();
                let prospects = prospects
                    .filter_map(|(index, prospect)| {
                        problems.nested(&root.key("prospects").index(index), prospect.compile())
                    })
                    .collect();
                document.check(
                    problems.finish(Timed {
                        line: self.line,
                        at: self.at,
                        strength,
                        prospects,
                        event,
                    }),
                    &mut diagnostics,
                )
            });
        diagnostics.finish(timed)
    }
}

impl Iterator for Events {
    type Item = Result<Timed, Diagnostics>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.next_line().transpose()? {
                Ok(text) if text.trim().is_empty() => {}
                Ok(text) => {
                    return Some(
                        self.parse(text.trim())
                            .map_err(|faults| faults.on_line(self.line)),
                    );
                }
                Err(fault) => return Some(Err(fault.into())),
            }
        }
    }
}
