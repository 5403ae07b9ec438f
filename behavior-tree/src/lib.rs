//! Behavior trees that many characters share, with emotional and utility selectors.
//!
//! A [`TreeSpec`] is read from a file or built from [`NodeSpec`]s, and compiled once into a [`Tree`].
//! Each character has a small [`TreeState`] and a [`Blackboard`]. The game is the [`Host`]: it
//! carries out the leaves and says what the character feels. An [`Observer`] hears the reasons.
//!
//! ```
//! use std::time::Duration;
//!
//! use behavior_tree::affect_core::{Emotion, EmotionView, Levels, Vocabulary};
//! use behavior_tree::{Call, Host, Status, Tree, TreeSpec};
//! use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
//!
//! #[derive(Default)]
//! struct Guard {
//!     feelings: Levels,
//!     deeds: Vec<String>,
//! }
//!
//! impl Host for Guard {
//!     fn tick(&mut self, call: Call<'_>) -> Status {
//!         if call.is_starting() {
//!             self.deeds.push(format!("start {}", call.leaf().name()));
//!         }
//!         Status::Running
//!     }
//!
//!     fn halt(&mut self, call: Call<'_>) {
//!         self.deeds.push(format!("stop {}", call.leaf().name()));
//!     }
//!
//!     fn feelings(&self) -> &dyn EmotionView {
//!         &self.feelings
//!     }
//! }
//!
//! let spec: TreeSpec = toml::from_str(r#"
//!     [root]
//!     reactive_selector = [
//!       { when = { feel = "fear", above = 0.6, until_below = 0.3 }, do = { action = "flee" } },
//!       { action = "patrol" },
//!     ]
//! "#)?;
//! let tree = Tree::compile(&spec, &Vocabulary::default())?;
//!
//! let (mut state, mut blackboard) = (tree.new_state(), tree.new_blackboard());
//! let mut guard = Guard::default();
//! let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
//! for (second, fear) in [(0, 0.0), (1, 0.7), (2, 0.5)] {
//!     guard.feelings = Levels::default().with(Emotion::FEAR, fear);
//!     tree.tick(&mut state, &mut blackboard, Duration::from_secs(second), &mut guard, &mut rng);
//! }
//! assert_eq!(guard.deeds, ["start patrol", "stop patrol", "start flee"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blackboard;
mod compile;
mod custom;
mod draw;
mod emotional;
mod estimate;
mod host;
mod key_use;
mod leaf;
mod observer;
mod outline;
mod program;
mod record;
mod run;
mod script;
mod spec;
mod state;
mod status;
mod threshold;
mod trail;
mod tree;
mod utility;
mod value;
mod warnings;
#[cfg(feature = "xml")]
pub mod xml;

pub use {affect_core, rand};

pub use blackboard::Blackboard;
pub use custom::{Children, CustomNode, CustomNodes};
pub use estimate::Estimate;
pub use host::{Call, Host};
pub use key_use::{Access, KeyUse};
pub use leaf::{Argument, Leaf, LeafKind};
pub use observer::{Factors, Observer, Weighing};
pub use outline::{NodeId, NodeInfo, NodeKind};
pub use record::Record;
pub use spec::{EmotionalSpec, NodeSpec, Preset, ScoreSpec, TreeSpec, ValueSpec};
pub use state::TreeState;
pub use status::Status;
pub use tree::Tree;
pub use value::{Finite, Value};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
