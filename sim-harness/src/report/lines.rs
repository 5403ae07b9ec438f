//! A run as JSON Lines.

use serde_json::{Map, Value, json};

use super::{rounded, stress};
use crate::trace::line::{Case, Ending, Payoffs};
use crate::worlds::grid::{PieceId, Record, Voice, World};

/// One thing that happened in the tick that was just played. `None` for what only a trace holds.
pub(crate) fn line(record: &Record, world: &World<'_>) -> Option<Value> {
    let scope = &world.stage.scene.scope;
    let name = |piece: &PieceId| world.name(*piece);
    let details = match record {
        Record::Began { who, action, aim } => {
            json!({ "kind": "began", "who": name(who), "action": scope.actions[*action], "target": aim.map(|aim| world.aim_name(aim)) })
        }
        Record::Ended {
            who,
            action,
            status,
        } => {
            json!({ "kind": "ended", "who": name(who), "action": scope.actions[*action], "result": Ending::from(*status) })
        }
        Record::Chose { who, why, rival } => json!({
            "kind": "chose", "who": name(who), "why": Case::from(&**why),
            "rival": rival.as_ref().map(|rival| json!({ "behavior": rival.name, "value": rounded(rival.execution_value) })),
        }),
        Record::Deliberated { who, why } => joined(
            json!({ "kind": "deliberated", "who": name(who) }),
            json!(Payoffs::from(&**why)),
        ),
        Record::Coped { who, coping } => {
            joined(json!({ "kind": "coping", "who": name(who) }), json!(coping))
        }
        Record::Responded {
            who,
            response,
            stimulus,
            ..
        } => stress::response_data(*who, *response, *stimulus, world),
        Record::Planned { .. } | Record::Balked { .. } => return None,
        Record::Routed { who, choice } => json!({
            "kind": "route", "who": name(who), "target": world.aim_name(choice.aim),
            "cost": choice.detour.cost, "shortest": choice.detour.shortest, "cells": choice.cells,
        }),
        Record::Moved {
            who,
            to,
            is_crouching,
        } => json!({ "kind": "moved", "who": name(who), "to": to, "crouching": is_crouching }),
        Record::Told {
            source,
            target,
            text,
            voice,
        } => json!({
            "kind": if *voice == Voice::Speaker { "said" } else { "told" },
            "who": source.as_ref().map(name), "text": world.phrase(text, *source, *target),
        }),
        Record::Happened {
            event,
            source,
            target,
        } => {
            json!({ "kind": "event", "event": scope.events[*event], "source": source.as_ref().map(name), "target": target.as_ref().map(name) })
        }
        Record::Felt { who, emotion } => json!({
            "kind": "felt", "who": name(who), "emotion": scope.vocabulary.name(emotion.emotion), "intensity": rounded(emotion.intensity.get()),
            "cause": world.describing(*who, |describer| describer.cause_as_data(emotion)),
        }),
        Record::Stirred {
            who,
            emotion,
            amount,
            ..
        } => {
            json!({ "kind": "stirred", "who": name(who), "emotion": scope.vocabulary.name(*emotion), "amount": rounded(amount.get()) })
        }
        Record::Turned { who, from, to } => {
            json!({ "kind": "mood", "who": name(who), "mood": world.mood_name(*who, *to), "was": world.mood_name(*who, *from) })
        }
        Record::Related {
            who,
            other,
            from,
            to,
        } => {
            json!({ "kind": "relation", "who": name(who), "with": world.actor_name(*other), "relation": rounded(to.get()), "was": rounded(from.get()) })
        }
        Record::Gossiped {
            teller,
            hearer,
            event,
            is_believed,
        } => {
            json!({ "kind": "gossip", "who": name(teller), "to": name(hearer), "story": world.deed(event), "believed": is_believed })
        }
        Record::Changed { who, stat, to } => {
            json!({ "kind": "stat", "who": name(who), "stat": scope.stats[*stat], "value": rounded(*to) })
        }
        Record::Left { who } => json!({ "kind": "left", "who": name(who) }),
    };
    let when = json!({ "tick": world.ticks - 1, "at": world.stage.now.as_secs_f64() });
    Some(joined(when, details))
}

pub(super) fn joined(mut line: Value, rest: Value) -> Value {
    if let (Value::Object(line), Value::Object(rest)) = (&mut line, rest) {
        line.extend(rest);
    }
    line
}

/// How a character or thing stands now.
pub(crate) fn standing(who: PieceId, world: &World<'_>) -> Value {
    let (piece, scope) = (&world.stage.pieces[who], &world.stage.scene.scope);
    let stats: Map<_, _> = piece
        .stats
        .iter()
        .map(|(stat, &value)| (scope.stats[stat].to_string(), rounded(value).into()))
        .collect();
    let pad = world
        .character(who)
        .map(|character| <[f32; 3]>::from(character.felt(world.stage.now).pad()).map(rounded));
    json!({
        "kind": "final", "who": world.name(who), "present": piece.is_present, "cell": piece.cell,
        "mood": world.stage.mood(who).map(|mood| mood.name()), "pad": pad, "stats": stats,
    })
}
