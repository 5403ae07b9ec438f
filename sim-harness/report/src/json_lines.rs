//! Records as the JSON Lines of `run`.

use affect_core::ActorId;
use affect_trace::line::{Brain, Case, Detour};
use affect_trace::prose::rounded;
use affect_trace::{Fact, Record, World};
use behavior_net::Weighing;
use serde_json::Value;
use serde_json::json;

use crate::stress::stressor;

/// What `record` comes to: mostly one line, and none for what only a trace holds.
pub fn lines(record: &Record, world: &dyn World) -> Vec<Value> {
    let who = record.who.map(|who| world.name(who));
    let Fact::Cycled(cycle) = &record.fact else {
        return Vec::from_iter(line(record, who, world));
    };
    let chose = |(why, rival): (_, Option<&Weighing>)| {
        let rival = rival.map(
            |rival| json!({ "behavior": rival.name, "value": rounded(rival.execution_value) }),
        );
        json!({ "kind": "chose", "who": who, "why": Case::from(&why), "rival": rival })
    };
    cycle.choices().map(chose).collect()
}

fn line(record: &Record, who: Option<String>, world: &dyn World) -> Option<Value> {
    let about = |kind: &str, rest: Value| joined(json!({ "kind": kind, "who": who }), rest);
    let name = |other: &ActorId| world.name(*other);
    let emotion_name = |emotion| Some(world.describer(record.who?)?.emotion(emotion).to_owned());
    Some(match &record.fact {
        Fact::Began { action, target, .. } => {
            about("began", json!({ "action": action, "target": target }))
        }
        Fact::Ended { action, result } => {
            about("ended", json!({ "action": action, "result": result }))
        }
        Fact::Chose(decision) => match &decision.brain {
            Brain::Dilemma(payoffs) => about("deliberated", json!(payoffs)),
            _ => return None,
        },
        Fact::Coped(coping) => about("coping", json!(coping)),
        Fact::Responded {
            response, stimulus, ..
        } => {
            let source = stimulus
                .and_then(|stimulus| stimulus.source)
                .map(|source| name(&source));
            let stressor = stressor(record.who?, *stimulus, world);
            about(
                "response",
                json!({ "response": response, "stressor": stressor, "source": source }),
            )
        }
        Fact::Routed(route) => {
            let Detour { cost, shortest, .. } = route.detour.as_ref()?;
            about(
                "route",
                json!({ "target": route.target, "cost": cost, "shortest": shortest, "cells": route.cells, "waits": route.waits }),
            )
        }
        Fact::Moved { to, is_crouching } => {
            about("moved", json!({ "to": to, "crouching": is_crouching }))
        }
        Fact::Told(told) => about(
            if told.is_spoken { "said" } else { "told" },
            json!({ "text": told.text }),
        ),
        Fact::Happened { event, target, .. } => {
            let target = target.as_ref().map(name);
            json!({ "kind": "event", "event": event, "source": who, "target": target })
        }
        Fact::Felt(felt) => {
            let (emotion, intensity) = (emotion_name(felt.emotion), rounded(felt.intensity.get()));
            let cause = world.describer(record.who?)?.cause_as_data(felt);
            about(
                "felt",
                json!({ "emotion": emotion, "intensity": intensity, "cause": cause }),
            )
        }
        Fact::Stirred {
            emotion, amount, ..
        } => about(
            "stirred",
            json!({ "emotion": emotion_name(*emotion), "amount": rounded(amount.get()) }),
        ),
        Fact::Turned { from, to, .. } => {
            let [mood, was] = [to, from].map(|&mood| world.mood_name(record.who?, mood));
            about("mood", json!({ "mood": mood, "was": was }))
        }
        Fact::Related {
            other, from, to, ..
        } => {
            let [relation, was] = [to, from].map(|relation| rounded(relation.get()));
            about(
                "relation",
                json!({ "with": name(other), "relation": relation, "was": was }),
            )
        }
        Fact::Gossiped {
            hearer,
            story,
            is_believed,
        } => about(
            "gossip",
            json!({ "to": name(hearer), "story": world.deed(story.event()), "believed": is_believed, "lie": story.is_lie() }),
        ),
        Fact::Discovered { evidence, event } => about(
            "discovered",
            json!({ "evidence": name(evidence), "story": world.deed(event) }),
        ),
        Fact::FoundOut { liar } => about("found_out", json!({ "liar": name(liar) })),
        Fact::Arrived => about("arrived", Value::Null),
        Fact::Changed { stat, to } => about("stat", json!({ "stat": stat, "value": rounded(*to) })),
        Fact::Left { .. } => about("left", Value::Null),
        _ => return None,
    })
}

/// `line`, headed by the tick that was just played and its time.
pub fn stamped(world: &dyn World, line: Value) -> Value {
    let (tick, at) = world.last_tick();
    joined(json!({ "tick": tick, "at": at.as_secs_f64() }), line)
}

pub fn joined(mut line: Value, rest: Value) -> Value {
    if let (Value::Object(line), Value::Object(rest)) = (&mut line, rest) {
        line.extend(rest);
    }
    line
}
