//! The kinds of file that a battle has.

use affect_games::battle::load::{
    BattleScenario, Strategies, repository, splice_profile, splice_trees,
};
use affect_games::battle::{LearningSpec, MindSpec, TroopSpec};
use affect_load::{Content, Node, Splicer};
use serde::de::DeserializeOwned;

use super::tournament;
use crate::io::built_in::{self, Everywhere};
use crate::world::file_kind::{Candidate, FileKind, Findings, sound};

pub(crate) const ALL: &[FileKind] = &[SCENARIO, TROOP, MIND, LEARNING, TOURNAMENT, REPOSITORY];

pub(crate) const SCENARIO: FileKind = FileKind::new("a scenario", check_scenario)
    .taken_by("run")
    .with_schema("battle", "BattleSpec");
pub(crate) const TOURNAMENT: FileKind = FileKind::new("a tournament", check_tournament)
    .taken_by("experiment")
    .with_schema("tournament", "TournamentSpec");
const TROOP: FileKind = FileKind::new("a troop", |file| shape::<TroopSpec>(file, splice_profile))
    .with_schema("troop", "TroopSpec");
const MIND: FileKind = FileKind::new("a mind of a battle", |file| {
    shape::<MindSpec>(file, splice_trees)
})
.with_schema("battle-mind", "MindSpec");
const LEARNING: FileKind = FileKind::new("a plan of learning", |file| {
    shape::<LearningSpec>(file, |_, _| {})
})
.with_schema("battle-learning", "LearningSpec");
const REPOSITORY: FileKind = FileKind::new("a repository of strategies", |file| {
    sound(repository(file.path, &file.bytes()?))
});

pub(crate) fn recognise(document: &Node) -> Option<FileKind> {
    let has = |key: &str| document.get(key).is_some();
    // A profile has `moods` and `goals` too, but its moods are a list or points, not a table of the names of goals.
    let names_goals = document.get("moods").is_some_and(|moods| {
        moods
            .entries()
            .iter()
            .any(|(_, goal)| goal.as_text().is_some())
    });
    let is_learned = document
        .get("goals")
        .is_some_and(|goals| goals.children().all(|goal| goal.entries().is_empty()));
    let kinds = [
        (SCENARIO, has("factions") || has("troops")),
        (TOURNAMENT, has("contenders")),
        (REPOSITORY, names_goals && is_learned && !has("features")),
        (LEARNING, has("features") || names_goals && has("goals")),
        (MIND, has("trees") && !has("chooser") || has("strategies")),
        (TROOP, has("melee") || has("projectiles") || has("armour")),
    ];
    kinds
        .into_iter()
        .find_map(|(kind, fits)| fits.then_some(kind))
}

fn check_scenario(file: Candidate<'_>) -> Findings {
    Ok(
        BattleScenario::load(file.path, built_in::changes(&[], None), Strategies::All)?
            .info
            .warnings,
    )
}

fn check_tournament(file: Candidate<'_>) -> Findings {
    sound(tournament::load(
        file.path,
        &file.bytes()?,
        &Default::default(),
    ))
}

/// Checks the keys of a part of a scenario. What they name can only be checked with the whole.
fn shape<Spec: DeserializeOwned>(
    file: Candidate<'_>,
    splice: fn(&mut Node, &mut Splicer<'_>),
) -> Findings {
    let mut splicer = Splicer::new(&Everywhere);
    let spec = splicer
        .read(file.path, &file.bytes()?, Content::Settings)
        .and_then(|mut document| {
            splice(&mut document, &mut splicer);
            document.salvage::<Spec>(&mut splicer.diagnostics)
        });
    sound(splicer.diagnostics.finish(spec))
}
