//! Many characters in a game: who perceives what, who thinks when, routes, saves and reloads.
//!
//! A [`Population`] takes characters that the game defines. With the feature `simulation`, a `Simulation` plays a
//! whole scenario file over one. A step of either returns data and calls nothing back.
//!
//! ```
//! use std::time::Duration;
//! use sim_harness::affect_core::{ActorId, AreaId, Place, Vocabulary};
//! use sim_harness::appraisal::{EventBuilder, Profile, ProfileSpec};
//! use sim_harness::behavior_tree::{NodeSpec, Tree, TreeSpec};
//! use sim_harness::runtime::{Command, Cue, Kind, OpenSpace, Output, Population, Senses};
//! use sim_harness::Archetype;
//!
//! let words = Vocabulary::default();
//! let tree = Tree::compile(&TreeSpec::new(NodeSpec::action("sweep")), &words)?;
//! let porter = Archetype::new(Profile::compile(&ProfileSpec::default(), &words)?, tree)?;
//!
//! let mut town = Population::new(OpenSpace, EventBuilder::default(), 1);
//! town.define("porter", Kind::character(&porter).with_senses(Senses::default()));
//! town.define("player", Kind::actor());
//! town.spawn(ActorId(1), "porter", Place::new(AreaId(0), 0.0, 0.0)?)?;
//! town.spawn(ActorId(2), "player", Place::new(AreaId(0), 3.5, 1.0)?)?;
//!
//! let mut output = Output::default();
//! town.step(Duration::from_secs(1), &mut output);
//! assert!(matches!(&output.commands[0], Command::Start { action, .. } if action == "sweep"));
//! assert!(matches!(output.cues[0], Cue::Noticed { other: ActorId(2), .. }));
//! town.finish(output.commands[0].id(), true)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "rayon")]
pub use affect_runtime::Rayon;
pub use affect_runtime::{
    Arguments, Command, CommandId, Cue, Error, Executor, Facing, Focus, Kind, Loss, Member,
    MemberMut, Navigator, Occurrence, OpenSpace, Output, Population, SavedPopulation, Senses,
    Space, Truth,
};
#[cfg(feature = "navmesh")]
pub use affect_runtime::{MeshError, NavMesh};
#[cfg(feature = "simulation")]
pub use affect_scenario::{Episode, SavedSimulation, Scenario, Simulation, Training};
