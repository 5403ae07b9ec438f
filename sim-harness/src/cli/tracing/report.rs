//! The `report` command.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;

use super::footage::Footage;
use super::recording;
use crate::cli::failure::{Ending, Failure};
use crate::cli::output::Output;
use crate::report::replay::Replay;
use crate::report::tracers::Audience;

#[derive(Debug, Args)]
pub(in crate::cli) struct Report {
    #[command(flatten)]
    footage: Footage,
    /// The page to write
    #[arg(value_name = "FILE.html")]
    page: PathBuf,
}

impl Report {
    pub(in crate::cli) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        recording::make_room_for_report(&self.page)?;
        let replay = self.footage.show(
            Audience::Sample(Replay::MOST_CHARACTERS),
            Replay::new,
            |replay, line| {
                replay.add(line);
                ControlFlow::Continue(())
            },
        )?;
        output
            .say(recording::write_report(&self.page, replay)?)
            .map(|()| Ending::Success)
    }
}
