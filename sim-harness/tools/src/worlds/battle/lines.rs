//! A battle as JSON Lines.

use affect_games::battle::{Battle, BattleEvent, Blow, FighterId, Level, Steps, Tally, Task, Why};
use affect_report::json_lines::{self, joined};
use affect_trace::prose::rounded;
use affect_trace::{Fact, Record};
use serde_json::{Map, Value, json};

/// `None` for what only a trace holds.
pub(crate) fn line(record: &Record, battle: &Battle<'_>) -> Option<Value> {
    let line = match (record.own(), &record.fact) {
        (Some(event), _) => own(event, battle),
        (_, Fact::Felt(_)) => json_lines::lines(record, battle).pop()?,
        (_, Fact::Turned { pad, .. }) => joined(
            json_lines::lines(record, battle).pop()?,
            json!({ "pad": pad.map(|pad| <[f32; 3]>::from(pad).map(rounded)) }),
        ),
        _ => return None,
    };
    let at = Steps::from(record.at).seconds();
    Some(joined(
        json!({ "tick": battle.state.ticks - 1, "at": at }),
        line,
    ))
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
    let factions: Vec<Value> = (board.factions.iter())
        .map(|(id, faction_state)| json!({ "faction": battle.faction_name(id), "present": faction_state.present, "kills": faction_state.kills, "flags": faction_state.flags }))
        .collect();
    json!({
        "kind": "result", "winner": board.result.and_then(|result| result.winner).map(|winner| battle.faction_name(winner)),
        "by": board.result.map(|result| result.reason), "at": board.now.seconds(), "events": battle.events(), "factions": factions,
    })
}

/// `None` while it is undecided.
pub(crate) fn ending(battle: &Battle<'_>) -> Option<String> {
    let winner = battle.state.board.result?.winner;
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

fn own(event: &BattleEvent, battle: &Battle<'_>) -> Value {
    let name = |who: FighterId| battle.name(who);
    match *event {
        BattleEvent::Decided {
            who,
            level,
            action,
            ref why,
        } => json!({
            "kind": "decided", "who": name(who), "level": level.name(), "action": level.options()[action.index()], "why": reasons(level, why),
        }),
        BattleEvent::Headed { who, intent } => {
            json!({ "kind": "headed", "who": name(who), "intent": Level::Movement.options()[intent as usize] })
        }
        BattleEvent::Moved {
            who,
            to,
            is_running,
        } => json!({ "kind": "moved", "who": name(who), "to": to, "running": is_running }),
        BattleEvent::Pushed { who, prop, to } => {
            let field = &battle.definition.field;
            json!({ "kind": "pushed", "who": name(who), "object": field.objects[field.props[prop].0].name, "to": to })
        }
        BattleEvent::Declared { who, task, due } => {
            let action = match task {
                Task::Rest => "rest",
                Task::Run => "run",
                Task::Attack(attack) => battle.troop(who).attacks[attack].name.as_str(),
            };
            json!({ "kind": "declared", "who": name(who), "action": action, "due": due.seconds() })
        }
        BattleEvent::Wasted { who, attack } => {
            json!({ "kind": "wasted", "who": name(who), "attack": battle.troop(who).attacks[attack].name })
        }
        BattleEvent::Struck(ref blow) => struck(blow, battle),
        BattleEvent::Fled { who } => json!({ "kind": "fled", "who": name(who) }),
        BattleEvent::Ordered {
            who,
            order,
            commander,
            roll,
            strength,
            is_taken,
        } => json!({
            "kind": "ordered", "who": name(who), "order": order.name(), "target": battle.object_of(order),
            "commander": commander.map(name), "roll": roll, "strength": rounded(strength), "taken": is_taken,
        }),
        BattleEvent::Discharged { who, order } => {
            json!({ "kind": "discharged", "who": name(who), "order": order.name(), "target": battle.object_of(order) })
        }
        BattleEvent::Appointed { who } => json!({ "kind": "appointed", "who": name(who) }),
        BattleEvent::Bereft { faction } => {
            json!({ "kind": "bereft", "faction": battle.faction_name(faction) })
        }
        BattleEvent::FlagTaken { who, flag } => {
            json!({ "kind": "flag_taken", "who": name(who), "flag": battle.flag_name(flag) })
        }
        BattleEvent::FlagDropped { who, flag, at } => {
            json!({ "kind": "flag_dropped", "who": name(who), "flag": battle.flag_name(flag), "cell": at })
        }
        BattleEvent::FlagSafe { who, flag } => {
            json!({ "kind": "flag_safe", "who": name(who), "flag": battle.flag_name(flag) })
        }
        BattleEvent::Held { faction, are_held } => {
            json!({ "kind": "held", "faction": battle.faction_name(faction), "held": are_held })
        }
        BattleEvent::Perceived {
            who,
            kind,
            source,
            target,
        } => json!({
            "kind": "perceived", "who": name(who), "event": kind.name(), "source": source.map(name), "target": target.map(name),
        }),
        BattleEvent::Ended(result) => {
            json!({ "kind": "over", "winner": result.winner.map(|winner| battle.faction_name(winner)), "by": result.reason })
        }
    }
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
