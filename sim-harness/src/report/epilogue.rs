//! How everyone stands at the end of a run.

use crate::worlds::grid::World;

pub(crate) fn epilogue(world: &World<'_>) -> Vec<String> {
    const NAMED_ONE_BY_ONE: usize = 8;
    let (stage, scene) = (&world.stage, world.stage.scene);
    let mut rows = Vec::new();
    for (_, kind) in scene
        .kinds
        .iter()
        .filter(|(_, kind)| kind.archetype.is_some())
    {
        let state = |who| {
            stage
                .mood(who)
                .filter(|_| stage.pieces[who].is_present)
                .map_or("gone", |mood| mood.name().as_str())
        };
        if kind.pieces().len() > NAMED_ONE_BY_ONE {
            let states = kind
                .moods()
                .iter()
                .map(|mood| mood.name().as_str())
                .chain(["gone"]);
            let counts = states
                .map(|name| {
                    (
                        kind.pieces().filter(|&who| state(who) == name).count(),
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
        for who in kind.pieces() {
            let changed = stage.pieces[who].stats.iter().filter(|&(stat, &value)| {
                stage.pieces[who].is_present && value != kind.stats[stat]
            });
            let stats = changed.map(|(stat, value)| {
                format!(
                    "{} {}",
                    scene.scope.stats[stat],
                    (value * 100.0).round() / 100.0
                )
            });
            rows.push((
                world.name(who),
                std::iter::once(state(who).to_owned())
                    .chain(stats)
                    .collect(),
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
