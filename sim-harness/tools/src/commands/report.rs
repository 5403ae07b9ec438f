//! The `report` command.

use std::ops::ControlFlow;
use std::path::PathBuf;

use affect_report::replay::Replay;
use affect_trace::Audience;
use clap::Args;

use super::recording;
use super::trace_source::TraceSource;
use crate::io::failure::{Exit, Failure};
use crate::io::output::Output;

#[derive(Debug, Args)]
pub(crate) struct Report {
    #[command(flatten)]
    source: TraceSource,
    /// The page to write
    #[arg(value_name = "FILE.html")]
    page: PathBuf,
}

impl Report {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        recording::make_room_for_report(&self.page)?;
        let replay = self.source.show(
            Audience::Sample(Replay::MOST_CHARACTERS),
            Replay::new,
            |replay, line| {
                replay.add(line);
                ControlFlow::Continue(())
            },
        )?;
        output
            .say(recording::write_report(&self.page, replay)?)
            .map(|()| Exit::Success)
    }
}
