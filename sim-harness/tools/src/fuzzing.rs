//! The door for `cargo xtask fuzz`. Only its builds have it.

use std::cell::RefCell;

use clap::{ArgMatches, CommandFactory, FromArgMatches};
use hashbrown::HashMap;

use crate::commands::{Arguments, execute};
use crate::io::built_in::BuiltIn;

/// Runs a command line whose arguments hold no spaces, and tells whether it accepted its input.
pub fn run_for_fuzzer(built_in: BuiltIn, line: &'static str) -> bool {
    thread_local! {
        // Parsing a line takes longer than running it.
        static PARSED: RefCell<HashMap<&'static str, ArgMatches>> = RefCell::default();
    }
    built_in.install();
    let arguments = PARSED.with_borrow_mut(|parsed| {
        let words = ["sim-harness"].into_iter().chain(line.split(' '));
        let parse = || Arguments::command().get_matches_from(words);
        Arguments::from_arg_matches(parsed.entry(line).or_insert_with(parse))
    });
    arguments.is_ok_and(|arguments| execute(arguments) != 2.into())
}
