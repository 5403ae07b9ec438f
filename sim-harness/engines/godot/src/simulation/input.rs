//! What a script can tell a simulation, and take over from it.

use godot::global::Error;
use godot::prelude::*;
use sim_harness::affect_core::{Intensity, Place, seconds};
use sim_harness::runtime::{CommandId, Facing, Focus, Occurrence};

use super::AffectSimulation;
use super::questions::emotion_named;
use crate::Fallible;
use crate::game::Game;
use crate::units::{NOBODY, actor, actor_or_nobody, number};

#[godot_api(secondary)]
impl AffectSimulation {
    /// Adds one of the scenario's characters or things, with no node. Returns its id, or -1.
    #[func]
    fn spawn(&mut self, kind: String, at: Variant) -> i64 {
        number(self.ask(|game| {
            Ok(Some(game.spawn(
                None,
                &kind,
                game.units.read_place(&at)?,
            )?))
        }))
    }

    /// Removes someone for good. Others go on remembering them.
    #[func]
    fn despawn(&mut self, who: i64) -> Error {
        self.change(|game| Ok(game.simulation.despawn(actor(who)?)?))
    }

    /// Wipes someone from everyone's mind.
    #[func]
    fn forget(&mut self, who: i64) -> Error {
        self.change(|game| actor(who).map(|who| game.simulation.forget(who)))
    }

    /// Puts someone elsewhere, with their body.
    #[func]
    fn set_place(&mut self, who: i64, to: Variant) -> Error {
        self.change(|game| {
            let (who, to) = (actor(who)?, game.units.read_place(&to)?);
            game.simulation.member_mut(who)?.set_place(to);
            game.place_body(who);
            Ok(())
        })
    }

    /// Turns someone. One with senses turns again as they move.
    #[func]
    fn set_facing(&mut self, who: i64, direction: Variant) -> Error {
        self.change(|game| {
            let along = game.units.read(&direction)?;
            let facing = Facing::along(along.x, along.z)
                .ok_or_else(|| format!("{direction} is no direction along the ground"))?;
            game.simulation.member_mut(actor(who)?)?.set_facing(facing);
            Ok(())
        })
    }

    /// Lets one of the scenario's events happen: `source` does it, and it befalls `target`.
    #[func]
    fn emit_event(
        &mut self,
        event: String,
        #[opt(default = NOBODY)] source: i64,
        #[opt(default = NOBODY)] target: i64,
    ) -> Error {
        self.change(|game| emit(game, &event, source, target, None))
    }

    /// The same at another place than that of its parties, as for a thrown stone.
    #[func]
    fn emit_event_at(
        &mut self,
        event: String,
        at: Variant,
        #[opt(default = NOBODY)] source: i64,
        #[opt(default = NOBODY)] target: i64,
    ) -> Error {
        self.change(|game| {
            emit(
                game,
                &event,
                source,
                target,
                Some(game.units.read_place(&at)?),
            )
        })
    }

    /// Answers one of the scenario's conditions for `who` from now on: `true`, `false`, or `null` to leave it to the scenario.
    #[func]
    fn set_condition(&mut self, who: i64, condition: String, holds: Variant) -> Error {
        self.change(|game| {
            let truth = match holds.try_to() {
                Ok(true) => Some(Intensity::FULL),
                Ok(false) => Some(Intensity::ZERO),
                Err(_) if holds.is_nil() => None,
                Err(_) => {
                    return Err(format!("expected true, false or null, but got {holds}").into());
                }
            };
            Ok(game
                .simulation
                .set_condition(actor(who)?, &condition, truth)?)
        })
    }

    /// Sets one of the scenario's stats, within its bounds.
    #[func]
    fn set_stat(&mut self, who: i64, stat: String, value: f64) -> Error {
        self.change(|game| Ok(game.simulation.set_stat(actor(who)?, &stat, value)?))
    }

