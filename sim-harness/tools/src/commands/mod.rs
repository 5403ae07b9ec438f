//! The command line: its commands, and how they end.

mod appraise;
mod arguments;
mod check;
mod completions;
mod crowds;
mod duel;
mod experiment;
mod explain;
mod list;
mod merge;
mod net;
mod new;
mod path;
mod play;
mod recording;
mod report;
mod run;
mod schemas;
mod seeds;
mod stock;
mod sweep;
mod trace_source;
mod train;
mod tree;
mod tune;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::io::built_in::BuiltIn;
use crate::io::failure::Exit;
use crate::io::output::{self, Output};

/// Gives game characters feelings that change what they do, and explains why.
#[derive(Debug, Parser)]
#[command(
    name = "sim-harness",
    version,
    after_help = "Start with `sim-harness run ambush`."
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON Lines, and nothing else, on stdout
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Play a scenario and tell its story
    Run(run::RunScenario),
    /// Say why a character felt and acted as it did
    Explain(explain::Explain),
    /// Make a page that replays a trace
    Report(report::Report),
    /// Serve a page that follows a scenario as you edit it, or a trace as a game writes it
    Watch(watch::Watch),
    /// Take the player's part in a scenario
    Play(play::Play),
    /// Show the built-in scenarios
    List,
    /// Show the stock profiles, or print one
    Stock(stock::Stock),
    /// Write an editable copy of a built-in scenario
    New(new::New),
    /// Report every error and likely mistake in any of our files
    Check(check::Check),
    /// Play a scenario over many seeds and values, and count moods and behaviors
    Sweep(sweep::Sweep),
    /// Search for values that make a scenario meet your wishes
    Tune(tune::Tune),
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
    /// Learn strategies for a scenario's characters, a battle or the duel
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

/// Runs the command that the process was started with.
pub fn command_line(built_in: BuiltIn) -> ExitCode {
    built_in.install();
    execute(Arguments::parse())
}

pub(crate) fn execute(Arguments { command, json }: Arguments) -> ExitCode {
    let mut output = Output::new(json);
    let result = match command {
        Command::Run(command) => command.run(&mut output),
        Command::Explain(command) => command.run(&mut output),
        Command::Report(command) => command.run(&mut output),
        Command::Watch(command) => command.run(&mut output),
        Command::Play(command) => command.run(&mut output),
        Command::List => list::list(&mut output),
        Command::Stock(command) => command.run(&mut output),
        Command::New(command) => command.run(&mut output),
        Command::Check(command) => command.run(&mut output),
        Command::Sweep(command) => command.run(&mut output),
        Command::Tune(command) => command.run(&mut output),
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
        Ok(Exit::Success) => ExitCode::SUCCESS,
        Ok(Exit::Unmet) => ExitCode::from(1),
        Ok(Exit::Faulty) => ExitCode::from(2),
        Err(failure) => {
            failure
                .lines()
                .iter()
                .for_each(|line| output::complain("error", line));
            ExitCode::from(2)
        }
    }
}
