//! What a player is told on asking.

use affect_core::{Emotion, EmotionView};
use affect_runtime::EntityId;
use affect_scenario::GridWorld;
use affect_trace::prose::listed;
use pathfind::Cell;

pub(crate) fn look(world: &GridWorld<'_>, player: EntityId) -> Vec<String> {
    let (state, me) = (&world.state, &world.state.entities[player]);
    let described = |other| {
        let felt = world
            .character(other)
            .map(|character| character.felt(state.now));
        let stress = felt
            .filter(|felt| felt.stress().is_some())
            .map(|felt| format!(", stress {:.2}", felt.level(Emotion::STRESS).get()));
        state.mood(other).map_or_else(
            || world.state.name(other),
            |mood| {
                format!(
                    "{} ({}{})",
                    world.state.name(other),
                    mood.name(),
                    stress.unwrap_or_default()
                )
            },
        )
    };
    let seen: Vec<_> = world
        .in_sight_of(player)
        .into_iter()
        .map(described)
        .collect();
    let stats = me.stats.iter().filter(|&(_, &value)| value != 0.0);
    let stats: Vec<_> = stats
        .map(|(stat, value)| {
            format!(
                "{} {}",
                state.scene.scope.stats[stat],
                (value * 100.0).round() / 100.0
            )
        })
        .collect();
    let mut lines = vec![format!("{} is at {}.", described(player), me.cell)];
    lines.push(if seen.is_empty() {
        "You see nobody.".to_owned()
    } else {
        format!("You see {}.", listed(&seen))
    });
    lines.extend((!stats.is_empty()).then(|| format!("You have {}.", listed(&stats))));
    lines
}

/// The cells round the player, with those in sight by their initials.
pub(crate) fn map(world: &GridWorld<'_>, player: EntityId) -> Vec<String> {
    const REACH: (i32, i32) = (38, 11);
    let (state, seen) = (&world.state, world.in_sight_of(player));
    let here = state.entities[player].cell;
    let symbol = |cell: Cell| match seen
        .iter()
        .find(|&&other| state.entities[other].cell == cell)
    {
        _ if cell == here => '@',
        Some(&other) => world.state.name(other).chars().next().unwrap_or('?'),
        None if state.grid.is_open(cell) => '.',
        None => '#',
    };
    let row = |y| {
        (here.x - REACH.0..=here.x + REACH.0)
            .map(|x| Cell::new(x, y))
            .filter(|&cell| state.grid.contains(cell))
            .map(symbol)
            .collect::<String>()
    };
    (here.y - REACH.1..=here.y + REACH.1)
        .map(row)
        .filter(|row| !row.is_empty())
        .collect()
}

pub(crate) fn help(world: &GridWorld<'_>, player: EntityId) -> Vec<String> {
    let scope = &world.state.scene.scope;
    let actions = world
        .repertoire(player)
        .into_iter()
        .filter(|&action| scope.actions[action] != *"wait");
    let usage = actions.map(|action| {
        format!(
            "{}{}",
            scope.actions[action].as_str().replace('_', " "),
            if world.wants_target(action) {
                " TARGET"
            } else {
                ""
            }
        )
    });
    let others = scope
        .kinds
        .spellings()
        .filter(|&name| world.state.kind(player).name != *name);
    vec![
        format!("Actions: {}", usage.collect::<Vec<_>>().join(", ")),
        format!(
            "Targets: {}",
            others
                .chain(scope.zones.spellings())
                .collect::<Vec<_>>()
                .join(", ")
        ),
        "Also:    look, map, wait [SECONDS], help, quit".to_owned(),
    ]
}
