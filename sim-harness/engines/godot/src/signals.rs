//! Spells commands and cues as the signals that the two nodes declare.

use godot::prelude::*;
use sim_harness::affect_core::ActorId;
use sim_harness::behavior_tree::Value;
use sim_harness::runtime::{Command, Cue};

use crate::game::Game;
use crate::units::{Units, number};

pub(crate) struct Message {
    pub(crate) signal: &'static str,
    /// Whose it is. The simulation emits it with this id first, and that character's node without.
    pub(crate) who: Option<ActorId>,
    pub(crate) args: Vec<Variant>,
}

macro_rules! message {
    ($signal:literal, $who:expr $(, $arg:expr)*) => {
        Some(Message { signal: $signal, who: $who.into(), args: vec![$($arg.to_variant()),*] })
    };
}

pub(crate) fn of_command(command: &Command, units: Units) -> Option<Message> {
    let (id, who) = (command.id().0.cast_signed(), command.who());
    match command {
        Command::Start {
            action,
            target,
            place,
            args,
            ..
        } => {
            let mut values = VarDictionary::new();
            for (name, value) in args.iter() {
                values.set(name.as_str(), &variant(value, units));
            }
            if let Some(place) = *place {
                values.set("place", &units.write_place(place));
            }
            message!(
                "action_started",
                who,
                id,
                action.as_str(),
                number(*target),
                values
            )
        }
        Command::Walk {
            action, to, speed, ..
        } => {
            let (to, speed) = (units.write_place(*to), speed * units.cell_size);
            message!("walk_started", who, id, action.as_str(), to, speed)
        }
        Command::Halt { .. } => message!("halted", who, id),
        _ => None,
    }
}

pub(crate) fn of_cue(cue: &Cue, game: &Game) -> Option<Message> {
    let position = |place| game.units.write_place(place);
    match *cue {
        Cue::Turned {
            who,
            ref from,
            ref to,
            ..
        } => {
            message!("mood_changed", who, from.as_str(), to.as_str())
        }
        Cue::Crossed {
            who,
            emotion,
            level,
            is_rising,
            ..
        } => {
            let emotion = game.watched.get(&emotion)?.as_str();
            message!("emotion_crossed", who, emotion, level.get(), is_rising)
        }
        Cue::Noticed { who, other, .. } => message!("noticed", who, number(other)),
        Cue::Missed { who, thing, .. } => message!("missed", who, number(thing)),
        Cue::Said { who, ref text } => message!("said", who, &**text),
        Cue::Obeyed { who, has_succeeded } => message!("obeyed", who, has_succeeded),
        Cue::Spawned {
            who,
            ref kind,
            place,
        } => {
            message!("spawned", None, number(who), kind.as_str(), position(place))
        }
        Cue::Despawned { who } => message!("despawned", who),
        Cue::Placed { who, to } => message!("placed", who, position(to)),
        Cue::Left { who } => message!("left", who),
        Cue::Happened {
            ref event,
            source,
            target,
            ..
        } => {
            message!(
                "happened",
                None,
                event.as_str(),
                number(source),
                number(target)
            )
        }
        Cue::Gate { ref zone, is_solid } => message!("gate_changed", None, zone.as_str(), is_solid),
        _ => None,
    }
}

fn variant(value: &Value, units: Units) -> Variant {
    match value {
        Value::Number(value) => value.get().to_variant(),
        Value::Flag(flag) => flag.to_variant(),
        Value::Name(name) => name.as_str().to_variant(),
        Value::Actor(who) => number(*who).to_variant(),
        Value::Place(place) => units.write_place(*place),
        _ => Variant::nil(),
    }
}
