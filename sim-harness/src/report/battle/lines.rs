//! A battle as JSON Lines.

use serde_json::{Map, Value, json};

use crate::report::lines::joined;
use crate::report::rounded;
use crate::worlds::battle::{Battle, Blow, FighterId, Level, Record, Steps, Tally, Task, Why};

/// `None` for what only a trace holds.
pub(crate) fn line(at: Steps, record: &Record, battle: &Battle<'_>) -> Option<Value> {
    let when = json!({ "tick": battle.state.ticks - 1, "at": at.seconds() });
    Some(joined(when, facts(record, battle)?))
}

/// How one fighter stands at the end.
pub(crate) fn standing(who: FighterId, battle: &Battle<'_>) -> Value {
    let (board, fighter) = (&battle.state.board, &battle.state.board.fighters[who]);
    json!({
        "kind": "final", "who": battle.name(who), "faction": battle.faction_name(fighter.faction), "fate": fighter.fate,
        "cell": fighter.cell, "health": fighter.health, "energy": fighter.energy, "mood": battle.mood_name(who, fighter.mood),
        "measures": measures(fighter.tally(board.now)),
    })
}

pub(crate) fn result(battle: &Battle<'_>) -> Value {
    let board = &battle.state.board;
    let factions: Vec<Value> = (board.camps.iter())
        .map(|(id, camp)| json!({ "faction": battle.faction_name(id), "present": camp.present, "kills": camp.kills, "flags": camp.flags }))
        .collect();
    json!({
        "kind": "result", "winner": board.outcome.and_then(|outcome| outcome.winner).map(|winner| battle.faction_name(winner)),
        "by": board.outcome.map(|outcome| outcome.reason), "at": board.now.seconds(), "events": battle.events(), "factions": factions,
    })
}

/// `None` while it is undecided.
pub(crate) fn ending(battle: &Battle<'_>) -> Option<String> {
    let winner = battle.state.board.outcome?.winner;
    Some(winner.map_or_else(
        || "draw".to_owned(),
        |winner| format!("{} wins", battle.faction_name(winner)),
    ))
}

pub(crate) fn measures(tally: Tally) -> Map<String, Value> {
    tally
        .named()
        .map(|(name, amount)| (name.to_owned(), rounded(amount).into()))
        .collect()
}

