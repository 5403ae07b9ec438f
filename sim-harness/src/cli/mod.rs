//! The command line: its commands, and how they end.

mod appraise;
mod battle;
mod built_in;
mod check;
mod completions;
mod crowds;
mod duel;
mod events;
mod experiment;
mod failure;
mod files;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod merge;
mod net;
mod new;
mod output;
mod path;
mod play;
mod run;
mod saves;
mod scenario;
mod schemas;
mod settings;
mod shows;
mod sort;
mod sweep;
mod telling;
mod text_lines;
mod tracing;
mod train;
mod tree;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use failure::{Ending, Failure};
use output::Output;

/// Gives game characters feelings that change what they do, and explains why.
#[derive(Debug, Parser)]
#[command(
    name = "sim-harness",
    version,
    after_help = "Start with `sim-harness run ambush`."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON Lines, and nothing else, on stdout
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Play a scenario and tell its story
    Run(run::Run),
    /// Say why a character felt and acted as it did
    Explain(tracing::Explain),
    /// Make a page that replays a trace
    Report(tracing::Report),
    /// Take the player's part in a scenario
    Play(play::Play),
    /// Show the built-in scenarios
    List,
    /// Write an editable copy of a built-in scenario
    New(new::New),
    /// Report every error and likely mistake in any of our files
    Check(check::Check),
    /// Play a scenario over many seeds and values, and count moods and behaviors
    Sweep(sweep::Sweep),
    /// Try a profile on a file of events
    Appraise(appraise::Appraise),
    /// Try a behavior tree on scripted leaves
    Tree(tree::TryTree),
    /// Try a behavior network on fixed states
    Net(net::TryNetwork),
    /// Find routes on a map
    Path(path::FindPath),
    /// Let two fighters meet, and tell it blow by blow
    Duel(duel::Duel),
    /// Learn strategies for a battle, or one for the duel
    Train(train::Train),
    /// Compare learners in the duel, or minds in battle
    Experiment(experiment::Experiment),
    /// Join the shards of an experiment
    Merge(merge::Merge),
    /// Write the JSON Schemas by which editors complete and check our files
    Schemas(schemas::WriteSchemas),
    /// Print a script that completes these commands in a shell
    Completions(completions::Completions),
}

/// Runs the command that the process was started with. It serves the binary, and is no part of the API.
pub fn command_line() -> ExitCode {
    execute(Arguments::parse())
}

fn execute(Arguments { command, json }: Arguments) -> ExitCode {
    let mut output = Output::new(json);
    let result = match command {
        Command::Run(command) => command.run(&mut output),
        Command::Explain(command) => command.run(&mut output),
        Command::Report(command) => command.run(&mut output),
        Command::Play(command) => command.run(&mut output),
        Command::List => built_in::list(&mut output),
        Command::New(command) => command.run(&mut output),
        Command::Check(command) => command.run(&mut output),
        Command::Sweep(command) => command.run(&mut output),
        Command::Appraise(command) => command.run(&mut output),
        Command::Tree(command) => command.run(&mut output),
        Command::Net(command) => command.run(&mut output),
        Command::Path(command) => command.run(&mut output),
        Command::Duel(command) => command.run(&mut output),
        Command::Train(command) => command.run(&mut output),
        Command::Experiment(command) => command.run(&mut output),
        Command::Merge(command) => command.run(&mut output),
        Command::Schemas(command) => command.run(&mut output),
        Command::Completions(command) => command.run(Arguments::command(), &mut output),
    };
    let flushed = output.flush();
    match result.and_then(|ending| flushed.map(|()| ending)) {
        Ok(Ending::Success) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Ok(Ending::Unmet) => ExitCode::from(1),
        Ok(Ending::Faulty) => ExitCode::from(2),
        Err(failure) => {
            failure
                .lines()
                .iter()
                .for_each(|line| output::complain("error", line));
            ExitCode::from(2)
        }
    }
}

/// clap's own ranges would name the type's greatest value.
fn at_least_one<N: std::str::FromStr + PartialOrd + From<u8>>(
    written: &str,
) -> Result<N, &'static str> {
    let number = written.parse().ok().filter(|number| *number >= N::from(1));
    number.ok_or("use a whole number of at least 1")
}
