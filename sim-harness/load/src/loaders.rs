//! One file, with all that it names, to one definition.

use std::path::Path;

use affect_character::{Brain, BrainScope, BrainSpec, NetworkSettings};
use affect_core::{KeyPath, Problems, Vocabulary};
use appraisal::{EventBuilder, Profile};
use pathfind::Routing;
use serde::de::DeserializeOwned;

use crate::diagnostic::Diagnostics;
use crate::document::Node;
use crate::source::Resolver;
use crate::splice::{Content, Splicer};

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
/// a network, a dilemma, a learned brain, or a table from mood to brain.
pub fn brain(
    path: &Path,
    bytes: &[u8],
    resolver: &dyn Resolver,
    vocabulary: &Vocabulary,
) -> Result<Brain, Diagnostics> {
    let compile = |spec: BrainSpec| {
        let mut problems = Problems::new();
        let scope = BrainScope {
            settings: NetworkSettings::default(),
            vocabulary,
            nodes: &resolver.custom_nodes(),
            brains: &resolver.custom_brains(),
        };
        let brain = spec.compile(scope, &KeyPath::root(), &mut problems);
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

/// Loads a table from each kind of game event to what it stands for, from the `bytes` of the TOML or JSON file at `path`.
pub fn events(
    path: &Path,
    bytes: &[u8],
    resolver: &dyn Resolver,
) -> Result<EventBuilder, Diagnostics> {
    spec(path, bytes, resolver, Content::Settings, |spec| {
        EventBuilder::compile(&spec)
    })
    .map(|(events, _)| events)
}

/// Loads what `train` wrote, from the `bytes` of the JSON file at `path`: a `Strategy` or a `Repository` of `learn-werewolf`.
#[cfg(feature = "strategies")]
pub fn learned<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<T, Diagnostics> {
    Ok(crate::Source::decode(path, bytes, crate::Limit::Map)?.json()?)
}

/// What `compile` makes of the spec in a file, and the document, for locating more than errors.
pub fn spec<S: DeserializeOwned, T>(
    path: &Path,
    bytes: &[u8],
    resolver: &dyn Resolver,
    content: Content,
    compile: impl FnOnce(S) -> Result<T, Problems>,
) -> Result<(T, Node), Diagnostics> {
    let mut splicer = Splicer::new(resolver);
    let mut document = splicer.read(path, bytes, content);
    if let (Content::Brain, Some(brain)) = (content, &mut document) {
        splicer.finish_brain(brain);
    }
    let mut diagnostics = splicer.diagnostics;
    let loaded = document.and_then(|mut document| {
        let spec = document.salvage(&mut diagnostics)?;
        Some((document.check(compile(spec), &mut diagnostics)?, document))
    });
    diagnostics.finish(loaded)
}
