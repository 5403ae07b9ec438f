//! Writing a run's trace and its report as it is played.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use affect_core::Name;
use affect_report::replay::{self, Replay};
use affect_report::trace_text;
use affect_trace::Audience;
use affect_trace::line::{self, Header, Line};
use clap::{ArgGroup, Args};

use crate::io::failure::Failure;
use crate::io::trace_reader::is_trace;
use crate::io::{files, output};

/// The records that are asked of a run.
#[derive(Debug, Args)]
#[command(group = ArgGroup::new("record").multiple(true))]
pub(crate) struct RecordOptions {
    /// Write down all that is felt, weighed and done, for `explain`
    #[arg(long, value_name = "FILE", group = "record")]
    trace: Option<PathBuf>,
    /// Write a page that replays and explains the run
    #[arg(long, value_name = "FILE.html", group = "record")]
    report: Option<PathBuf>,
    /// Record only this character, all of this kind, or all with this word in their names; may be repeated
    #[arg(long, value_name = "NAME", requires = "record")]
    who: Vec<Name>,
}

#[derive(Debug)]
pub(crate) struct Recording<'a> {
    trace: Option<(&'a Path, BufWriter<File>)>,
    report: Option<(&'a Path, Replay)>,
}

impl RecordOptions {
    /// `None` if no record is wanted.
    pub(crate) fn audience(&self) -> Option<Audience<'_>> {
        match (&self.trace, &self.report, &self.who[..]) {
            (None, None, _) => None,
            (None, _, []) => Some(Audience::Sample(Replay::MOST_CHARACTERS)),
            (_, _, []) => Some(Audience::Everyone),
            (_, _, who) => Some(Audience::Named(who)),
        }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.trace
            .as_deref()
            .into_iter()
            .chain(self.report.as_deref())
    }

    /// Call it once nothing else can keep the run from starting, since it empties an old trace.
    pub(crate) fn open(&self, header: Header) -> Result<Recording<'_>, Failure> {
        files::refuse_to_share(self.paths())?;
        self.report
            .as_deref()
            .map(make_room_for_report)
            .transpose()?;
        let start = |path| {
            files::make_room(path, "trace", is_trace)?;
            let started = File::create(path).map(BufWriter::new).and_then(|mut file| {
                line::write(&header, &mut file)?;
                file.flush().map(|()| file)
            });
            started
                .map(|file| (path, file))
                .map_err(|error| files::unwritable(path, &error))
        };
        Ok(Recording {
            trace: self.trace.as_deref().map(start).transpose()?,
            report: self
                .report
                .as_deref()
                .map(|path| (path, Replay::new(header))),
        })
    }
}

impl Recording<'_> {
    pub(crate) fn add(&mut self, lines: &[Line]) -> Result<(), Failure> {
        if let Some((path, file)) = &mut self.trace {
            let written = trace_text::written(lines).and_then(|text| file.write_all(&text));
            written.map_err(|error| files::unwritable(path, &error))?;
        }
        if let Some((_, replay)) = &mut self.report {
            lines.iter().for_each(|line| replay.add(line));
        }
        Ok(())
    }

    /// Returns what to tell of the report, if there is one.
    pub(crate) fn finish(self) -> Result<Option<String>, Failure> {
        if let Some((path, mut file)) = self.trace {
            file.flush()
                .map_err(|error| files::unwritable(path, &error))?;
        }
        self.report
            .map(|(path, replay)| write_report(path, replay))
            .transpose()
    }
}

pub(crate) fn make_room_for_report(path: &Path) -> Result<(), Failure> {
    files::make_room(path, "report", |path| {
        files::starts_with(path, replay::OPENING)
    })
}

/// Returns what to tell of it.
pub(crate) fn write_report(path: &Path, replay: Replay) -> Result<String, Failure> {
    let page = replay
        .finish()
        .map_err(|error| files::unwritable(path, &error))?;
    files::write(path, page.html.as_bytes())?;
    page.thinning
        .into_iter()
        .for_each(|thinning| output::complain("note", thinning));
    Ok(format!(
        "Open {} in a browser to replay it.",
        path.display()
    ))
}
