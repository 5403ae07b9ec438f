//! A file of events, one JSON object to a line, read as a stream.

use std::path::Path;
use std::time::Duration;

use affect_core::{Intensity, KeyPath, Name, NameOr, OneOrMany, Problems, seconds};
use affect_load::{Diagnostic, Diagnostics, Limit, Node, Source};
use appraisal::{Prospect, ProspectSpec};
use serde::Deserialize;

use super::text_lines::TextLines;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EventLine {
    /// The game time, in seconds. The default is that of the last line.
    at: Option<f64>,
    /// The deed.
    pub(crate) action: Option<Name>,
    /// Who did it.
    pub(crate) source: Option<NameOr<Someone>>,
    /// Whom it was done to.
    pub(crate) target: Option<NameOr<Someone>>,
    /// What was present.
    pub(crate) objects: OneOrMany<Name>,
    /// The outcomes. A bare tag befalls the target.
    pub(crate) consequences: OneOrMany<NameOr<Consequence>>,
    /// The outcomes that may come.
    prospects: Vec<ProspectSpec>,
    /// A factor from 0 to 1 on the emotions that it raises.
    strength: Option<f32>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Someone {
    /// What it is called.
    pub(crate) name: Name,
    /// The groups that it is in.
    #[serde(default)]
    pub(crate) groups: Vec<Name>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Consequence {
    /// The outcome.
    pub(crate) tag: Name,
    /// Whom it befalls: a name, `source` or `onlooker`.
    #[serde(rename = "for")]
    pub(crate) subject: Option<NameOr<Someone>>,
}

/// An event whose numbers have been checked.
#[derive(Debug)]
pub(crate) struct Timed {
    pub(crate) line: usize,
    pub(crate) at: Duration,
    pub(crate) strength: Intensity,
    pub(crate) prospects: Vec<Prospect>,
    pub(crate) event: EventLine,
}

pub(crate) struct Events {
    lines: TextLines,
    at: Duration,
}

impl Events {
    /// `-` is standard input.
    pub(crate) fn open(path: &Path) -> Result<Self, Diagnostic> {
        let lines = TextLines::open(path, Limit::HandWritten)?;
        Ok(Self {
            lines,
            at: Duration::ZERO,
        })
    }

    fn parse(&mut self, text: &str) -> Result<Timed, Diagnostics> {
        let source = Source {
            path: self.lines.path.clone(),
            text: text.to_owned(),
        };
        if text.starts_with('[') || text == "{" {
            // Every further line would be at fault too.
            self.lines.close();
            let advice = "this is JSON, not JSON Lines; put each event on a line of its own, in no list, as `jq -c '.[]'` does";
            return Err(source.fault(None, advice).into());
        } else if !text.starts_with('{') {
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
                        line: self.lines.number,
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
        let mut lines = std::iter::from_fn(|| self.lines.next_line().transpose());
        let is_comment = |text: &String| text.trim_start().starts_with("//");
        Some(
            match lines.find(|line| !line.as_ref().is_ok_and(is_comment))? {
                Ok(text) => self
                    .parse(text.trim())
                    .map_err(|faults| faults.on_line(self.lines.number)),
                Err(fault) => Err(fault.into()),
            },
        )
    }
}
