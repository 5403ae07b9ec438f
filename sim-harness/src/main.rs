//! The `sim-harness` command.

fn main() -> std::process::ExitCode {
    sim_harness::command_line()
}
