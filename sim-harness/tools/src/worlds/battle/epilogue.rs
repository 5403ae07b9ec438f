//! How each faction stands when a battle ends.

use affect_games::battle::{Battle, FactionId, Fate, Measure};
use affect_trace::prose::counted;

use super::lines::ending;

pub(crate) fn epilogue(battle: &Battle<'_>) -> Vec<String> {
    let board = &battle.state.board;
    let ending = ending(battle).map(|ending| format!(" ({ending})"));
    let names = board
        .factions
        .ids()
        .map(|faction| battle.faction_name(faction).chars().count());
    let width = names.max().unwrap_or(0).min(40);
    let rows = (board.factions.ids()).map(|faction| {
        format!(
            "  {:width$}  {}",
            battle.faction_name(faction),
            standing(faction, battle)
        )
    });
    [format!(
        "After {} s{}:",
        board.now.seconds(),
        ending.unwrap_or_default()
    )]
    .into_iter()
    .chain(rows)
    .collect()
}

/// Such as `4 standing (1 normal, 3 angry), 1 fled, 2 dead; dealt 480 damage, with 3 kills`.
fn standing(faction: FactionId, battle: &Battle<'_>) -> String {
    let (board, faction_state) = (&battle.state.board, &battle.state.board.factions[faction]);
    let fighters = || {
        board
            .fighters
            .iter()
            .filter(|(_, fighter)| fighter.faction == faction)
    };
    let mut moods: Vec<(&str, usize)> = Vec::new();
    for (who, fighter) in fighters().filter(|(_, fighter)| fighter.is_present()) {
        let mood = battle.mood_name(who, fighter.mood);
        match moods.iter_mut().find(|(known, _)| *known == mood) {
            Some((_, count)) => *count += 1,
            None => moods.push((mood, 1)),
        }
    }
    let moods: Vec<String> = moods
        .iter()
        .map(|(mood, count)| format!("{count} {mood}"))
        .collect();
    let fates = [
        (Fate::Present, format!("standing ({})", moods.join(", "))),
        (Fate::Fled, "fled".to_owned()),
        (Fate::Dead, "dead".to_owned()),
    ];
    let counts = fates.map(|(fate, word)| {
        (
            fighters()
                .filter(|(_, fighter)| fighter.fate == fate)
                .count(),
            word,
        )
    });
    let counts: Vec<String> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!("{count} {word}"))
        .collect();
    let damage: f64 = fighters()
        .map(|(_, fighter)| fighter.tally(board.now)[Measure::DamageDealt])
        .sum();
    let flags = (faction_state.flags > 0)
        .then(|| format!("; {} safe", counted(faction_state.flags as usize, "flag")));
    format!(
        "{}; dealt {damage} damage, with {}{}",
        counts.join(", "),
        counted(faction_state.kills as usize, "kill"),
        flags.unwrap_or_default()
    )
}
