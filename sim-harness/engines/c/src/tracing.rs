//! Keeping a trace, and asking it why.

use std::ffi::c_char;

use sim_harness::affect_core::ActorId;
use sim_harness::trace::Trace;

use crate::pointers::{array, fill, fill_text};
use crate::simulation::{AffectSimulation, with};
use crate::status::AffectStatus;
use crate::step::seconds;

/// Records everyone from now on, and keeps the last `span` seconds. It changes nothing in the game, but slows it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_trace_all(game: *mut AffectSimulation, span: f64) -> AffectStatus {
    unsafe {
        with(game, |game| {
            game.trace_all(Trace::of_last(seconds(span, "span")?));
            Ok(())
        })
    }
}

/// The same for only these.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_trace_only(
    game: *mut AffectSimulation,
    span: f64,
    ids: *const u64,
    count: usize,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let ids = Vec::from_iter(array(ids, count, "ids")?.iter().copied().map(ActorId));
            Ok(game.trace_only(Trace::of_last(seconds(span, "span")?), &ids)?)
        })
    }
}

/// Records no more. The trace can still be read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_end_trace(game: *mut AffectSimulation) -> AffectStatus {
    unsafe {
        with(game, |game| {
            game.end_trace();
            Ok(())
        })
    }
}

/// Why someone felt and acted as they did in the latest tick, in sentences. They must have been traced in one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_why(
    game: *mut AffectSimulation,
    who: u64,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let why = game.why(game.member(ActorId(who))?.id()).ok_or_else(|| {
                AffectStatus::Refused
                    .because(format!("actor {who} has not been traced in any tick"))
            })?;
            fill_text(why.to_string(), buffer, capacity, length)
        })
    }
}

/// The trace, as a file for `sim-harness explain` and `sim-harness report`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_trace(
    game: *mut AffectSimulation,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let trace = game
                .trace()
                .ok_or_else(|| AffectStatus::Refused.because("nothing has been traced"))?;
            let mut file = Vec::new();
            trace
                .write_to(&mut file)
                .map_err(|error| AffectStatus::Refused.because(error))?;
            fill(&file, buffer, capacity, length)
        })
    }
}
