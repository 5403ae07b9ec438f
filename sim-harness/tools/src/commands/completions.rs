//! The `completions` command.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command};
use clap_complete::Shell;
use serde_json::json;

use crate::io::built_in;
use crate::io::failure::{Exit, Failure};
use crate::io::output::Output;

#[derive(Debug, Args)]
#[command(after_help = "In bash: source <(sim-harness completions bash)")]
pub(crate) struct Completions {
    /// The shell to write for
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, commands: Command, output: &mut Output) -> Result<Exit, Failure> {
        // Only bash goes on to files when no word fits; the others would offer nothing but the names.
        let offer_names = |command: Command| {
            let name = if command.get_name() == "new" {
                "from"
            } else {
                "scenario"
            };
            command.mut_args(|argument: Arg| {
                if argument.get_id() == name && (name == "from" || self.shell == Shell::Bash) {
                    argument.value_parser(PossibleValuesParser::new(built_in::names()))
                } else {
                    argument
                }
            })
        };
        let (mut commands, mut script) = (commands.mut_subcommands(offer_names), Vec::new());
        clap_complete::generate(self.shell, &mut commands, "sim-harness", &mut script);
        // For bash, clap_complete spells a `-` in the program's name in two ways, and then completes no subcommand's words.
        let script =
            String::from_utf8_lossy(&script).replace("sim__subcmd__harness", "sim__harness");
        output.say_verbatim(&script)?;
        output.emit(|| json!({ "shell": self.shell.to_string(), "script": script }))?;
        Ok(Exit::Success)
    }
}
