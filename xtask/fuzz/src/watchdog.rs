//! Limits in CPU time, which a busy machine does not stretch as it does libFuzzer's own.

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use rustix::process::{Signal, getpid, kill_process};
use rustix::time::{ClockId, clock_gettime};

/// One input that takes longer than this is a hang.
const PATIENCE: Duration = Duration::from_secs(10);

static INPUTS: AtomicU64 = AtomicU64::new(0);

pub(crate) fn note_progress() {
    INPUTS.fetch_add(1, Ordering::Relaxed);
}

/// Ends the run after `budget`, or at a hang. libFuzzer catches both signals, and keeps the input that hung.
pub(crate) fn start(budget: Duration) {
    let start = cpu_time();
    thread::spawn(move || {
        let (mut inputs, mut since, mut is_ending) = (0, start, false);
        loop {
            thread::sleep(Duration::from_millis(250));
            let (now, latest) = (cpu_time(), INPUTS.load(Ordering::Relaxed));
            if latest != inputs {
                (inputs, since) = (latest, now);
            } else if now - since > PATIENCE {
                std::process::abort();
            }
            if now - start >= budget && !is_ending {
                is_ending = true;
                let summary = format!("{inputs} inputs in {} s of CPU time", budget.as_secs());
                std::fs::write("../summary", summary).expect("a folder to work in");
                kill_process(getpid(), Signal::USR1).expect("a signal to ourselves");
            }
        }
    });
}

fn cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).expect("a time after the start")
}
