//! Saves, reloads and the digest.

use std::ffi::c_char;

use sim_harness::runtime::Loss;

use crate::pointers::{answer, array, fill, fill_text, read};
use crate::scenario::AffectScenario;
use crate::simulation::{AffectSimulation, with, with_handle};
use crate::status::AffectStatus;
use crate::texts::Texts;

/// All that can change, but not what the game has taken over. Save straight after a step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_save(
    game: *mut AffectSimulation,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let bytes = postcard::to_stdvec(&game.save())
                .map_err(|error| AffectStatus::BadSave.because(error))?;
            fill(&bytes, buffer, capacity, length)
        })
    }
}

/// Goes on from a save exactly as if it had never been made, and ends a trace. If the scenario has been edited
/// since, `losses` is as after `affect_reload`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_restore(
    game: *mut AffectSimulation,
    bytes: *const u8,
    length: usize,
    losses: *mut *const c_char,
) -> AffectStatus {
    unsafe {
        with_handle(game, |game| {
            let losses = answer(losses, "losses")?;
            let saved = postcard::from_bytes(array(bytes, length, "bytes")?).map_err(|_| {
                AffectStatus::BadSave.because("the save is damaged, or from a newer release")
            })?;
            losses.write(lend(&game.simulation.restore(saved)?, &mut game.losses));
            Ok(())
        })
    }
}

/// Goes on under an edited scenario. `losses` tells what had no place in it, one to a line, and lasts until the
/// next reload or restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_reload(
    game: *mut AffectSimulation,
    scenario: *const AffectScenario,
    losses: *mut *const c_char,
) -> AffectStatus {
    unsafe {
        with_handle(game, |game| {
            let (scenario, losses) = (read(scenario, "scenario")?, answer(losses, "losses")?);
            losses.write(lend(&game.simulation.reload(&scenario.0), &mut game.losses));
            Ok(())
        })
    }
}

/// A hash of all that a save holds, as `sim-harness run` prints it: 32 digits and the terminator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_digest(
    game: *mut AffectSimulation,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            fill_text(format!("{:032x}", game.digest()), buffer, capacity, length)
        })
    }
}

fn lend(losses: &[Loss], texts: &mut Texts) -> *const c_char {
    texts.clear();
    texts.lend(&Vec::from_iter(losses.iter().map(Loss::to_string)).join("\n"))
}
