//! Loaders for profiles, brains, routings and maps, with every fault at its file and line.
//!
//! They touch no disk. Each takes a file's bytes, and a [`Resolver`] for the files that it names.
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

// Scenarios use more of this than the public loaders do.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

pub(crate) mod brain;
mod costs;
mod diagnostic;
pub(crate) mod document;
mod eep_xml;
pub(crate) mod lint;
pub(crate) mod map;
pub(crate) mod source;
pub(crate) mod splice;
mod tree_xml;

use std::path::Path;

use affect_core::{KeyPath, Problems, Vocabulary};
use appraisal::Profile;
use pathfind::Routing;
use serde::de::DeserializeOwned;

pub(crate) use brain::BrainSpec;
pub use costs::costs;
pub use diagnostic::{Diagnostic, Diagnostics};
use document::Node;
pub use map::{GroundSpec, Level, MapSettings, TileSpec, map};
pub use source::Resolver;
use splice::{Content, Splicer};

use crate::{Brain, NetworkSettings};

/// Loads a profile from the `bytes` of the file at `path`: TOML, JSON, or the XML of Peña's thesis.
pub fn profile(
    path: &Path,
    bytes: &[u8],
    resolver: &dyn Resolver,
    vocabulary: &Vocabulary,
) -> Result<Profile, Diagnostics> {
    spec(path, bytes, resolver, Content::Profile, |spec| {
        Profile::compile(&spec, vocabulary)
    })
    .map(|(profile, _)| profile)
}

/// Loads a brain from the `bytes` of the file at `path`: a tree in TOML, JSON or BehaviorTree.CPP XML,
/// a network, a dilemma, or a table from mood to brain.
pub fn brain(
    path: &Path,
    bytes: &[u8],
    resolver: &dyn Resolver,
    vocabulary: &Vocabulary,
) -> Result<Brain, Diagnostics> {
    let compile = |spec: BrainSpec| {
        let mut problems = Problems::new();
        let brain = spec.compile(
            NetworkSettings::default(),
            vocabulary,
            &KeyPath::root(),
            &mut problems,
        );
        problems.finish(brain)
    };
    spec(path, bytes, resolver, Content::Brain, compile).map(|(brain, _)| brain)
}

/// Loads a way of weighing routes from the `bytes` of the TOML or JSON file at `path`.
pub fn routing(
    path: &Path,
    bytes: &[u8],
    resolver: &dyn Resolver,
    vocabulary: &Vocabulary,
) -> Result<Routing, Diagnostics> {
    spec(path, bytes, resolver, Content::Settings, |spec| {
        Routing::compile(&spec, vocabulary)
    })
    .map(|(routing, _)| routing)
}

/// What `compile` makes of the spec in a file, and the document, for locating more than errors.
pub(crate) fn spec<S: DeserializeOwned, T>(
    path: &Path,
    bytes: &[u8],
    resolver: &dyn Resolver,
    content: Content,
    compile: impl FnOnce(S) -> Result<T, Problems>,
) -> Result<(T, Node), Diagnostics> {
    let mut splicer = Splicer::new(resolver);
    let document = splicer.read(path, bytes, content);
    let mut diagnostics = splicer.diagnostics;
    let loaded = document.and_then(|mut document| {
        if content == Content::Brain {
            brain::label(&mut document);
        }
        let spec = document.salvage(&mut diagnostics)?;
        Some((document.check(compile(spec), &mut diagnostics)?, document))
    });
    diagnostics.finish(loaded)
}
