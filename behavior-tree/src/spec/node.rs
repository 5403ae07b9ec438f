//! The keys of one written node.

use std::fmt;

use affect_core::{Name, Table};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::settings::{EmotionalSpec, ScoreSpec};
use super::value::ValueSpec;
use crate::outline::NodeKind;
use crate::status::Status;

/// One node and all below it, unchecked. Read it from a file, or build it:
///
/// ```
/// use behavior_tree::{NodeSpec as Node, TreeSpec};
///
/// let spec = TreeSpec::new(Node::reactive_selector([
///     Node::action("flee").when(Node::feel("fear").above(0.6).until_below(0.3)),
///     Node::sequence([Node::condition("dusty"), Node::action("sweep")]).cooldown(5),
///     Node::action("patrol").with_arg("speed", 0.5),
/// ]));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct NodeSpec(pub(crate) Box<Keys>);

/// Declares `Keys`: first those that say what a node is, then those that go with them.
macro_rules! keys {
    (
        kinds { $($kind_key:ident: $kind_type:ty => $kind:ident,)* }
        others { $($key:ident: $type:ty,)* }
    ) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct Keys {
            /// Whether it was written as nothing but the name of a condition.
            #[serde(skip)]
            pub(crate) is_bare: bool,
            $(#[serde(skip_serializing_if = "Option::is_none")] pub(crate) $kind_key: Option<$kind_type>,)*
            $(#[serde(skip_serializing_if = "Option::is_none")] pub(crate) $key: Option<$type>,)*
        }

        impl Keys {
            /// The kinds that the node claims to be. A sound one claims exactly one.
            pub(crate) fn kinds(&self) -> Vec<NodeKind> {
                [$(self.$kind_key.as_ref().map(|_| NodeKind::$kind)),*].into_iter().flatten().collect()
            }

            /// The other keys that it has.
            pub(crate) fn others(&self) -> Vec<&'static str> {
                let each = [$(self.$key.as_ref().map(|_| stringify!($key))),*];
                each.into_iter().flatten().map(|key| key.trim_start_matches("r#")).collect()
            }
        }
    };
}

keys! {
    kinds {
        action: Name => Action,
        condition: Name => Condition,
        leaf: Name => Leaf,
        feel: Name => Feel,
        value: Name => Value,
        chance: ValueSpec => Chance,
        always: Status => Always,
        set: Table<ValueSpec> => Set,
        unset: Name => Unset,
        wait: ValueSpec => Wait,
        sequence: Vec<NodeSpec> => Sequence,
        reactive_sequence: Vec<NodeSpec> => ReactiveSequence,
        memory_sequence: Vec<NodeSpec> => MemorySequence,
        selector: Vec<NodeSpec> => Selector,
        reactive_selector: Vec<NodeSpec> => ReactiveSelector,
        memory_selector: Vec<NodeSpec> => MemorySelector,
        random_selector: Vec<NodeSpec> => RandomSelector,
        weighted_selector: Vec<NodeSpec> => WeightedSelector,
        emotional_selector: Vec<NodeSpec> => EmotionalSelector,
        utility_selector: Vec<NodeSpec> => UtilitySelector,
        parallel: Vec<NodeSpec> => Parallel,
        when: NodeSpec => Guard,
        r#if: NodeSpec => If,
        r#while: NodeSpec => While,
        invert: NodeSpec => Invert,
        force_success: NodeSpec => ForceSuccess,
        force_failure: NodeSpec => ForceFailure,
        repeat: ValueSpec => Repeat,
        retry: ValueSpec => Retry,
        keep_running: NodeSpec => KeepRunning,
        timeout: ValueSpec => Timeout,
        delay: ValueSpec => Delay,
        cooldown: ValueSpec => Cooldown,
        subtree: Name => Subtree,
        custom: Name => Custom,
    }
    others {
        name: Name,
        args: Table<ValueSpec>,
        params: Table<ValueSpec>,
        private: bool,
        above: ValueSpec,
        below: ValueSpec,
        until_below: ValueSpec,
        until_above: ValueSpec,
        is: ValueSpec,
        unit: TimeUnit,
        successes: f64,
        failures: f64,
        emotional: EmotionalSpec,
        margin: f32,
        risk: f32,
        time: [f64; 2],
        plan: f32,
        weight: f32,
        score: Vec<ScoreSpec>,
        commit: bool,
        r#do: NodeSpec,
        then: NodeSpec,
        r#else: NodeSpec,
        children: Vec<NodeSpec>,
    }
}

/// What a timer's number counts. BehaviorTree.CPP trees keep milliseconds on their blackboards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum TimeUnit {
    #[serde(rename = "s")]
    Seconds,
    #[serde(rename = "ms")]
    Milliseconds,
}

impl Serialize for NodeSpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.condition {
            Some(name) if self.0.is_bare && self.0.others().is_empty() => {
                name.serialize(serializer)
            }
            _ => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for NodeSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NameOrTable)
    }
}

struct NameOrTable;

impl<'de> Visitor<'de> for NameOrTable {
    type Value = NodeSpec;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a node such as { action = "walk" }, or the name of a condition"#)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<NodeSpec, E> {
        Ok(NodeSpec(Box::new(Keys {
            is_bare: true,
            condition: Some(name.into()),
            ..Keys::default()
        })))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<NodeSpec, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(map)).map(NodeSpec)
    }
}
