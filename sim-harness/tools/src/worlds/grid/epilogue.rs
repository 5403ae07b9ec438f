//! How everyone stands at the end of a run.

use affect_runtime::EntityId;
use affect_scenario::GridWorld;
use affect_trace::prose::rounded;
use serde_json::Map;
use serde_json::{Value, json};

pub(crate) fn epilogue(world: &GridWorld<'_>) -> Vec<String> {
    const NAMED_ONE_BY_ONE: usize = 8;
    let (state, scene) = (&world.state, world.state.scene);
    let mut rows = Vec::new();
    for (_, kind) in scene
        .kinds
        .iter()
        .filter(|(_, kind)| kind.archetype.is_some())
    {
        let mood = |who| {
            state
                .mood(who)
                .filter(|_| state.entities[who].is_present)
                .map_or("gone", |mood| mood.name().as_str())
        };
        if kind.entities().len() > NAMED_ONE_BY_ONE {
            let moods = kind
                .moods()
                .iter()
                .map(|mood| mood.name().as_str())
                .chain(["gone"]);
            let counts = moods
                .map(|name| {
                    (
                        kind.entities().filter(|&who| mood(who) == name).count(),
                        name,
                    )
                })
                .filter(|&(count, _)| count > 0);
            rows.push((
                kind.name.to_string(),
                counts
                    .map(|(count, name)| format!("{count} {name}"))
                    .collect::<Vec<_>>(),
            ));
            continue;
        }
        for who in kind.entities() {
            let changed = state.entities[who].stats.iter().filter(|&(stat, &value)| {
                state.entities[who].is_present && value != kind.stats[stat]
            });
            let stats = changed.map(|(stat, value)| {
                format!(
                    "{} {}",
                    scene.scope.stats[stat],
                    (value * 100.0).round() / 100.0
                )
            });
            rows.push((
                world.state.name(who),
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
pub(crate) fn standing(who: EntityId, world: &GridWorld<'_>) -> Value {
    let (entity, scope) = (&world.state.entities[who], &world.state.scene.scope);
    let stats: Map<_, _> = entity
        .stats
        .iter()
        .map(|(stat, &value)| (scope.stats[stat].to_string(), rounded(value).into()))
        .collect();
    let pad = world
        .character(who)
        .map(|character| <[f32; 3]>::from(character.felt(world.state.now).pad()).map(rounded));
    json!({
        "kind": "final", "who": world.state.name(who), "present": entity.is_present, "cell": entity.cell,
        "mood": world.state.mood(who).map(|mood| mood.name()), "pad": pad, "stats": stats,
    })
}
