//! What the game tells a simulation: events, and what holds.

use std::ffi::c_char;
use std::ptr;

use sim_harness::affect_core::{ActorId, Intensity, seconds};
use sim_harness::runtime::{Focus, Occurrence};

use crate::place::{AFFECT_NOBODY, AffectPlace, somebody};
use crate::pointers::{array, read, text};
use crate::simulation::{AffectSimulation, with};
use crate::status::{AffectStatus, of};

/// Something that happens in the game. Start from `affect_event`, since 0 is someone's id.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AffectEvent {
    /// One of the scenario's `events`.
    pub name: *const c_char,
    /// Who does it.
    pub source: u64,
    /// Whom it befalls.
    pub target: u64,
    /// Whom it is judged to befall in place of its target, as the owner of a chest that is robbed.
    pub concerned: u64,
    /// A thing that tells of it to whoever sees that later.
    pub evidence: u64,
    /// Where it is seen and heard. If null, where its parties are.
    pub place: *const AffectPlace,
    /// A factor on the emotions that it raises, from 0 to 1.
    pub strength: f32,
    /// Whether the target, and whoever does not see the source, fails to learn who did it.
    pub is_covert: bool,
    /// Unless null, only these perceive it, besides its source and its target.
    pub witnesses: *const u64,
    /// How many they are.
    pub witness_count: usize,
}

/// An event at full strength, by nobody and to nobody. It keeps the pointer `name`.
#[unsafe(no_mangle)]
pub extern "C" fn affect_event(name: *const c_char) -> AffectEvent {
    AffectEvent {
        name,
        source: AFFECT_NOBODY,
        target: AFFECT_NOBODY,
        concerned: AFFECT_NOBODY,
        evidence: AFFECT_NOBODY,
        place: ptr::null(),
        strength: 1.0,
        is_covert: false,
        witnesses: ptr::null(),
        witness_count: 0,
    }
}

/// Lets an event happen. All have perceived it when this returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_emit(
    game: *mut AffectSimulation,
    event: *const AffectEvent,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let event = read(event, "event")?;
            let witnesses = array(event.witnesses, event.witness_count, "event.witnesses")?;
            let witnesses = Vec::from_iter(witnesses.iter().copied().map(ActorId));
            let strength = Intensity::new(event.strength).map_err(of("event.strength"))?;
            let mut it = Occurrence::new(text(event.name, "event.name")?).with_strength(strength);
            it = somebody(event.source).map_or(it, |who| it.by(who));
            it = somebody(event.target).map_or(it, |who| it.to(who));
            it = somebody(event.concerned).map_or(it, |who| it.concerning(who));
            it = somebody(event.evidence).map_or(it, |who| it.leaving(who));
            if let Some(place) = event.place.as_ref() {
                it = it.at(place.checked()?);
            }
            if event.is_covert {
                it = it.covert();
            }
            if !event.witnesses.is_null() {
                it = it.witnessed_by(&witnesses);
            }
            Ok(game.emit(it)?)
        })
    }
}

/// Says how far one of the scenario's conditions holds for `who` from now on, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_set_condition(
    game: *mut AffectSimulation,
    who: u64,
    condition: *const c_char,
    truth: f32,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let truth = Intensity::new(truth).map_err(of("truth"))?;
            Ok(game.set_condition(ActorId(who), text(condition, "condition")?, truth)?)
        })
    }
}

/// Leaves that condition to the scenario again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_clear_condition(
    game: *mut AffectSimulation,
    who: u64,
    condition: *const c_char,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            Ok(game.set_condition(ActorId(who), text(condition, "condition")?, None)?)
        })
    }
}

/// Sets a stat, within its bounds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_set_stat(
    game: *mut AffectSimulation,
    who: u64,
    stat: *const c_char,
    value: f64,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            Ok(game.set_stat(ActorId(who), text(stat, "stat")?, value)?)
        })
    }
}

/// Says where the game's attention is: within `radius` of these `centres`, or everywhere if that is infinite.
/// Characters outside take few turns, with at most `far_turn` seconds between two.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_set_focus(
    game: *mut AffectSimulation,
    centres: *const AffectPlace,
    count: usize,
    radius: f32,
    far_turn: f64,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let mut focus = None;
            if radius != f32::INFINITY {
                let none = Focus::new(radius)
                    .map_err(of("radius"))?
                    .with_far_turn(seconds(far_turn).map_err(of("far_turn"))?);
                let mut centres = array(centres, count, "centres")?.iter();
                focus = Some(centres.try_fold(none, |focus, centre| {
                    centre.checked().map(|centre| focus.at(centre))
                })?);
            }
            game.set_focus(focus);
            Ok(())
        })
    }
}

/// Lets at most so many characters take a turn in one tick, or with 0 any number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_set_budget(
    game: *mut AffectSimulation,
    turns: u32,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            Ok(game.set_budget((turns > 0).then_some(turns))?)
        })
    }
}

/// Blocks or opens a zone, as when the player uses a door.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_set_gate(
    game: *mut AffectSimulation,
    zone: *const c_char,
    is_solid: bool,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            Ok(game.set_gate(text(zone, "zone")?, is_solid)?)
        })
    }
}
