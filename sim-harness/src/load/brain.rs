//! Brains as written: a tree, a network, a dilemma, or a table from mood to brain, told apart by their keys.

use std::fmt;
use std::sync::Arc;

use affect_core::{KeyPath, Name, Problems, Table, Vocabulary};
use appraisal::{Dilemma, DilemmaSpec};
use behavior_net::{Network, NetworkSpec};
use behavior_tree::{Tree, TreeSpec};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Diagnostic;
use super::document::{Node, TOO_DEEP, Value};
use crate::{Brain, NetworkSettings};

#[derive(Debug)]
pub(crate) enum BrainSpec {
    Tree(Box<TreeSpec>),
    Network(Box<NetworkSpec>),
    Dilemma(Box<DilemmaSpec>),
    ByMood(Table<BrainSpec>),
}

pub(crate) const TREE_KEYS: [&str; 4] = ["root", "subtrees", "blackboard", "emotional"];
pub(crate) const NETWORK_KEYS: [&str; 6] = [
    "goals",
    "behaviors",
    "params",
    "resources",
    "implications",
    "internal",
];

pub(crate) const DILEMMA_KEYS: [&str; 4] = ["stages", "horizon", "discount", "conviction"];

/// The key of the entry that [`label`] puts first. It is blank, so no mood has it.
const LABEL: &str = "";

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Sort {
    Tree,
    Network,
    Dilemma,
    ByMood,
}

fn sort_of(node: &Node) -> Sort {
    // A misspelt `root` holds nodes, where a mood holds a brain or a path.
    let is_root = |(key, value): &(String, Node)| {
        affect_core::nearest_spelling(key, ["root"]).is_some()
            && value.as_text().is_none()
            && value.get("root").is_none()
    };
    if DILEMMA_KEYS.iter().any(|key| node.get(key).is_some()) {
        Sort::Dilemma
    } else if NETWORK_KEYS.iter().any(|key| node.get(key).is_some()) {
        Sort::Network
    } else if TREE_KEYS.iter().any(|key| node.get(key).is_some())
        || node.entries().iter().any(is_root)
    {
        Sort::Tree
    } else {
        Sort::ByMood
    }
}

pub(super) fn is_mood_table(node: &Node) -> bool {
    sort_of(node) == Sort::ByMood
}

/// Heads each brain with an entry that names its sort, since serde cannot look ahead at the keys.
pub(crate) fn label(node: &mut Node) {
    let sort = match sort_of(node) {
        Sort::Tree => "tree",
        Sort::Network => "network",
        Sort::Dilemma => "dilemma",
        Sort::ByMood => {
            node.take("format");
            node.children_mut().for_each(label);
            "by_mood"
        }
    };
    if let Value::Table(entries) = &mut node.value {
        entries.insert(
            0,
            (
                LABEL.to_owned(),
                node.origin.holding(Value::Text(sort.to_owned())),
            ),
        );
    }
}

/// Refuses a tree that is nested more than 32 deep in one file, or too large even to be read into a spec.
pub(super) fn check_size(tree: &Node) -> Result<(), Diagnostic> {
    // Not every table is a node, and compiling counts those exactly.
    const MOST_TABLES: usize = 1 << 17;
    fn descend(node: &Node, levels_left: usize, tables: &mut usize) -> Result<(), Diagnostic> {
        let Value::Table(entries) = &node.value else {
            return node
                .children()
                .try_for_each(|child| descend(child, levels_left, tables));
        };
        let levels_left = levels_left
            .checked_sub(1)
            .ok_or_else(|| node.origin.fault(TOO_DEEP))?;
        *tables += 1;
        if *tables > MOST_TABLES {
            return Err(node.origin.fault("the limit is 65535 nodes in a tree"));
        }
        entries
            .iter()
            .filter(|(key, _)| !["args", "score"].contains(&key.as_str()))
            .try_for_each(|(_, child)| descend(child, levels_left, tables))
    }
    let mut tops = tree
        .get("root")
        .into_iter()
        .chain(tree.get("subtrees").into_iter().flat_map(Node::children));
    let mut tables = 0;
    tops.try_for_each(|top| descend(top, 32, &mut tables))
}

impl BrainSpec {
    /// A faulty tree or network is noted, and stands as no brain.
    pub(crate) fn compile(
        &self,
        settings: NetworkSettings,
        vocabulary: &Vocabulary,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Brain {
        match self {
            Self::Tree(spec) => problems
                .nested(path, Tree::compile(spec, vocabulary))
                .map_or(Brain::None, Brain::from),
            Self::Network(spec) => {
                let network = problems.nested(path, Network::compile(spec, vocabulary));
                network.map_or(Brain::None, |network| {
                    Brain::Network(Arc::new(network), settings)
                })
            }
            Self::Dilemma(spec) => problems
                .nested(path, Dilemma::compile(spec))
                .map_or(Brain::None, Brain::from),
            Self::ByMood(table) if table.is_empty() => {
                problems.add(
                    path,
                    "a brain needs a `root`, `goals` and `behaviors`, `stages`, or an entry for each mood",
                );
                Brain::None
            }
            Self::ByMood(table) => {
                let mut brains: Vec<(Name, Brain)> = Vec::new();
                for (mood, spec) in table.iter() {
                    // Moods that name one network or dilemma share it, so that passing between them halts nothing.
                    let is_same = |(_, earlier): (_, &Self)| {
                        matches!((earlier, spec), (Self::Network(a), Self::Network(b)) if a == b)
                            || matches!((earlier, spec), (Self::Dilemma(a), Self::Dilemma(b)) if a == b)
                    };
                    let shared = table
                        .iter()
                        .take(brains.len())
                        .position(is_same)
                        .map(|earlier| brains[earlier].1.clone());
                    brains.push((
                        mood.clone(),
                        shared.unwrap_or_else(|| {
                            spec.compile(settings, vocabulary, &path.key(mood), problems)
                        }),
                    ));
                }
                Brain::ByMood(brains.into_iter().collect())
            }
        }
    }

    pub(crate) fn each_emotion_list(&self, visit: &mut impl FnMut(&[Name])) {
        match self {
            Self::Tree(spec) => visit(&spec.emotions),
            Self::Network(spec) => visit(&spec.emotions),
            Self::Dilemma(_) => {}
            Self::ByMood(table) => table
                .iter()
                .for_each(|(_, brain)| brain.each_emotion_list(visit)),
        }
    }
}

/// A place for the definition that `cli::schemas` fills in.
#[cfg(feature = "unstable-schemas")]
impl schemars::JsonSchema for BrainSpec {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "BrainSpec".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        true.into()
    }
}

impl<'de> Deserialize<'de> for BrainSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Labelled;

        impl<'de> Visitor<'de> for Labelled {
            type Value = BrainSpec;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(
                    "a brain: a path, a tree, a network, a dilemma, or a table from mood to brain",
                )
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<BrainSpec, A::Error> {
                let (IgnoredAny, sort) = map
                    .next_entry()?
                    .ok_or_else(|| A::Error::invalid_length(0, &self))?;
                let rest = MapAccessDeserializer::new(map);
                match sort {
                    Sort::Tree => Deserialize::deserialize(rest).map(BrainSpec::Tree),
                    Sort::Network => Deserialize::deserialize(rest).map(BrainSpec::Network),
                    Sort::Dilemma => Deserialize::deserialize(rest).map(BrainSpec::Dilemma),
                    Sort::ByMood => Deserialize::deserialize(rest).map(BrainSpec::ByMood),
                }
            }
        }

        deserializer.deserialize_map(Labelled)
    }
}
