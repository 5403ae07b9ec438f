//! What `check` knows of the duel's files.

use std::path::Path;

use learn_werewolf::Strategy;

use super::shelf::{self, Shelf};
use crate::cli::{experiment, merge};
use crate::load::document::Node;
use crate::load::source::{Limit, Source};
use crate::load::splice::Content;
use crate::load::{self, Diagnostics};
use crate::worlds::duel::{Combatant, CombatantSpec, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cli) enum Sort {
    Shard,
    Strategy,
    Experiment,
    Rules,
    Combatant,
    Learner,
}

/// Top-level keys that no other file has.
const TELLTALES: [(Sort, &[&str]); 6] = [
    (Sort::Shard, &["shard"]),
    (Sort::Strategy, &["space"]),
    (
        Sort::Experiment,
        &["learners", "opponents", "repeats", "episodes"],
    ),
    (
        Sort::Rules,
        &[
            "challenger",
            "opponent",
            "time_limit",
            "time_bins",
            "recovery",
            "goal",
        ],
    ),
    (Sort::Combatant, &["attacks", "defences"]),
    (
        Sort::Learner,
        &[
            "algorithm",
            "learning_rate",
            "discount",
            "epsilon",
            "temperature",
            "initial_value",
            "policy_step",
            "losing_step",
            "evolution",
        ],
    ),
];

impl Sort {
    pub(in crate::cli) fn of(document: &Node) -> Option<Self> {
        let has_any = |keys: &[&str]| keys.iter().any(|key| document.get(key).is_some());
        TELLTALES
            .iter()
            .find(|(_, keys)| has_any(keys))
            .map(|&(sort, _)| sort)
    }

    pub(in crate::cli) fn noun(self) -> &'static str {
        match self {
            Self::Shard => "shard",
            Self::Strategy => "strategy",
            Self::Experiment => "experiment",
            Self::Rules => "rules of a duel",
            Self::Combatant => "combatant",
            Self::Learner => "learner",
        }
    }

    /// The warnings, or else the errors.
    pub(in crate::cli) fn check(
        self,
        path: &Path,
        bytes: &[u8],
    ) -> Result<Diagnostics, Diagnostics> {
        match self {
            Self::Shard => drop(merge::shard(path, bytes)?),
            Self::Strategy => drop(shelf::from_json::<Strategy>(&Source::decode(
                path,
                bytes,
                Limit::HandWritten,
            )?)?),
            Self::Experiment => drop(experiment::load(
                path,
                bytes,
                &experiment::Changes::default(),
            )?),
            Self::Rules => drop(shelf::rules_in(path, bytes)?),
            Self::Combatant => {
                let compile = |spec: CombatantSpec| Combatant::compile(&spec);
                load::spec(path, bytes, &Shelf, Content::Settings, compile)?;
            }
            Self::Learner => {
                return Ok(shelf::learner_in(
                    path,
                    bytes,
                    shelf::rules(None)?.value.space(Side::Challenger),
                    u64::MAX,
                )?
                .1);
            }
        }
        Ok(Diagnostics::default())
    }
}
