//! Telling what a file is from what it holds.

use std::path::Path;

use affect_core::nearest_spelling;
use xxhash_rust::xxh3::xxh3_64;

use super::battle::sorts::Sort as BattleSort;
use super::built_in::Everywhere;
use super::duel::shelf::presets;
use super::duel::sorts::Sort as DuelSort;
use super::tracing::is_trace;
use super::{files, saves};
use crate::load::document::Node;
use crate::load::source::{Limit, Source};
use crate::load::splice::{Content, Splicer};
use crate::load::{self, Diagnostic, Diagnostics, Resolver};
use crate::report::replay;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Scenario,
    Profile,
    Tree,
    /// A tree for the duel. Only its leaves give it away.
    Fighter,
    Network,
    Dilemma,
    Brains,
    Routing,
    Map,
    Queries,
    Events,
    Trace,
    Report,
    Save,
    Checkpoint,
    Results,
    Schema,
    Duel(DuelSort),
    Battle(BattleSort),
}

/// The top-level keys that give a TOML or JSON file away.
const TELLTALES: &[(Sort, &[&str])] = &[
    (
        Sort::Profile,
        &[
            "preset",
            "groups",
            "personality",
            "consequences",
            "actions",
            "objects",
            "relations",
            "moods",
            "mood",
            "signals",
            "appraisal",
            "goals",
            "standards",
            "preferences",
            "models",
            "rules",
            "backstory",
            "habituation",
            "bonding",
            "memory",
            "stress",
            "response",
            "coping",
        ],
    ),
    (
        Sort::Scenario,
        &[
            "title",
            "about",
            "tick",
            "ticks",
            "seed",
            "appraisal",
            "map",
            "zones",
            "layers",
            "stats",
            "characters",
            "things",
            "conditions",
            "actions",
            "events",
            "timeline",
            "endings",
            "expect",
        ],
    ),
    (Sort::Tree, &load::brain::TREE_KEYS),
    (Sort::Dilemma, &load::brain::DILEMMA_KEYS),
    (Sort::Network, &load::brain::NETWORK_KEYS),
    (
        Sort::Routing,
        &[
            "floor",
            "excess",
            "emotion_maps",
            "visited",
            "memories",
            "probability",
            "exposure",
            "sightings",
            "gait",
            "shared",
        ],
    ),
];

impl Sort {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Scenario => "scenario",
            Self::Profile => "profile",
            Self::Tree => "tree",
            Self::Fighter => "fighter in a duel",
            Self::Network => "network",
            Self::Dilemma => "dilemma",
            Self::Brains => "table of brains",
            Self::Routing => "routing",
            Self::Map => "map",
            Self::Queries => "queries",
            Self::Events => "events",
            Self::Trace => "trace",
            Self::Report => "report",
            Self::Save => "save",
            Self::Checkpoint => "checkpoint",
            Self::Results => "results of an experiment",
            Self::Schema => "JSON Schema",
            Self::Duel(sort) => sort.noun(),
            Self::Battle(sort) => sort.noun(),
        }
    }

    /// The `faults` of a file that was loaded as this sort, or one plain message if it is clearly another.
    pub(super) fn unless_mistaken(self, path: &Path, faults: Diagnostics) -> Diagnostics {
        let found = match sort_of(path) {
            // One stray key proves nothing, and a profile is also what a file is when nothing tells.
            Ok(Self::Battle(BattleSort::Scenario)) if self == Self::Scenario => return faults,
            Ok(found)
                if found != self
                    && !self.shows_in(path)
                    && (found != Self::Profile || found.shows_in(path)) =>
            {
                found
            }
            _ => return faults,
        };
        Diagnostic::new(path, None, self.mistaken_for(found)).into()
    }

    /// What to say when this sort was wanted, and another was `found`.
    pub(super) fn mistaken_for(self, found: Self) -> String {
        let command = match found {
            Self::Report => return "this is a report; open it in a browser".to_owned(),
            Self::Scenario | Self::Battle(BattleSort::Scenario) => "run",
            Self::Battle(BattleSort::Tournament) => "experiment",
            Self::Profile => "appraise",
            Self::Tree => "tree",
            Self::Network => "net",
            Self::Map => "path",
            Self::Trace => "explain",
            Self::Save => "run --resume",
            _ => "check",
        };
        let [wanted, found] = [self, found].map(Self::with_article);
        format!(
            "expected {wanted}, but this file holds {found}; try it with `sim-harness {command}`"
        )
    }

    fn with_article(self) -> String {
        let article = match self {
            Self::Queries | Self::Events => "",
            Self::Results | Self::Duel(DuelSort::Rules) => "the ",
            Self::Duel(DuelSort::Experiment) => "an ",
            _ => "a ",
        };
        format!("{article}{}", self.noun())
    }

    /// Whether the file has a key that only this sort has, or is a profile in XML.
    fn shows_in(self, path: &Path) -> bool {
        let source = read(path).and_then(|bytes| Source::decode(path, &bytes, Limit::HandWritten));
        let Ok(source) = source else {
            return false;
        };
        let document =
            Splicer::new(&Everywhere).read(path, source.text.as_bytes(), Content::Settings);
        let is_own = |key: &str| {
            let mut owners = TELLTALES.iter().filter(|(_, keys)| keys.contains(&key));
            owners.next().is_some_and(|&(sort, _)| sort == self) && owners.next().is_none()
        };
        self == Self::Profile && source.is_xml() && sort_of(path) == Ok(self)
            || document
                .is_some_and(|document| document.entries().iter().any(|(key, _)| is_own(key)))
    }
}

