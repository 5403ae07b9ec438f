//! The handle of a simulation: making one, getting at it, and freeing it.

use std::ptr;

use sim_harness::affect_core::{Emotion, Vocabulary};
use sim_harness::runtime::{Output, Scenario, Simulation};

use crate::command::Commands;
use crate::cue::Cues;
use crate::pointers::{answer, null, read};
use crate::scenario::AffectScenario;
use crate::status::{AffectStatus, Result, guard};
use crate::texts::Texts;

/// A scenario being played. Any thread may use it, but only one at a time.
#[derive(Debug)]
pub struct AffectSimulation {
    pub(crate) simulation: Simulation,
    pub(crate) output: Output,
    // What is lent to C. Each lasts until the next call that lends the same.
    pub(crate) commands: Commands,
    pub(crate) running: Commands,
    pub(crate) cues: Cues,
    pub(crate) states: Texts,
    pub(crate) losses: Texts,
    /// Set during a call, so it stays set if that panics halfway through a change.
    is_broken: bool,
}

/// Starts a scenario with its characters and then its things, under ids from 0. On a failure `*game` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_new(
    scenario: *const AffectScenario,
    seed: u64,
    game: *mut *mut AffectSimulation,
) -> AffectStatus {
    unsafe { start(Simulation::new, scenario, seed, game) }
}

/// The same with nobody, for a game that spawns everyone itself or is about to restore a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_new_empty(
    scenario: *const AffectScenario,
    seed: u64,
    game: *mut *mut AffectSimulation,
) -> AffectStatus {
    unsafe { start(Simulation::empty, scenario, seed, game) }
}

/// Frees a simulation, and all that it has lent. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_free(game: *mut AffectSimulation) {
    if !game.is_null() {
        drop(unsafe { Box::from_raw(game) });
    }
}

unsafe fn start(
    make: fn(&Scenario, u64) -> Simulation,
    scenario: *const AffectScenario,
    seed: u64,
    game: *mut *mut AffectSimulation,
) -> AffectStatus {
    guard(|| unsafe {
        let game = answer(game, "game")?.write(ptr::null_mut());
        *game = Box::into_raw(Box::new(AffectSimulation {
            simulation: make(&read(scenario, "scenario")?.0, seed),
            output: Output::default(),
            commands: Commands::default(),
            running: Commands::default(),
            cues: Cues::default(),
            states: Texts::default(),
            losses: Texts::default(),
            is_broken: false,
        }));
        Ok(())
    })
}

/// Runs the body of an exported function on a handle.
pub(crate) unsafe fn with_handle(
    game: *mut AffectSimulation,
    body: impl FnOnce(&mut AffectSimulation) -> Result,
) -> AffectStatus {
    guard(|| {
        let game = unsafe { game.as_mut() }.ok_or_else(|| null("game"))?;
        if std::mem::replace(&mut game.is_broken, true) {
            return Err(AffectStatus::Panic.because("an earlier call on this simulation panicked"));
        }
        let result = body(game);
        game.is_broken = false;
        result
    })
}

/// The same for a function that lends nothing.
pub(crate) unsafe fn with(
    game: *mut AffectSimulation,
    body: impl FnOnce(&mut Simulation) -> Result,
) -> AffectStatus {
    unsafe { with_handle(game, |game| body(&mut game.simulation)) }
}

/// `Emotion::named` would take a misspelling for an emotion that nobody ever feels.
pub(crate) fn emotion_named(simulation: &Simulation, name: &str) -> Result<Emotion> {
    let declared = || {
        let mut characters = simulation.members().filter_map(|member| member.character());
        characters.find_map(|one| {
            one.archetype()
                .profile()
                .temperament()
                .vocabulary()
                .find(name)
        })
    };
    (Vocabulary::default().find(name).or_else(declared)).ok_or_else(|| {
        AffectStatus::UnknownName.because(format!("nobody here has an emotion `{name}`"))
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::{
        affect_last_error, affect_scenario_free, affect_scenario_load, affect_take_over_walking,
    };

    #[test]
    fn a_panic_becomes_a_status_and_the_simulation_is_not_used_again() {
        let (mut heist, mut game) = (ptr::null_mut(), ptr::null_mut());
        unsafe {
            affect_scenario_load(c"../../scenarios/heist/scenario.toml".as_ptr(), &mut heist);
            assert_eq!(affect_new(heist, 1, &mut game), AffectStatus::Ok);
            assert_eq!(with(game, |_| panic!("oops")), AffectStatus::Panic);
            assert_eq!(
                CStr::from_ptr(affect_last_error()),
                c"a bug in Affect: oops"
            );
            assert_eq!(affect_take_over_walking(game), AffectStatus::Panic);
            affect_free(game);
            affect_scenario_free(heist);
        }
    }
}
