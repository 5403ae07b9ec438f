//! A run as JSON Lines.

use behavior_tree::Status;
use pathfind::Explanation;
use serde_json::{Map, Value, json};

use super::{rounded, stress};
use crate::worlds::grid::{PieceId, Record, Voice, World};

/// One thing that happened in the tick that was just played.
pub(crate) fn line(record: &Record, world: &World<'_>) -> Value {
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
            let result = if *status == Status::Running {
                "halted".to_owned()
            } else {
                status.to_string()
            };
            json!({ "kind": "ended", "who": name(who), "action": scope.actions[*action], "result": result })
        }
        Record::Chose { who, why, rival } => json!({
            "kind": "chose", "who": name(who), "why": case(why),
            "rival": rival.as_ref().map(|rival| json!({ "behavior": rival.name, "value": rounded(rival.execution_value) })),
        }),
        Record::Deliberated { who, why } => stress::decision_data(*who, why, world),
        Record::Coped { who, coping } => stress::coping_data(*who, coping, world),
        Record::Responded {
            who,
            response,
            stimulus,
            ..
        } => stress::response_data(*who, *response, *stimulus, world),
        Record::Routed { who, choice } => json!({
            "kind": "route", "who": name(who), "target": world.aim_name(choice.aim),
            "cost": cost(&choice.taken), "shortest": cost(&choice.shortest), "cells": choice.cells,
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
    let mut line = json!({ "tick": world.ticks - 1, "at": world.stage.now.as_secs_f64() });
    if let (Value::Object(line), Value::Object(details)) = (&mut line, details) {
        line.extend(details);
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

pub(crate) fn cost(explanation: &Explanation) -> Value {
    let layers: Map<_, _> = explanation
        .layers
        .iter()
        .map(|(name, share)| (name.to_string(), rounded(*share).into()))
        .collect();
    json!({
        "total": rounded(explanation.total()), "length": rounded(explanation.length), "terrain": rounded(explanation.terrain),
        "layers": layers, "floor": rounded(explanation.floor),
    })
}

/// The case for and against one behavior of a network.
pub(crate) fn case(why: &behavior_net::Explanation) -> Value {
    let link = |link: &behavior_net::Link| {
        json!({
            "effect": link.effect.to_string(), "share": rounded(link.share), "strength": rounded(link.source.strength()),
            "probability": rounded(link.probability), "delay": rounded(link.delay), "discount": rounded(link.discount),
        })
    };
    let goals = why.chains.iter().map(|chain| {
        json!({ "goal": chain.goal_name, "activation": rounded(chain.activation), "links": chain.links.iter().map(link).collect::<Value>() })
    });
    let weighing = &why.weighing;
    json!({
        "behavior": weighing.name, "value": rounded(weighing.execution_value), "threshold": rounded(weighing.threshold),
        "verdict": weighing.to_string(), "goals": goals.collect::<Value>(),
    })
}