pub(super) fn sort_of(path: &Path) -> Result<Sort, Diagnostics> {
    match path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
        .as_str()
    {
        "map" | "txt" | "tmx" | "tmj" | "ldtk" => return Ok(Sort::Map),
        "scen" => return Ok(Sort::Queries),
        "checkpoint" => return Ok(Sort::Checkpoint),
        _ if saves::is_save(path) => return Ok(Sort::Save),
        "save" => return Ok(Sort::Save),
        _ if files::starts_with(path, replay::OPENING) => return Ok(Sort::Report),
        _ if is_trace(path) => return Ok(Sort::Trace),
        "jsonl" | "ndjson" => return Ok(Sort::Events),
        "csv" => {
            return Err(Diagnostic::new(
                path,
                None,
                "costs belong to a map; try them with `sim-harness path MAP --costs FILE`",
            )
            .into());
        }
        _ => {}
    }
    let bytes = read(path)?;
    if is_whole_checkpoint(&bytes) {
        return Ok(Sort::Checkpoint);
    }
    // An experiment's results may be far larger than any hand-written file.
    if bytes.starts_with(b"{\n  \"format\": 1,\n  \"design\": {") {
        return Ok(Sort::Results);
    }
    let source = Source::decode(path, &bytes, Limit::HandWritten)?;
    if source.is_xml() {
        let is_tree = ["<root", "<BehaviorTree"]
            .iter()
            .any(|tag| source.text.contains(tag));
        return Ok(if is_tree { Sort::Tree } else { Sort::Profile });
    }
    // What a file extends tells as much as the file itself. Faults in that are found again later.
    let merged = Splicer::new(&Everywhere).read(path, source.text.as_bytes(), Content::Settings);
    let document = merged.map_or_else(|| Node::parse(&source), Ok)?;
    if let Some(sort) = BattleSort::of(&document) {
        return Ok(Sort::Battle(sort));
    }
    if let Some(sort) = DuelSort::of(&document) {
        return Ok(Sort::Duel(sort));
    }
    let has_all = |keys: &[&str]| keys.iter().all(|key| document.get(key).is_some());
    if has_all(&["design", "results"]) || has_all(&["meetings"]) {
        return Ok(Sort::Results);
    } else if has_all(&["title", "definitions"]) {
        return Ok(Sort::Schema);
    }
    let votes = |keys: &[&str]| {
        let vote = |(key, _): &(String, Node)| {
            usize::from(keys.contains(&key.as_str()))
                + usize::from(nearest_spelling(key, keys.iter().copied()).is_some())
        };
        document.entries().iter().take(100).map(vote).sum::<usize>()
    };
    let is_brain = |value: &Node| {
        value.as_text().is_some_and(|path| path.contains('.')) || value.get("root").is_some()
    };
    let base = document.get("extends").and_then(Node::as_text);
    let extends_preset =
        base.is_some_and(|base| !base.contains('.') && nearest_spelling(base, presets()).is_some());
    // Reversed, so that the first of equals wins.
    Ok(
        match TELLTALES
            .iter()
            .rev()
            .map(|&(sort, keys)| (sort, votes(keys)))
            .max_by_key(|&(_, votes)| votes)
        {
            Some((_, 0)) if extends_preset => Sort::Duel(DuelSort::Learner),
            Some((_, 0)) if document.children().any(is_brain) => Sort::Brains,
            most => most.map_or(Sort::Profile, |(sort, _)| sort),
        },
    )
}

/// A checkpoint ends with a hash of the rest.
pub(super) fn is_whole_checkpoint(bytes: &[u8]) -> bool {
    bytes
        .split_last_chunk()
        .is_some_and(|(body, &sum)| xxh3_64(body).to_le_bytes() == sum)
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    Everywhere
        .read(path)
        .map_err(|error| files::unreadable(path, &error))
}
