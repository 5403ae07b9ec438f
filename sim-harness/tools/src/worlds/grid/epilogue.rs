//! How everyone stands at the end of a run.

use affect_core::ActorId;
use affect_scenario::Simulation;
use affect_trace::World;
use affect_trace::prose::rounded;
use hashbrown::HashMap;
use pathfind::Cell;
use serde_json::{Map, Value, json};

pub(crate) fn epilogue(world: &Simulation) -> Vec<String> {
    const NAMED_ONE_BY_ONE: usize = 8;
    let mut rows = Vec::new();
    let mut all = HashMap::<_, Vec<ActorId>>::new();
    world
        .members()
        .for_each(|member| all.entry(member.kind()).or_default().push(member.id()));
    let mood = |who| {
        world
            .mood(who)
            .filter(|_| world.is_present(who))
            .map_or("gone", |mood| mood.name().as_str())
    };
    for (_, kind) in world
        .scene()
        .kinds
        .iter()
        .filter(|(_, kind)| kind.archetype.is_some())
    {
        let ids = all.remove(&kind.name).unwrap_or_default();
        if ids.len() > NAMED_ONE_BY_ONE {
            let moods = kind
                .moods()
                .iter()
                .map(|mood| mood.name().as_str())
                .chain(["gone"]);
            let counts = moods
                .map(|name| (ids.iter().filter(|&&who| mood(who) == name).count(), name))
                .filter(|&(count, _)| count > 0);
            rows.push((
                kind.name.to_string(),
                counts
                    .map(|(count, name)| format!("{count} {name}"))
                    .collect::<Vec<_>>(),
            ));
            continue;
        }
        for who in ids {
            let stats = world.stats(who).into_iter().zip(kind.stats.iter());
            let changed = stats.filter(|((_, value), (stat, start))| {
                world.is_present(who) && (value != *start || kind.draws(*stat))
            });
            let stats = changed
                .map(|((name, value), _)| format!("{name} {}", (value * 100.0).round() / 100.0));
            rows.push((
                world.name(who),
                std::iter::once(mood(who).to_owned()).chain(stats).collect(),
            ));
        }
    }
    let width = rows
        .iter()
        .map(|(name, _)| name.chars().count())
        .max()
        .unwrap_or(0)
        .min(40);
    rows.into_iter()
        .map(|(name, facts)| format!("  {name:width$}  {}", facts.join(", ")))
        .collect()
}

/// How a character or thing stands now.
pub(crate) fn standing(who: ActorId, world: &Simulation) -> Value {
    let stats: Map<_, _> = world
        .stats(who)
        .into_iter()
        .map(|(name, value)| (name.to_string(), rounded(value).into()))
        .collect();
    let pad = world
        .being(who)
        .character()
        .map(|character| <[f32; 3]>::from(character.felt(world.now()).pad()).map(rounded));
    json!({
        "kind": "final", "who": world.name(who), "present": world.is_present(who), "cell": world.place(who).map(Cell::at),
        "mood": world.mood(who).map(|mood| mood.name()), "pad": pad, "stats": stats,
    })
}
