//! Questions about what someone feels, knows and would do.

use std::ffi::c_char;

use sim_harness::affect_core::ActorId;

use crate::place::AffectPlace;
use crate::pointers::{answer, answers, array, fill, text};
use crate::simulation::{AffectSimulation, emotion_named, with};
use crate::status::AffectStatus;

/// Writes the level of an emotion, from 0 to 1, for each of `count` ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_levels(
    game: *mut AffectSimulation,
    emotion: *const c_char,
    ids: *const u64,
    count: usize,
    levels: *mut f32,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let emotion = emotion_named(game, text(emotion, "emotion")?)?;
            let (ids, levels) = (array(ids, count, "ids")?, answers(levels, count, "levels")?);
            for (&who, level) in ids.iter().zip(levels) {
                level.write(game.member(ActorId(who))?.level(emotion).get());
            }
            Ok(())
        })
    }
}

/// How much `who` likes `other`, from -1 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_relation(
    game: *mut AffectSimulation,
    who: u64,
    other: u64,
    relation: *mut f32,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let valence = game.member(ActorId(who))?.relation(ActorId(other))?;
            answer(relation, "relation")?.write(valence.get());
            Ok(())
        })
    }
}

/// How aware of `other` one with senses is, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_awareness(
    game: *mut AffectSimulation,
    who: u64,
    other: u64,
    awareness: *mut f32,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let level = game.member(ActorId(who))?.awareness(ActorId(other));
            answer(awareness, "awareness")?.write(level.get());
            Ok(())
        })
    }
}

/// Whether `place` is within the sight and the cone of `who`, with nothing in between.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_sees(
    game: *mut AffectSimulation,
    who: u64,
    place: AffectPlace,
    sees: *mut bool,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            answer(sees, "sees")?.write(game.member(ActorId(who))?.sees(place.checked()?));
            Ok(())
        })
    }
}

/// The value of one of the scenario's `stats`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_stat(
    game: *mut AffectSimulation,
    who: u64,
    stat: *const c_char,
    value: *mut f64,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            answer(value, "value")?.write(game.stat(ActorId(who), text(stat, "stat")?)?);
            Ok(())
        })
    }
}

/// What a step at `place` costs `who`, as a multiple of its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_cost(
    game: *mut AffectSimulation,
    who: u64,
    place: AffectPlace,
    cost: *mut f32,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            answer(cost, "cost")?.write(game.cost(ActorId(who), place.checked()?)?);
            Ok(())
        })
    }
}

/// The places that `who` would walk through to `to`, by its own costs. It ends as near as one can get.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_route(
    game: *mut AffectSimulation,
    who: u64,
    to: AffectPlace,
    buffer: *mut AffectPlace,
    capacity: usize,
    length: *mut usize,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let route = game.route(ActorId(who), to.checked()?)?;
            let route = Vec::from_iter(route.into_iter().map(AffectPlace::from));
            fill(&route, buffer, capacity, length)
        })
    }
}
