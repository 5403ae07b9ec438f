//! The kinds of brain. A new one is a file here, and its lines in the list, in `Brain` and in the two conversions.

mod custom;
mod dilemma;
mod dispatch;
mod kind;
mod learned;
mod nested;
mod network;
mod single;
mod tree;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use affect_core::{KeyPath, Mood, Name, Problems, Table, Tag};
use appraisal::{Dilemma, DilemmaSpec, Profile};
use behavior_net::{Network, NetworkSpec};
use behavior_tree::{Blackboard, Status, Tree, TreeSpec};
use rand::Rng;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use self::custom::{CustomSpec, Plugged};
use self::dilemma::DilemmaBrain;
use self::kind::BrainKind;
use self::nested::{NestedBrain, NestedSpec};
use self::network::NetworkBrain;
use self::tree::TreeBrain;
use crate::body::Body;
use crate::context::{Context, ProspectUpdate};
use crate::leaf::Leaf;
use crate::observer::Observer;

pub use custom::{CustomBrain, CustomBrains, Thought};
pub use kind::{BrainForm, BrainScope, NetworkSettings};
pub use learned::{Draw, InPlaySpec, LearnedBrain, LearnedSpec, Lesson, MoodGoalSpec};
pub use tree::tick_tree;

// Saves know a kind by its position, so a new one goes last.
dispatch::brain_kinds! {
    tree: Tree(TreeBrain, TreeSpec, <TreeBrain as BrainKind>::State),
    network: Network(NetworkBrain, NetworkSpec, Box<<NetworkBrain as BrainKind>::State>),
    dilemma: Dilemma(DilemmaBrain, DilemmaSpec, Box<<DilemmaBrain as BrainKind>::State>),
    nested: Nested(Arc<NestedBrain>, NestedSpec, Box<<Arc<NestedBrain> as BrainKind>::State>),
    learned: Learned(Arc<LearnedBrain>, LearnedSpec, Box<<Arc<LearnedBrain> as BrainKind>::State>),
    custom: Custom(Plugged, CustomSpec, Box<<Plugged as BrainKind>::State>),
}

/// How a character decides what to do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Brain {
    /// It only feels.
    #[default]
    None,
    /// A behavior tree.
    Tree(Arc<Tree>),
    /// A behavior network. It never finishes.
    Network(Arc<Network>, NetworkSettings),
    /// Options weighed by what they would be felt as. It finishes with each action that it chooses.
    Dilemma(Arc<Dilemma>),
    /// A brain for each mood. A mood with no entry takes that of a more general one, up to `any`.
    ByMood(Table<Brain>),
    /// What [`Brain::nested`] makes.
    #[doc(hidden)]
    Nested(Arc<NestedBrain>),
    /// Strategies that were learned, one for each mood. It finishes with each action that it chooses.
    Learned(Arc<LearnedBrain>),
    /// The game's own way of choosing. It finishes with each action that it chooses.
    Custom(Arc<dyn CustomBrain>),
}

impl Brain {
    /// A network or a dilemma, whose actions of these names are carried out by `trees`.
    /// Such an action ends as its tree does, and halting it halts the tree.
    pub fn nested(chooser: impl Into<Self>, trees: Table<Arc<Tree>>) -> Result<Self, Problems> {
        Ok(Self::Nested(
            NestedBrain::new(&chooser.into(), trees)?.into(),
        ))
    }
}

impl From<Tree> for Brain {
    fn from(tree: Tree) -> Self {
        Self::Tree(Arc::new(tree))
    }
}

impl From<Network> for Brain {
    fn from(network: Network) -> Self {
        Self::Network(Arc::new(network), NetworkSettings::default())
    }
}

impl From<Dilemma> for Brain {
    fn from(dilemma: Dilemma) -> Self {
        Self::Dilemma(Arc::new(dilemma))
    }
}

impl From<LearnedBrain> for Brain {
    fn from(brain: LearnedBrain) -> Self {
        Self::Learned(Arc::new(brain))
    }
}

impl From<Table<Brain>> for Brain {
    fn from(table: Table<Brain>) -> Self {
        Self::ByMood(table)
    }
}

impl AnyBrain {
    /// `None` for no brain, and for a table of them.
    pub(crate) fn of(brain: &Brain) -> Option<Self> {
        Some(match brain {
            Brain::None | Brain::ByMood(_) => return None,
            Brain::Tree(tree) => Self::Tree(TreeBrain(tree.clone())),
            Brain::Network(network, settings) => Self::Network(NetworkBrain {
                network: network.clone(),
                settings: *settings,
            }),
            Brain::Dilemma(dilemma) => Self::Dilemma(DilemmaBrain(dilemma.clone())),
            Brain::Nested(nested) => Self::Nested(nested.clone()),
            Brain::Learned(learned) => Self::Learned(learned.clone()),
            Brain::Custom(custom) => Self::Custom(Plugged::new(custom)),
        })
    }

    fn into_brain(self) -> Brain {
        match self {
            Self::Tree(TreeBrain(tree)) => Brain::Tree(tree),
            Self::Network(NetworkBrain { network, settings }) => Brain::Network(network, settings),
            Self::Dilemma(DilemmaBrain(dilemma)) => Brain::Dilemma(dilemma),
            Self::Nested(nested) => Brain::Nested(nested),
            Self::Learned(learned) => Brain::Learned(learned),
            Self::Custom(plugged) => Brain::Custom(plugged.brain),
        }
    }
}

fn compile_by_mood(
    table: &Table<BrainSpec>,
    scope: BrainScope<'_>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Brain {
    if table.is_empty() {
        problems.add(
            path,
            "a brain needs a `root`, `goals` and `behaviors`, `stages`, `features`, or an entry for each mood",
        );
        return Brain::None;
    }
    let mut brains: Vec<(Name, Brain)> = Vec::new();
    for (mood, spec) in table.iter() {
        // Moods that name one brain share it, so that passing between them halts nothing.
        let earlier = table
            .iter()
            .zip(&brains)
            .find(|((_, earlier), _)| *earlier == spec);
        let shared = earlier.map(|(_, (_, brain))| brain.clone());
        let brain = shared.unwrap_or_else(|| spec.compile(scope, &path.key(mood), problems));
        brains.push((mood.clone(), brain));
    }
    Brain::ByMood(brains.into_iter().collect())
}

/// serde cannot look ahead at the keys, so the loader heads each brain with an entry that names its kind.
impl<'de> Deserialize<'de> for BrainSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Labelled;

        impl<'de> Visitor<'de> for Labelled {
            type Value = BrainSpec;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(
                    "a brain: a path, a tree, a network, a dilemma, a learned brain, or a table from mood to brain",
                )
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<BrainSpec, A::Error> {
                let (IgnoredAny, kind) = map
                    .next_entry::<_, String>()?
                    .ok_or_else(|| A::Error::invalid_length(0, &self))?;
                BrainSpec::read(&kind, MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_map(Labelled)
    }
}
