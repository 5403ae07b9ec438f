//! The JSON Schemas of the files that people write, and the `schemas` command.
//!
//! `catalogue.json` holds each definition once. `cargo xtask schemas` makes it from the spec types,
//! so that a user's build needs no `schemars`.

#[cfg(all(test, feature = "unstable-schemas"))]
mod generate;

use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, Value, json};

use super::battle::sorts::Sort as BattleSort;
use super::duel::sorts::Sort as DuelSort;
use super::failure::{Ending, Failure};
use super::files;
use super::output::Output;
use super::sort::Sort;

#[derive(Debug, Args)]
pub(super) struct WriteSchemas {
    /// The folder to write; older schemas in it are replaced
    dir: PathBuf,
}

impl WriteSchemas {
    pub(super) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        let catalogue = Catalogue::built_in()?;
        files::make_folder(&self.dir)?;
        for schema in Schema::ALL {
            let path = self.dir.join(schema.file_name());
            files::write(&path, catalogue.text(schema).as_bytes())?;
            output.say(format_args!("wrote {}", path.display()))?;
            output.emit(|| json!({ "schema": schema.name, "file": path.to_string_lossy() }))?;
        }
        Ok(Ending::Success)
    }
}

/// The schema of one sort of file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schema {
    sort: Sort,
    name: &'static str,
    /// The definition that the whole file must fit.
    top: &'static str,
}

impl Schema {
    const ALL: [Self; 17] = [
        Self::new(Sort::Scenario, "scenario", "ScenarioSpec"),
        Self::new(Sort::Profile, "profile", "ProfileSpec"),
        Self::new(Sort::Tree, "tree", "TreeSpec"),
        Self::new(Sort::Network, "network", "NetworkSpec"),
        Self::new(Sort::Dilemma, "dilemma", "DilemmaSpec"),
        Self::new(Sort::Brains, "brains", "BrainTable"),
        Self::new(Sort::Routing, "routes", "RoutingSpec"),
        Self::new(Sort::Events, "event", "EventLine"),
        Self::new(Sort::Duel(DuelSort::Learner), "learner", "LearnerSpec"),
        Self::new(Sort::Duel(DuelSort::Rules), "duel-rules", "RulesSpec"),
        Self::new(
            Sort::Duel(DuelSort::Combatant),
            "combatant",
            "CombatantSpec",
        ),
        Self::new(
            Sort::Duel(DuelSort::Experiment),
            "experiment",
            "ExperimentSpec",
        ),
        Self::new(Sort::Battle(BattleSort::Scenario), "battle", "BattleSpec"),
        Self::new(Sort::Battle(BattleSort::Troop), "troop", "TroopSpec"),
        Self::new(Sort::Battle(BattleSort::Mind), "battle-mind", "MindSpec"),
        Self::new(
            Sort::Battle(BattleSort::Learning),
            "battle-learning",
            "LearningSpec",
        ),
        Self::new(
            Sort::Battle(BattleSort::Tournament),
            "tournament",
            "TournamentSpec",
        ),
    ];

    const fn new(sort: Sort, name: &'static str, top: &'static str) -> Self {
        Self { sort, name, top }
    }

    pub(super) fn of(sort: Sort) -> Option<Self> {
        Self::ALL.into_iter().find(|schema| schema.sort == sort)
    }

    pub(super) fn file_name(self) -> String {
        format!("{}.schema.json", self.name)
    }
}

/// Every definition, by name.
#[derive(Debug)]
pub(super) struct Catalogue(Map<String, Value>);

impl Catalogue {
    pub(super) fn built_in() -> Result<Self, Failure> {
        serde_json::from_str(include_str!("catalogue.json"))
            .map(Self)
            .map_err(Failure::new)
    }

    /// A schema that stands by itself, since editors differ in how they follow links between files.
    pub(super) fn text(&self, schema: Schema) -> String {
        let top = &self.0[schema.top];
        let mut whole = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": format!("Affect {}", schema.name) });
        for (key, value) in top.as_object().into_iter().flatten() {
            whole[key] = value.clone();
        }
        whole["properties"]["$schema"] = json!({ "description": "For editors, in JSON: where this schema is.", "type": "string" });
        let mut needed = Map::new();
        self.gather(top, &mut needed);
        needed.sort_keys();
        whole["definitions"] = needed.into();
        format!("{whole:#}\n")
    }

    /// Adds the definitions that `schema` leads to.
    fn gather(&self, schema: &Value, needed: &mut Map<String, Value>) {
        let link = schema["$ref"]
            .as_str()
            .and_then(|link| link.strip_prefix("#/definitions/"));
        if let Some(name) = link.filter(|&name| !needed.contains_key(name)) {
            needed.insert(name.to_owned(), self.0[name].clone());
            self.gather(&self.0[name], needed);
        }
        let entries = schema.as_object().into_iter().flat_map(Map::values);
        entries
            .chain(schema.as_array().into_iter().flatten())
            .for_each(|part| self.gather(part, needed));
    }
}
