//! The flags of `run` for a large population: its size, the threads, and what it all cost.

use std::num::NonZero;
use std::time::{Duration, Instant};

use affect_load::Setting;
use affect_trace::prose::{counted, rounded};
use clap::Args;
use serde_json::json;

use crate::io::failure::Failure;
use crate::io::output::Output;
use crate::world::kind::{Run, WorldKind};

#[derive(Debug, Args)]
pub(crate) struct CrowdOptions {
    /// How many characters, up to a million; the map is repeated to keep their density
    #[arg(long, value_name = "N", value_parser = population)]
    characters: Option<Setting>,
    /// How many threads; the result is the same with any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = crate::io::numbers::threads)]
    threads: Option<NonZero<u8>>,
    /// Also tell the time, memory, appraisals and routes that the run took
    #[arg(long)]
    stats: bool,
}

fn population(written: &str) -> Result<Setting, String> {
    match written.replace(['_', ','], "").parse::<u32>() {
        Ok(count @ 1..=1_000_000) => {
            Setting::by_flag("--characters", &format!("population={count}"))
        }
        _ => Err("use a whole number from 1 to the limit of a million characters".to_owned()),
    }
}

impl CrowdOptions {
    /// The other `settings`, and then that for `--characters`.
    pub(crate) fn after(&self, settings: &[Setting]) -> Vec<Setting> {
        settings.iter().chain(&self.characters).cloned().collect()
    }

    /// Refuses those that `world` does not take. Any takes `--threads`, though it may use only one.
    pub(crate) fn check(&self, world: &dyn WorldKind) -> Result<(), Failure> {
        if (self.characters.is_some() || self.stats) && !world.has_crowds() {
            return Err(Failure::new(format_args!(
                "a {} is played as written, and takes neither `--characters` nor `--stats`",
                world.name().unwrap_or("scenario")
            )));
        }
        Ok(())
    }

    /// Makes this thread one of a pool, if `run` can use that. Call it once, before the first tick.
    pub(crate) fn start(&self, run: &dyn Run) -> Result<Meter, Failure> {
        if run.can_use_threads() {
            // To rayon, 0 means one for each core.
            rayon::ThreadPoolBuilder::new()
                .num_threads(self.threads.map_or(0, |threads| threads.get().into()))
                .use_current_thread()
                .build_global()
                .map_err(|error| {
                    Failure::new(format_args!(
                        "cannot start the threads: {error}; ask for fewer with --threads"
                    ))
                })?;
        }
        Ok(Meter {
            is_wanted: self.stats,
            first_tick: run.progress()[0],
            began: Instant::now(),
            took: Duration::ZERO,
            tick_times: Vec::new(),
        })
    }
}

/// Times the ticks of a run, for `--stats`.
#[derive(Debug)]
pub(crate) struct Meter {
    is_wanted: bool,
    first_tick: u64,
    began: Instant,
    took: Duration,
    /// In microseconds.
    tick_times: Vec<u32>,
}

impl Meter {
    pub(crate) fn time(&mut self, tick: impl FnOnce()) {
        let began = self.is_wanted.then(Instant::now);
        tick();
        let took = began.map(|began| began.elapsed().as_micros());
        self.tick_times
            .extend(took.map(|took| u32::try_from(took).unwrap_or(u32::MAX)));
    }

    pub(crate) fn stop(&mut self) {
        self.took = self.began.elapsed();
        self.tick_times.sort_unstable();
    }

    pub(crate) fn tell(&self, run: &dyn Run, output: &mut Output) -> Result<(), Failure> {
        const PROMPT: usize = 10;
        if !self.is_wanted {
            return Ok(());
        }
        let (work, characters) = (run.workload(), run.characters());
        let (ticks, seconds) = (run.progress()[0] - self.first_tick, self.took.as_secs_f64());
        let (threads, peak, prompt) = (
            crate::io::threads::count(),
            peak_memory(),
            work.answered_within(PROMPT),
        );
        let each = |total: f64| total / characters.max(1) as f64;
        let (unit, count) = match work.far {
            0 => ("tick", ticks.saturating_mul(characters as u64)),
            _ => ("turn", work.turns),
        };
        output.say(format_args!(
            "{} on {}: {:.1} ticks a second, or {:.2} µs for a character's {unit}.",
            counted(characters, "character"),
            counted(threads, "thread"),
            ticks as f64 / seconds.max(1e-9),
            seconds * 1e6 / count.max(1) as f64,
        ))?;
        let [median, slow] = [50, 99].map(|percent| {
            let time = self.tick_times.get(self.tick_times.len() * percent / 100);
            time.map_or(0.0, |&time| f64::from(time) / 1e3)
        });
        let in_focus = characters.saturating_sub(work.far);
        output.say(format_args!(
            "A tick took {median:.2} ms at the median, and {slow:.2} ms at the 99th percentile."
        ))?;
        if work.far > 0 {
            output.say(format_args!(
                "{in_focus} ended in focus, and a character took {:.1} turns on average.",
                each(work.turns as f64)
            ))?;
        }
        output.say(format_args!(
            "Each made {:.1} appraisals and found {:.1} routes; {:.2}% of requests were answered within {PROMPT} ticks.",
            each(work.appraisals as f64),
            each(work.routes() as f64),
            100.0 * prompt,
        ))?;
        if let Some(peak) = peak {
            let (whole, share) = (peak as f64 / 1e6, each(peak as f64 / 1e3));
            output.say(format_args!(
                "Memory peaked at {whole:.0} MB, or {share:.1} KB a character."
            ))?;
        }
        output.emit(|| {
            json!({
                "kind": "stats", "characters": characters, "threads": threads, "ticks": ticks,
                "seconds": rounded(seconds), "peak_bytes": peak, "appraisals": work.appraisals,
                "routes": work.routes(), "waits": work.waits(), "unanswered": work.unanswered(),
                "within_ten_ticks": rounded(prompt), "median_tick_ms": median,
                "slow_tick_ms": slow, "turns": work.turns, "in_focus": in_focus,
            })
        })
    }
}

/// The most bytes that the process has had resident, where the system tells that as Linux does.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