    /// Says where the game's attention is: within `radius` of these `centres`, in Godot's units, or everywhere with `INF`.
    /// Characters outside take few turns, with at most `far_turn` seconds between two.
    #[func]
    fn set_focus(&mut self, centres: VarArray, radius: f32, far_turn: f64) -> Error {
        self.change(|game| {
            let mut focus = None;
            if radius != f32::INFINITY {
                let mut discs =
                    Focus::new(radius / game.units.cell_size)?.with_far_turn(seconds(far_turn)?);
                for centre in centres.iter_shared() {
                    discs = discs.at(game.units.read_place(&centre)?);
                }
                focus = Some(discs);
            }
            game.simulation.set_focus(focus);
            Ok(())
        })
    }

    /// Lets at most so many characters take a turn in one tick, or with 0 any number.
    #[func]
    fn set_budget(&mut self, turns: u32) -> Error {
        self.change(|game| Ok(game.simulation.set_budget((turns > 0).then_some(turns))?))
    }

    /// Blocks or opens a zone of the map, as when the player uses a door.
    #[func]
    fn set_gate(&mut self, zone: String, is_solid: bool) -> Error {
        self.change(|game| {
            game.simulation.set_gate(&zone, is_solid)?;
            game.share_map();
            Ok(())
        })
    }

    /// Has `emotion_crossed` tell whenever anyone's `emotion` crosses `level`, from 0 to 1. Someone must have spawned.
    #[func]
    fn watch(&mut self, emotion: String, level: f32) -> Error {
        self.change(|game| {
            let found = emotion_named(&emotion, game.simulation.members())?;
            game.simulation.watch(found, Intensity::new(level)?)?;
            game.watched.insert(found, emotion);
            Ok(())
        })
    }

    /// The game carries out this action from now on, when `action_started` says so.
    #[func]
    fn take_over_action(&mut self, action: String) -> Error {
        self.change(|game| Ok(game.simulation.take_over_action(&action)?))
    }

    /// Says how an action or a walk has ended.
    #[func]
    fn finish(&mut self, command: i64, #[opt(default = true)] has_succeeded: bool) -> Error {
        let command = CommandId(command.cast_unsigned());
        self.change(|game| Ok(game.simulation.finish(command, has_succeeded)?))
    }

    /// Takes a character from its brain, and halts what it was doing. It goes on feeling.
    #[func]
    fn take_control(&mut self, who: i64) -> Error {
        self.change(|game| Ok(game.simulation.take_control(actor(who)?)?))
    }

    /// Gives a character back to its brain.
    #[func]
    fn release(&mut self, who: i64) -> Error {
        self.change(|game| Ok(game.simulation.release(actor(who)?)?))
    }

    /// Takes control of `who`, and has it carry out one of the scenario's actions.
    /// If it cannot just now, nothing is printed, and `last_error` has words for the player.
    #[func]
    fn order(&mut self, who: i64, action: String, #[opt(default = NOBODY)] target: i64) -> Error {
        self.change(|game| {
            Ok(game
                .simulation
                .order(actor(who)?, &action, actor_or_nobody(target)?)?)
        })
    }

    /// The same with a position as the target.
    #[func]
    fn order_at(&mut self, who: i64, action: String, at: Variant) -> Error {
        self.change(|game| {
            let at = game.units.read_place(&at)?;
            Ok(game.simulation.order_at(actor(who)?, &action, at)?)
        })
    }
}

fn emit(game: &mut Game, event: &str, source: i64, target: i64, at: Option<Place>) -> Fallible {
    let event = Occurrence::new(event);
    let event = actor_or_nobody(source)?
        .into_iter()
        .fold(event, Occurrence::by);
    let event = actor_or_nobody(target)?
        .into_iter()
        .fold(event, Occurrence::to);
    Ok(game
        .simulation
        .emit(at.into_iter().fold(event, Occurrence::at))?)
}
