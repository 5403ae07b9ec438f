//! Who is there and where: spawning, moving and reading them in batches.

use std::ffi::c_char;

use sim_harness::affect_core::ActorId;
use sim_harness::runtime::Facing;

use crate::place::{AffectPlace, somebody};
use crate::pointers::{answers, array, fill, fill_text, text};
use crate::simulation::{AffectSimulation, with, with_handle};
use crate::status::AffectStatus;
use crate::texts::EMPTY;

/// Where someone is, and which way they look.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AffectPose {
    /// Whose it is.
    pub who: u64,
    /// Where they are.
    pub place: AffectPlace,
    /// With `facing_y`, a direction of any length. Leave both 0, and one with senses looks the way that it moves.
    pub facing_x: f32,
    /// South is more.
    pub facing_y: f32,
}

/// What a game draws of someone.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AffectState {
    /// Where they are.
    pub pose: AffectPose,
    /// What the scenario declares them as.
    pub kind: *const c_char,
    /// "" for one without a mind.
    pub mood: *const c_char,
    /// The first of the actions that they are at, or "".
    pub doing: *const c_char,
    /// False once the scenario has taken them out of the scene.
    pub is_present: bool,
}

/// Adds a character or thing that the scenario declares as `kind`, under an id that nobody has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_spawn(
    game: *mut AffectSimulation,
    who: u64,
    kind: *const c_char,
    place: AffectPlace,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let who = somebody(who)
                .ok_or_else(|| AffectStatus::OutOfRange.because("`who` is AFFECT_NOBODY"))?;
            game.spawn(who, text(kind, "kind")?, place.checked()?)?;
            Ok(())
        })
    }
}

/// Removes someone for good, and halts what they were doing. Others go on remembering them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_despawn(game: *mut AffectSimulation, who: u64) -> AffectStatus {
    unsafe { with(game, |game| Ok(game.despawn(ActorId(who))?)) }
}

/// Everyone drops all that they keep about `who`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_forget(game: *mut AffectSimulation, who: u64) -> AffectStatus {
    unsafe {
        with(game, |game| {
            game.forget(ActorId(who));
            Ok(())
        })
    }
}

/// The ids of all who have not been despawned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_members(
    game: *mut AffectSimulation,
    buffer: *mut u64,
    capacity: usize,
    length: *mut usize,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let ids = Vec::from_iter(game.members().map(|member| member.id().0));
            fill(&ids, buffer, capacity, length)
        })
    }
}

/// The ids of those who are present of a kind, of a "@group", or of "anyone".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_named(
    game: *mut AffectSimulation,
    name: *const c_char,
    buffer: *mut u64,
    capacity: usize,
    length: *mut usize,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let ids = Vec::from_iter(game.named(text(name, "name")?).map(|member| member.id().0));
            fill(&ids, buffer, capacity, length)
        })
    }
}

/// Says where these are. If one pose is at fault, nobody moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_set_poses(
    game: *mut AffectSimulation,
    poses: *const AffectPose,
    count: usize,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            let poses = array(poses, count, "poses")?;
            for pose in poses {
                game.member(ActorId(pose.who))?;
                pose.place.checked()?;
                if !(pose.facing_x.is_finite() && pose.facing_y.is_finite()) {
                    return Err(AffectStatus::OutOfRange.because("a facing must be finite"));
                }
            }
            for pose in poses {
                let mut member = game.member_mut(ActorId(pose.who))?;
                member.set_place(pose.place.checked()?);
                if let Some(facing) = Facing::along(pose.facing_x, pose.facing_y) {
                    member.set_facing(facing);
                }
            }
            Ok(())
        })
    }
}

/// Writes a state for each of `count` ids. Their texts last until this is next called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_states(
    game: *mut AffectSimulation,
    ids: *const u64,
    count: usize,
    states: *mut AffectState,
) -> AffectStatus {
    unsafe {
        with_handle(game, |game| {
            let (ids, states) = (array(ids, count, "ids")?, answers(states, count, "states")?);
            let (texts, game) = (&mut game.states, &game.simulation);
            texts.clear();
            for (&who, state) in ids.iter().zip(states) {
                let (member, doing) =
                    (game.member(ActorId(who))?, game.doing(ActorId(who))?.next());
                let (place, [facing_x, facing_y]) = (member.place().into(), member.facing().into());
                state.write(AffectState {
                    pose: AffectPose {
                        who,
                        place,
                        facing_x,
                        facing_y,
                    },
                    kind: texts.lend(member.kind().as_str()),
                    mood: member
                        .mood()
                        .map_or(EMPTY, |mood| texts.lend(mood.as_str())),
                    doing: doing.map_or(EMPTY, |action| texts.lend(action.as_str())),
                    is_present: member.is_present(),
                });
            }
            Ok(())
        })
    }
}

/// What the game has named someone, or else their kind and number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_name(
    game: *mut AffectSimulation,
    who: u64,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            fill_text(game.member(ActorId(who))?.name(), buffer, capacity, length)
        })
    }
}

/// Says what sentences call someone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_set_name(
    game: *mut AffectSimulation,
    who: u64,
    name: *const c_char,
) -> AffectStatus {
    unsafe {
        with(game, |game| {
            game.member_mut(ActorId(who))?.set_name(text(name, "name")?);
            Ok(())
        })
    }
}
