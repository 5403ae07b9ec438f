//! The nodes that an editor offers beyond BehaviorTree.CPP's own.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::tag::Tag;
use crate::leaf::LeafKind;

const LIMITS: [&str; 4] = ["above", "below", "until_below", "until_above"];

/// Affect's own nodes: the category, the ID, and the ports.
const OWN: [(&str, &str, &[&[&str]]); 10] = [
    ("Condition", "Feel", &[&["emotion", "declare"], &LIMITS]),
    ("Condition", "AffectValue", &[&["key", "is"], &LIMITS]),
    ("Condition", "AffectChance", &[&["odds"]]),
    ("Control", "When", &[]),
    ("Control", "MemoryFallback", &[]),
    ("Control", "RandomSelector", &[]),
    ("Control", "WeightedSelector", &[&["weights"]]),
    ("Control", "EmotionalSelector", &[&["preset"]]),
    (
        "Decorator",
        "Estimate",
        &[&["risk", "plan", "min_seconds", "max_seconds"]],
    ),
    ("Decorator", "Cooldown", &[&["msec"]]),
];

/// Affect's own nodes and a game's leaves. It prints as a file of node models for Groot to import.
#[derive(Clone, Debug)]
pub struct Palette(BTreeMap<String, (&'static str, BTreeSet<String>)>);

impl Default for Palette {
    fn default() -> Self {
        let mut palette = Self(BTreeMap::new());
        for (category, id, ports) in OWN {
            palette.add(category, id, ports.concat());
        }
        palette
    }
}

impl Palette {
    /// Adds a leaf, or more ports to one that it has.
    pub fn add_leaf<'a>(
        &mut self,
        kind: LeafKind,
        name: &str,
        ports: impl IntoIterator<Item = &'a str>,
    ) {
        self.add(
            if kind == LeafKind::Condition {
                "Condition"
            } else {
                "Action"
            },
            name,
            ports,
        );
    }

    pub(super) fn add<'a>(
        &mut self,
        category: &'static str,
        id: &str,
        ports: impl IntoIterator<Item = &'a str>,
    ) {
        let (_, known) = self
            .0
            .entry(id.into())
            .or_insert((category, BTreeSet::new()));
        known.extend(ports.into_iter().map(String::from));
    }

    pub(super) fn model(&self) -> Tag {
        Tag::new("TreeNodesModel").over(self.0.iter().map(|(id, (category, ports))| {
            let ports = ports
                .iter()
                .map(|port| Tag::new("input_port").with("name", port));
            Tag::new(category)
                .with("ID", id)
                .with("editable", true)
                .over(ports)
        }))
    }
}

impl fmt::Display for Palette {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Tag::root([self.model()]).fmt(f)
    }
}
