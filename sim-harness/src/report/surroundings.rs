//! What a player is told on asking.

use affect_core::{Emotion, EmotionView};
use pathfind::Cell;

use super::listed;
use crate::worlds::grid::{PieceId, World};

pub(crate) fn look(world: &World<'_>, player: PieceId) -> Vec<String> {
    let (stage, me) = (&world.stage, &world.stage.pieces[player]);
    let described = |other| {
        let felt = world
            .character(other)
            .map(|character| character.felt(stage.now));
        let stress = felt
            .filter(|felt| felt.stress().is_some())
            .map(|felt| format!(", stress {:.2}", felt.level(Emotion::STRESS).get()));
        stage.mood(other).map_or_else(
            || world.name(other),
            |mood| {
                format!(
                    "{} ({}{})",
                    world.name(other),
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
                stage.scene.scope.stats[stat],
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
pub(crate) fn map(world: &World<'_>, player: PieceId) -> Vec<String> {
    const REACH: (i32, i32) = (38, 11);
    let (stage, seen) = (&world.stage, world.in_sight_of(player));
    let here = stage.pieces[player].cell;
    let symbol = |cell: Cell| match seen.iter().find(|&&other| stage.pieces[other].cell == cell) {
        _ if cell == here => '@',
        Some(&other) => world.name(other).chars().next().unwrap_or('?'),
        None if stage.grid.is_open(cell) => '.',
        None => '#',
    };
    let row = |y| {
        (here.x - REACH.0..=here.x + REACH.0)
            .map(|x| Cell::new(x, y))
            .filter(|&cell| stage.grid.contains(cell))
            .map(symbol)
            .collect::<String>()
    };
    (here.y - REACH.1..=here.y + REACH.1)
        .map(row)
        .filter(|row| !row.is_empty())
        .collect()
}

pub(crate) fn help(world: &World<'_>, player: PieceId) -> Vec<String> {
    let scope = &world.stage.scene.scope;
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
        .filter(|&name| world.stage.kind(player).name != *name);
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
