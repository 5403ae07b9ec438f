//! What a player is told on asking.

use affect_core::Emotion;
use affect_runtime::Member;
use affect_scenario::Simulation;
use affect_trace::World;
use affect_trace::prose::listed;
use pathfind::Cell;

/// The others that `player` sees.
fn in_sight<'a>(world: &'a Simulation, player: Member<'a>) -> impl Iterator<Item = Member<'a>> {
    let others = world
        .members()
        .filter(move |other| other.is_present() && other.id() != player.id());
    others.filter(move |other| player.sees(other.place()))
}

pub(crate) fn look(world: &Simulation, player: Member<'_>) -> Vec<String> {
    let described = |other: Member<'_>| {
        let has_stress = other
            .outlook()
            .is_some_and(|outlook| outlook.felt().stress().is_some());
        let stress =
            has_stress.then(|| format!(", stress {:.2}", other.level(Emotion::STRESS).get()));
        match world.mood(other.id()) {
            Some(mood) => format!(
                "{} ({}{})",
                other.name(),
                mood.name(),
                stress.unwrap_or_default()
            ),
            None => other.name(),
        }
    };
    let seen: Vec<_> = in_sight(world, player).map(described).collect();
    let stats = world
        .stats(player.id())
        .into_iter()
        .filter(|&(_, value)| value != 0.0);
    let stats: Vec<_> = stats
        .map(|(name, value)| format!("{name} {}", (value * 100.0).round() / 100.0))
        .collect();
    let mut lines = vec![format!(
        "{} is at {}.",
        described(player),
        Cell::at(player.place())
    )];
    lines.push(if seen.is_empty() {
        "You see nobody.".to_owned()
    } else {
        format!("You see {}.", listed(&seen))
    });
    lines.extend((!stats.is_empty()).then(|| format!("You have {}.", listed(&stats))));
    lines
}

/// The cells round the player, with those in sight by their initials.
pub(crate) fn map(world: &Simulation, player: Member<'_>) -> Vec<String> {
    const REACH: (i32, i32) = (38, 11);
    let (here, seen) = (
        Cell::at(player.place()),
        Vec::from_iter(in_sight(world, player)),
    );
    let symbol = |cell: Cell| match seen.iter().find(|other| Cell::at(other.place()) == cell) {
        _ if cell == here => '@',
        Some(other) => other.name().chars().next().unwrap_or('?'),
        None if world.grid().is_open(cell) => '.',
        None => '#',
    };
    let row = |y| {
        (here.x - REACH.0..=here.x + REACH.0)
            .map(|x| Cell::new(x, y))
            .filter(|&cell| world.grid().contains(cell))
            .map(symbol)
            .collect::<String>()
    };
    (here.y - REACH.1..=here.y + REACH.1)
        .map(row)
        .filter(|row| !row.is_empty())
        .collect()
}

pub(crate) fn help(world: &Simulation, player: Member<'_>) -> Vec<String> {
    let scope = &world.scene().scope;
    let actions = world
        .repertoire(player.id())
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
        .filter(|&name| *player.kind() != *name);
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
