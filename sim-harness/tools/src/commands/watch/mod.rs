//! The `watch` command.

mod changes;
mod growing;
mod scene;
mod server;

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use self::changes::Changes;
use self::growing::GrowingTrace;
use self::scene::EditedScene;
use self::server::Server;
use super::trace_source::TraceSource;
use crate::io::failure::{Exit, Failure};
use crate::io::output::{self, Output};

#[derive(Debug, Args)]
#[command(mut_arg("trace", |argument| argument.help("A scenario, which is played again after each edit; or a trace that a game is writing")))]
pub(crate) struct Watch {
    #[command(flatten)]
    source: TraceSource,
    /// The port to listen on, on this machine only [default: any free one]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
}

/// What is being watched.
trait Subject {
    /// Looks at its files again. `None` if nothing has changed.
    fn refresh(&mut self) -> Option<Update>;

    /// Those that it last tried to read.
    fn files(&self) -> Vec<PathBuf>;
}

#[derive(Default)]
struct Update {
    /// `None` leaves the last one up.
    page: Option<String>,
    errors: Vec<String>,
    warnings: Vec<String>,
    /// What an edit did to the story.
    changes: Vec<String>,
}

impl Watch {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let mut subject: Box<dyn Subject> = match self.source.stored()? {
            Some(_) if self.source.is_stream() => {
                return Err(Failure::new(
                    "`watch` follows a file, not a pipe; have the game write one",
                ));
            }
            Some(trace) => Box::new(GrowingTrace::new(trace)),
            None => Box::new(EditedScene::new(&self.source)?),
        };
        let (server, mut changes) = (Server::start(self.port)?, Changes::new()?);
        let mut greeting = Some(server.address());
        loop {
            let update = subject.refresh();
            let has_new_folders = changes.watch(&subject.files());
            if let Some(update) = update {
                update
                    .errors
                    .iter()
                    .for_each(|error| output::complain("error", error));
                update
                    .warnings
                    .iter()
                    .for_each(|warning| output::complain("warning", warning));
                output.say_all(&update.changes)?;
                server.show(update);
            }
            if let Some(address) = greeting.take() {
                output.say(format_args!("Open {address} in a browser. It follows the files as they change; Ctrl+C stops."))?;
                output.emit(|| json!({ "address": address }))?;
            }
            output.flush()?;
            // A file may have changed before its folder was watched.
            if !has_new_folders {
                changes.wait();
            }
        }
    }
}
