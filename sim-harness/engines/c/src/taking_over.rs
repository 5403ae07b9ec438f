//! What the game does in the scenario's place: walking, actions and decisions.

use std::ffi::c_char;

use sim_harness::affect_core::ActorId;
use sim_harness::runtime::CommandId;

use crate::place::{AffectPlace, somebody};
use crate::pointers::text;
use crate::simulation::{AffectSimulation, with};
use crate::status::AffectStatus;

/// The game moves everyone from now on, and gets a walk whenever a character is out of range of its target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_take_over_walking(game: *mut AffectSimulation) -> AffectStatus {
    unsafe {
        with(game, |game| {
            game.take_over_walking();
            Ok(())
        })
    }
}

/// The game carries out this verb, such as "flee", in every action that has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_take_over_verb(
    game: *mut AffectSimulation,
    verb: *const c_char,
) -> AffectStatus {
    unsafe { with(game, |game| Ok(game.take_over_verb(text(verb, "verb")?)?)) }
}

/// The game does this action's work, and gets a start once the character is in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_take_over_action(
    game: *mut AffectSimulation,
    action: *const c_char,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            Ok(game.take_over_action(text(action, "action")?)?)
        })
    }
}

/// Says how a start or a walk has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_finish(
    game: *mut AffectSimulation,
    command: u64,
    has_succeeded: bool,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            Ok(game.finish(CommandId(command), has_succeeded)?)
        })
    }
}

/// Takes a character from its brain, as for the player or a cutscene. It goes on feeling.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_take_control(
    game: *mut AffectSimulation,
    who: u64,
) -> AffectStatus {
    unsafe { with(game, |game| Ok(game.take_control(ActorId(who))?)) }
}

/// Gives it back to its brain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_release(game: *mut AffectSimulation, who: u64) -> AffectStatus {
    unsafe { with(game, |game| Ok(game.release(ActorId(who))?)) }
}

/// Takes control of `who`, and has it start on an action. With `AFFECT_NOBODY` the action keeps its own target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_order(
    game: *mut AffectSimulation,
    who: u64,
    action: *const c_char,
    target: u64,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            Ok(game.order(ActorId(who), text(action, "action")?, somebody(target))?)
        })
    }
}

/// The same with a place as the target, as for a click on the ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_order_at(
    game: *mut AffectSimulation,
    who: u64,
    action: *const c_char,
    place: AffectPlace,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            Ok(game.order_at(ActorId(who), text(action, "action")?, place.checked()?)?)
        })
    }
}
