//! Whole emotional characters for your game: a [`Character`] wires feelings, a brain and routes together.
//!
//! The game supplies events, and a [`Body`] that carries out the brain's leaves.
//!
//! ```
//! use std::time::Duration;
//! use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
//! use sim_harness::affect_core::{ActorId, Table, Vocabulary};
//! use sim_harness::appraisal::{Actor, Event, EventId, Profile, ProfileSpec, Subject};
//! use sim_harness::behavior_tree::{NodeSpec, Status, Tree, TreeSpec};
//! use sim_harness::{Archetype, Body, Brain, Call, Character, Scratch};
//!
//! struct Puppet(String);
//!
//! impl Body for Puppet {
//!     fn act(&mut self, call: Call<'_>) -> Status {
//!         self.0 = call.leaf().name().to_string();
//!         Status::Running
//!     }
//!
//!     fn check(&mut self, _: Call<'_>) -> bool {
//!         false
//!     }
//! }
//!
//! let words = Vocabulary::default();
//! let mut values = ProfileSpec::default();
//! values.consequences.insert("be_hit", -1.0);
//! values.moods.insert("calm", vec![[0.0, 0.0, 0.0]]);
//! values.moods.insert("cowed", vec![[-0.4, -0.2, -0.5]]);
//! let only = |action| Tree::compile(&TreeSpec::new(NodeSpec::action(action)), &words).map(Brain::from);
//! let brains = Table::from([("calm", only("patrol")?), ("cowed", only("hide")?)]);
//! let guard = Archetype::new(Profile::compile(&values, &words)?, brains)?;
//!
//! let mut otto = Character::new(&guard, Actor::new(ActorId(1)));
//! let (mut puppet, mut rng) = (Puppet(String::new()), Xoshiro256PlusPlus::seed_from_u64(1));
//! let mut scratch = Scratch::default();
//! otto.think(Duration::ZERO, &mut puppet, &mut rng, &mut scratch);
//! assert_eq!(puppet.0, "patrol");
//!
//! let arrow = Event::new(EventId(1)).with_target(otto.actor()).with_consequence("be_hit", Subject::Target);
//! otto.perceive(&arrow, Duration::from_secs(1), &mut ());
//! otto.think(Duration::from_secs(1), &mut puppet, &mut rng, &mut scratch);
//! assert_eq!(puppet.0, "hide");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With `default-features = false` this is all there is. The features `load-toml` and `load` add the loaders for files,
//! `trace` the record that says why, `runtime` and `simulation` whole populations and scenarios, `battle` the thesis's battle, and `cli`, the default, the command line.

#[cfg(feature = "battle")]
pub mod battle;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "load-toml")]
pub mod load;
#[cfg(feature = "runtime")]
pub mod runtime;
#[cfg(feature = "trace")]
pub mod trace;

pub use affect_character::{
    Archetype, Body, Brain, Call, Character, CustomBrain, CustomBrains, Draw, Dropped, InPlaySpec,
    Leaf, LearnedBrain, LearnedSpec, MoodGoalSpec, NetworkSettings, Observer, Outlook,
    SavedCharacter, Scratch, Thought,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::command_line;
#[cfg(all(fuzzing, feature = "cli"))]
pub use cli::run_for_fuzzer;
pub use {affect_core, appraisal, behavior_net, behavior_tree, learn_werewolf, pathfind, rand};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "simulation"))]
#[doc = include_str!("../../README.md")]
struct FrontPage;
