//! What `check` knows of a battle's files.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::scenario::{self, BattleScenario, Strategies};
use super::tournament;
use crate::cli::built_in::Everywhere;
use crate::cli::scenario::Changes;
use crate::cli::sort::read;
use crate::load::Diagnostics;
use crate::load::document::Node;
use crate::load::splice::{Content, Splicer};
use crate::worlds::battle::{LearningSpec, MindSpec, TroopSpec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cli) enum Sort {
    Scenario,
    Tournament,
    Learning,
    Repository,
    Mind,
    Troop,
}

impl Sort {
    pub(in crate::cli) fn of(document: &Node) -> Option<Self> {
        let has = |key: &str| document.get(key).is_some();
        // A profile has `moods` and `goals` too, but its moods are points, not the names of goals.
        let names_goals = document
            .get("moods")
            .is_some_and(|moods| moods.children().any(|goal| goal.as_text().is_some()));
        let is_learned = document
            .get("goals")
            .is_some_and(|goals| goals.children().all(|goal| goal.entries().is_empty()));
        let sorts = [
            (Self::Scenario, has("factions") || has("troops")),
            (Self::Tournament, has("contenders")),
            (
                Self::Repository,
                names_goals && is_learned && !has("features"),
            ),
            (
                Self::Learning,
                has("features") || names_goals && has("goals"),
            ),
            (Self::Mind, has("trees") || has("strategies")),
            (
                Self::Troop,
                has("melee") || has("projectiles") || has("armour"),
            ),
        ];
        sorts
            .into_iter()
            .find_map(|(sort, fits)| fits.then_some(sort))
    }

    pub(in crate::cli) fn noun(self) -> &'static str {
        match self {
            Self::Scenario => "scenario",
            Self::Tournament => "tournament",
            Self::Learning => "plan of learning",
            Self::Repository => "repository of strategies",
            Self::Mind => "mind of a battle",
            Self::Troop => "troop",
        }
    }

    /// The warnings, or else the errors.
    pub(in crate::cli) fn check(self, path: &Path) -> Result<Diagnostics, Diagnostics> {
        match self {
            Self::Scenario => {
                return Ok(
                    BattleScenario::load(path, Changes::default(), Strategies::All)?.warnings,
                );
            }
            Self::Tournament => drop(tournament::load(path, &read(path)?, &Default::default())?),
            Self::Repository => drop(scenario::repository(path, &read(path)?)?),
            Self::Learning => shape::<LearningSpec>(path, |_, _| {})?,
            Self::Mind => shape::<MindSpec>(path, scenario::splice_trees)?,
            Self::Troop => shape::<TroopSpec>(path, |troop, splicer| {
                splicer.splice(troop, "profile", Content::Profile)
            })?,
        }
        Ok(Diagnostics::default())
    }
}

/// Checks the keys of a part of a scenario. What they name can only be checked with the whole.
fn shape<Spec: DeserializeOwned>(
    path: &Path,
    splice: fn(&mut Node, &mut Splicer<'_>),
) -> Result<(), Diagnostics> {
    let mut splicer = Splicer::new(&Everywhere);
    let spec = splicer
        .read(path, &read(path)?, Content::Settings)
        .and_then(|mut document| {
            splice(&mut document, &mut splicer);
            document.salvage::<Spec>(&mut splicer.diagnostics)
        });
    splicer.diagnostics.finish(spec).map(drop)
}
