//! One libFuzzer binary for all targets. `cargo xtask fuzz` builds it and starts it in an empty folder.

#![no_main]

mod bundle;
mod character;
mod commands;
mod learning;
mod mutation;
mod saves;
mod seeds;
mod stored;
mod targets;
mod watchdog;

use std::backtrace::Backtrace;
use std::fs::File;
use std::io::{Write, stderr};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use rustix::stdio::{dup2_stderr, dup2_stdout};

use mutation::Mutator;
use targets::{TARGETS, Target};

static SESSION: OnceLock<(&Target, Mutator)> = OnceLock::new();

fn start() {
    let Ok(name) = std::env::var("FUZZ_TARGET") else {
        TARGETS
            .iter()
            .for_each(|target| println!("{}", target.name));
        std::process::exit(0);
    };
    // What the commands print is dropped, but not a panic's message.
    let stderr = real_stderr();
    std::panic::set_hook(Box::new(move |panic| {
        let _ = writeln!(&stderr, "{panic}\n{}", Backtrace::capture());
        std::process::abort();
    }));
    let setting = |name| std::env::var(name).expect(name);
    let target = TARGETS.iter().find(|target| target.name == name);
    let target = target.expect("no such target");
    let seeds = muted(|| seeds::plant(target, &PathBuf::from(setting("FUZZ_CORPUS"))));
    SESSION.get_or_init(|| (target, Mutator::new(&seeds)));
    watchdog::start(Duration::from_secs(
        setting("FUZZ_SECONDS").parse().expect("whole seconds"),
    ));
}

/// Drops what `work` prints, as libFuzzer does once it has started.
fn muted<T>(work: impl FnOnce() -> T) -> T {
    let (real, null) = (real_stderr(), File::create("/dev/null").expect("/dev/null"));
    dup2_stdout(&null)
        .and_then(|()| dup2_stderr(&null))
        .expect("muting");
    let result = work();
    dup2_stderr(real).expect("unmuting");
    result
}

fn real_stderr() -> File {
    stderr()
        .as_fd()
        .try_clone_to_owned()
        .expect("stderr")
        .into()
}

fuzz_target!(init: start(), |input: &[u8]| {
    watchdog::note_progress();
    SESSION.wait().0.feed(input);
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match SESSION.wait().1.mutate(&data[..size], seed) {
        Some(mutant) if mutant.len() <= max_size => {
            data[..mutant.len()].copy_from_slice(&mutant);
            mutant.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});
