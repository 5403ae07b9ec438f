//! Time: a step, and what comes of it.

use std::ffi::c_char;
use std::time::Duration;

use sim_harness::affect_core::Intensity;

use crate::command::AffectCommand;
use crate::cue::AffectCue;
use crate::pointers::{answer, fill_text, text};
use crate::simulation::{AffectSimulation, emotion_named, with, with_handle};
use crate::status::{AffectStatus, Result, of};

/// All that has come about since the last step. It lasts, with all that it points to, until the next.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AffectOutput {
    /// What the game must do. Halts come first.
    pub commands: *const AffectCommand,
    /// How many they are.
    pub command_count: usize,
    /// What the game may want to show.
    pub cues: *const AffectCue,
    /// How many they are.
    pub cue_count: usize,
}

/// How far a simulation has come.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AffectClock {
    /// When the latest tick began, in seconds. After a restore, go on from here.
    pub now: f64,
    /// When the next begins.
    pub next_tick: f64,
    /// How many have been played.
    pub ticks: u64,
    /// Whether `sim-harness run` would stop here: at an ending, or after the scenario's `ticks`.
    pub is_over: bool,
}

/// Plays every tick that begins by `now`, the game time in seconds since the game began.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_step(
    game: *mut AffectSimulation,
    now: f64,
    output: *mut AffectOutput,
) -> AffectStatus {
    unsafe {
        with_handle(game, |game| {
            let output = answer(output, "output")?;
            game.simulation.step(seconds(now, "now")?, &mut game.output);
            let commands = game.commands.lend(game.output.commands.iter());
            let cues = game.cues.lend(&game.output.cues);
            output.write(AffectOutput {
                commands: commands.as_ptr(),
                command_count: commands.len(),
                cues: cues.as_ptr(),
                cue_count: cues.len(),
            });
            Ok(())
        })
    }
}

/// How far it has come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_clock(
    game: *mut AffectSimulation,
    clock: *mut AffectClock,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            answer(clock, "clock")?.write(AffectClock {
                now: game.now().as_secs_f64(),
                next_tick: game.next_tick().as_secs_f64(),
                ticks: game.ticks(),
                is_over: game.is_over(),
            });
            Ok(())
        })
    }
}

/// The name of the ending that has stopped it, or "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_ending(
    game: *mut AffectSimulation,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            fill_text(game.ending().unwrap_or_default(), buffer, capacity, length)
        })
    }
}

/// The starts and walks that are under way, as a game needs them after a restore. They last until this is next called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_running(
    game: *mut AffectSimulation,
    commands: *mut *const AffectCommand,
    count: *mut usize,
) -> AffectStatus {
    unsafe {
        with_handle(game, |game| {
            let (commands, count) = (answer(commands, "commands")?, answer(count, "count")?);
            let running = game.running.lend(game.simulation.running());
            commands.write(running.as_ptr());
            count.write(running.len());
            Ok(())
        })
    }
}

/// Gives a cue whenever anyone's `emotion` crosses `level`, from 0 to 1. If a profile declares the emotion, spawn one
/// who has that profile first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_watch(
    game: *mut AffectSimulation,
    emotion: *const c_char,
    level: f32,
) -> AffectStatus {
    unsafe {
        with_handle(game, |game| {
            let name = text(emotion, "emotion")?;
            let emotion = emotion_named(&game.simulation, name)?;
            game.simulation
                .watch(emotion, Intensity::new(level).map_err(of("level"))?)?;
            game.cues.watched.insert(emotion, name.to_owned());
            Ok(())
        })
    }
}

pub(crate) fn seconds(seconds: f64, argument: &str) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|_| {
        AffectStatus::OutOfRange.because(format!(
            "`{argument}`: {seconds} is no time in seconds from 0"
        ))
    })
}