fn facts(record: &Record, battle: &Battle<'_>) -> Option<Value> {
    let name = |who: FighterId| battle.name(who);
    Some(match *record {
        Record::Noticed { .. } => return None,
        Record::Decided { who, level, action, ref why } => json!({
            "kind": "decided", "who": name(who), "level": level.name(), "action": level.options()[action.index()], "why": reasons(level, why),
        }),
        Record::Headed { who, intent } => json!({ "kind": "headed", "who": name(who), "intent": Level::Movement.options()[intent as usize] }),
        Record::Moved { who, to, is_running } => json!({ "kind": "moved", "who": name(who), "to": to, "running": is_running }),
        Record::Pushed { who, prop, to } => {
            let field = &battle.plan.field;
            json!({ "kind": "pushed", "who": name(who), "object": field.objects[field.props[prop].0].name, "to": to })
        }
        Record::Declared { who, task, due } => {
            let action = match task {
                Task::Rest => "rest",
                Task::Run => "run",
                Task::Attack(attack) => battle.troop(who).attacks[attack].name.as_str(),
            };
            json!({ "kind": "declared", "who": name(who), "action": action, "due": due.seconds() })
        }
        Record::Wasted { who, attack } => json!({ "kind": "wasted", "who": name(who), "attack": battle.troop(who).attacks[attack].name }),
        Record::Struck(ref blow) => struck(blow, battle),
        Record::Fled { who } => json!({ "kind": "fled", "who": name(who) }),
        Record::Ordered { who, order, commander, roll, strength, is_taken } => json!({
            "kind": "ordered", "who": name(who), "order": order.name(), "target": battle.object_of(order),
            "commander": commander.map(name), "roll": roll, "strength": rounded(strength), "taken": is_taken,
        }),
        Record::Discharged { who, order } => json!({ "kind": "discharged", "who": name(who), "order": order.name(), "target": battle.object_of(order) }),
        Record::Appointed { who } => json!({ "kind": "appointed", "who": name(who) }),
        Record::Bereft { faction } => json!({ "kind": "bereft", "faction": battle.faction_name(faction) }),
        Record::FlagTaken { who, flag } => json!({ "kind": "flag_taken", "who": name(who), "flag": battle.flag_name(flag) }),
        Record::FlagDropped { who, flag, at } => json!({ "kind": "flag_dropped", "who": name(who), "flag": battle.flag_name(flag), "cell": at }),
        Record::FlagSafe { who, flag } => json!({ "kind": "flag_safe", "who": name(who), "flag": battle.flag_name(flag) }),
        Record::Held { faction, are_held } => json!({ "kind": "held", "faction": battle.faction_name(faction), "held": are_held }),
        Record::Perceived { who, happening, source, target } => json!({
            "kind": "perceived", "who": name(who), "event": happening.name(), "source": source.map(name), "target": target.map(name),
        }),
        Record::Felt { who, ref emotion } => battle.describing(who, |describer| {
            json!({
                "kind": "felt", "who": name(who), "emotion": describer.emotion(emotion.emotion),
                "intensity": rounded(emotion.intensity.get()), "cause": describer.cause_as_data(emotion),
            })
        }),
        Record::Turned { who, from, to, pad } => json!({
            "kind": "mood", "who": name(who), "mood": battle.mood_name(who, to), "was": battle.mood_name(who, from),
            "pad": pad.map(|pad| <[f32; 3]>::from(pad).map(rounded)),
        }),
        Record::Ended(outcome) => json!({ "kind": "over", "winner": outcome.winner.map(|winner| battle.faction_name(winner)), "by": outcome.reason }),
    })
}

fn struck(blow: &Blow, battle: &Battle<'_>) -> Value {
    let hit = blow.hit.map(|hit| {
        json!({ "category": hit.category, "damage": hit.damage, "wounds": hit.wounds, "stun": hit.stun.seconds(), "health": hit.health })
    });
    json!({
        "kind": "blow", "who": battle.name(blow.attacker), "target": battle.name(blow.defender),
        "attack": battle.troop(blow.attacker).attacks[blow.attack].name, "defence": blow.defence.name(),
        "attack_roll": blow.attack_roll, "attack_bonus": blow.attack_bonus,
        "defence_roll": blow.defence_roll, "defence_bonus": blow.defence_bonus, "cover": blow.cover, "hit": hit,
    })
}

fn reasons(level: Level, why: &Why) -> Value {
    match why {
        Why::Chance => json!({ "by": "chance" }),
        Why::Strategy {
            goal,
            state,
            readings,
            odds,
        } => {
            let number = |name: &str, value: f64| (name.to_owned(), Value::from(rounded(value)));
            json!({
                "by": "strategy", "goal": **goal, "state": state,
                "readings": Map::from_iter(readings.iter().map(|&(name, reading)| number(name, reading))),
                "odds": Map::from_iter(odds.iter().map(|&(action, odds)| number(level.options()[action.index()], odds))),
            })
        }
        Why::Tree { tree, records } => {
            let ticked = tree.nodes().iter().filter_map(|node| {
let record = records.last()?;
                let odds = record.weighing(node.id()).map(|option| rounded(option.odds));
                let status = record.status(node.id());
                (status.is_some() || odds.is_some())
                    .then(|| json!({ "node": node.label(), "depth": node.depth(), "status": status, "odds": odds }))
            });
            json!({ "by": "tree", "nodes": Vec::from_iter(ticked) })
        }
    }
}
