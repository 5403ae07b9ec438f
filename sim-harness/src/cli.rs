//! The command line, with the files that it carries.

use affect_tools::BuiltIn;
use include_dir::{Dir, include_dir};

static SCENARIOS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenarios");
static DUEL: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/duel");
static BUILT_IN: BuiltIn = BuiltIn {
    scenarios: &SCENARIOS,
    duel: &DUEL,
};

/// Runs the command that the process was started with. It serves the binary, and is no part of the API.
pub fn command_line() -> std::process::ExitCode {
    affect_tools::command_line(BUILT_IN)
}

/// Runs a command line whose arguments hold no spaces, and tells whether it accepted its input.
#[cfg(fuzzing)]
pub fn run_for_fuzzer(line: &'static str) -> bool {
    affect_tools::run_for_fuzzer(BUILT_IN, line)
}
