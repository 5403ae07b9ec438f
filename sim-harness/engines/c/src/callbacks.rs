//! The two things that a step may ask of the game: its threads, and what its level blocks.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use sim_harness::affect_core::Place;
use sim_harness::runtime::{Executor, Space};

use crate::place::AffectPlace;
use crate::pointers::null;
use crate::simulation::{AffectSimulation, with};
use crate::status::AffectStatus;

/// A share of a step's work.
pub type AffectJob = unsafe extern "C" fn(work: *mut c_void);

/// Calls `job(work)` once on each thread that is to help, and returns when all those calls have.
pub type AffectRun =
    Option<unsafe extern "C" fn(user: *mut c_void, job: AffectJob, work: *mut c_void)>;

/// Whether nothing is in the way between two places.
pub type AffectIsClear =
    Option<unsafe extern "C" fn(user: *mut c_void, from: AffectPlace, to: AffectPlace) -> bool>;

/// Lends the game's threads. No result depends on them. They pay from a few hundred characters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_set_executor(
    game: *mut AffectSimulation,
    run: AffectRun,
    user: *mut c_void,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let run = run.ok_or_else(|| null("run"))?;
            game.set_executor(Threads {
                run,
                user: User(user),
            });
            Ok(())
        })
    }
}

/// Lets the game's own level say what blocks sight and sound. Both are asked from the executor's threads, and only
/// about places within range of each other. Zones and routes stay on the scenario's map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_set_space(
    game: *mut AffectSimulation,
    sees: AffectIsClear,
    hears: AffectIsClear,
    user: *mut c_void,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            game.set_space(Level {
                sees: sees.ok_or_else(|| null("sees"))?,
                hears: hears.ok_or_else(|| null("hears"))?,
                user: User(user),
            });
            Ok(())
        })
    }
}

struct User(*mut c_void);

// SAFETY: it is only handed back to the game, which is told from which threads.
unsafe impl Send for User {}
unsafe impl Sync for User {}

struct Threads {
    run: unsafe extern "C" fn(*mut c_void, AffectJob, *mut c_void),
    user: User,
}

impl Executor for Threads {
    fn run(&self, job: &(dyn Fn() + Sync)) {
        unsafe extern "C" fn call(work: *mut c_void) {
            // SAFETY: it points to `work` below, which outlives the game's `run`.
            unsafe { (*work.cast::<&(dyn Fn() + Sync)>())() }
        }
        // A panic must not unwind through the game's frames, so it is raised again on this side of them.
        let has_panicked = AtomicBool::new(false);
        let mut work: &(dyn Fn() + Sync) = &|| {
            has_panicked.fetch_or(
                catch_unwind(AssertUnwindSafe(job)).is_err(),
                Ordering::Relaxed,
            );
        };
        unsafe { (self.run)(self.user.0, call, (&raw mut work).cast()) };
        assert!(!has_panicked.into_inner(), "a job panicked");
    }
}

struct Level {
    sees: unsafe extern "C" fn(*mut c_void, AffectPlace, AffectPlace) -> bool,
    hears: unsafe extern "C" fn(*mut c_void, AffectPlace, AffectPlace) -> bool,
    user: User,
}

impl Space for Level {
    fn sees(&self, from: Place, to: Place) -> bool {
        unsafe { (self.sees)(self.user.0, from.into(), to.into()) }
    }

    fn hears(&self, source: Place, _range: f32, listeners: &[Place], is_heard: &mut [bool]) {
        for (&listener, is_heard) in listeners.iter().zip(is_heard) {
            *is_heard &= unsafe { (self.hears)(self.user.0, source.into(), listener.into()) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::status::guard;

    #[test]
    fn a_panic_in_a_job_goes_round_the_games_executor() {
        unsafe extern "C" fn at_once(_: *mut c_void, job: AffectJob, work: *mut c_void) {
            unsafe { job(work) }
        }
        let threads = Threads {
            run: at_once,
            user: User(std::ptr::null_mut()),
        };
        let status = guard(|| {
            threads.run(&|| panic!("oops"));
            Ok(())
        });
        assert_eq!(status, AffectStatus::Panic);
    }
}
