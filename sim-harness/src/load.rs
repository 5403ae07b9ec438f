//! Loaders for scenarios, profiles, brains, routings, event tables, strategies and maps, with every fault at its file and line.
//!
//! They touch no disk. Each takes a file's bytes, and a [`Resolver`] for the files that it names.
//!
//! Any profile can extend one of the [`STOCK`] ones, which need no file.
//!
//! The feature `load-toml` reads TOML, JSON and maps in plain text. `load` adds XML, Tiled, LDtk, CSV and strategies.
//!
//! ```
//! use std::path::Path;
//! use sim_harness::affect_core::Vocabulary;
//!
//! let assets = |_: &Path| Ok(b"consequences = { be_hit = -0.6 }".to_vec());
//! let archer = b"extends = 'soldier.toml'\npersonality.opennes = 0.4";
//! let faults = sim_harness::load::profile(Path::new("archer.toml"), archer, &assets, &Vocabulary::default()).unwrap_err();
//! assert_eq!(faults.to_string(), "archer.toml:2: unknown key `opennes`; did you mean `openness`?");
//! ```

#[cfg(feature = "battle")]
pub use affect_games::battle::load::battle;
#[cfg(feature = "load")]
pub use affect_load::learned;
pub use affect_load::{
    Diagnostic, Diagnostics, Resolver, STOCK, brain, events, profile, routing, untrained,
    with_brains, with_nodes,
};
#[cfg(feature = "load")]
pub use affect_maps::costs;
pub use affect_maps::{GroundSpec, Level, MapSettings, TileSpec, map};
#[cfg(feature = "simulation")]
pub use affect_scenario::scenario;
