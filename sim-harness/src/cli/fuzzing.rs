//! The door for `cargo xtask fuzz`. Only its builds have it.

use std::cell::RefCell;
use std::path::{Component, Path};

use clap::{ArgMatches, CommandFactory, FromArgMatches};
use hashbrown::HashMap;

use super::Arguments;

/// Runs a command line whose arguments hold no spaces, and tells whether it accepted its input.
pub fn run_for_fuzzer(line: &'static str) -> bool {
    thread_local! {
        // Parsing a line takes longer than running it.
        static PARSED: RefCell<HashMap<&'static str, ArgMatches>> = RefCell::default();
    }
    let arguments = PARSED.with_borrow_mut(|parsed| {
        let words = ["sim-harness"].into_iter().chain(line.split(' '));
        let parse = || Arguments::command().get_matches_from(words);
        Arguments::from_arg_matches(parsed.entry(line).or_insert_with(parse))
    });
    arguments.is_ok_and(|arguments| super::execute(arguments) != 2.into())
}

/// A file that the fuzzer made up may name any path, and only its own folder is to be read.
pub(super) fn is_within_reach(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
