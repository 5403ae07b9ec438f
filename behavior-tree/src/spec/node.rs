//! The keys of one written node.

use std::fmt;

use affect_core::{Name, NameOr, OneOrMany, Table};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::settings::{EmotionalSpec, ScoreSpec};
use super::value::ValueSpec;
use crate::outline::NodeKind;
use crate::script::is_expression;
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
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(with = "NameOr<Keys>")
)]
pub struct NodeSpec(pub(crate) Box<Keys>);

/// Declares `Keys`: first those that say what a node is, then those that go with them.
macro_rules! keys {
    (
        kinds { $($(#[$kind_doc:meta])* $kind_key:ident: $kind_type:ty => $kind:ident,)* }
        others { $($(#[$doc:meta])* $key:ident: $type:ty,)* }
    ) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema), schemars(inline))]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct Keys {
            /// Whether it was written as nothing but the name of a condition.
            #[serde(skip)]
            pub(crate) is_bare: bool,
            $($(#[$kind_doc])* #[serde(skip_serializing_if = "Option::is_none")] pub(crate) $kind_key: Option<$kind_type>,)*
            $($(#[$doc])* #[serde(skip_serializing_if = "Option::is_none")] pub(crate) $key: Option<$type>,)*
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
        /// Asks the game to act. It may run for many ticks.
        action: Name => Action,
        /// Asks the game a question; `!` before the name asks the opposite.
        condition: Name => Condition,
        /// An action or a condition, whichever the game has of this name.
        leaf: Name => Leaf,
        /// Tests this emotion with `above`, `below` or both.
        feel: Name => Feel,
        /// Tests this key of the blackboard with `above`, `below` or `is`; alone, that it is set and not false.
        value: Name => Value,
        /// Holds if this expression does, such as `fear > 0.6 && ammo == 0`.
        test: Box<str> => Test,
        /// Runs these statements, such as `ammo -= 1; alert = true`.
        script: Box<str> => Script,
        /// Holds if this key has been written since the node last asked.
        updated: Name => Updated,
        /// Holds with these odds, drawn each time that it is ticked.
        chance: ValueSpec => Chance,
        /// Gives this status.
        always: Status => Always,
        /// Writes each entry to the blackboard.
        set: Table<ValueSpec> => Set,
        /// Takes this key off the blackboard.
        unset: Name => Unset,
        /// Runs for so long, then succeeds.
        wait: ValueSpec => Wait,
        /// Runs its children in turn until one fails.
        sequence: Vec<NodeSpec> => Sequence,
        /// A sequence that starts from its first child every tick.
        reactive_sequence: Vec<NodeSpec> => ReactiveSequence,
        /// A sequence that keeps its place after failure and halts.
        memory_sequence: Vec<NodeSpec> => MemorySequence,
        /// A sequence that ends the tick after a child that succeeds at once.
        async_sequence: Vec<NodeSpec> => AsyncSequence,
        /// Tries its children in turn until one succeeds.
        selector: Vec<NodeSpec> => Selector,
        /// A selector that starts from its first child every tick.
        reactive_selector: Vec<NodeSpec> => ReactiveSelector,
        /// A selector that keeps its place after success and halts.
        memory_selector: Vec<NodeSpec> => MemorySelector,
        /// A selector that ends the tick after a child that fails at once.
        async_selector: Vec<NodeSpec> => AsyncSelector,
        /// A selector in shuffled order.
        random_selector: Vec<NodeSpec> => RandomSelector,
        /// A selector in an order drawn by each child's `weight`.
        weighted_selector: Vec<NodeSpec> => WeightedSelector,
        /// A selector in an order drawn by how each child's `risk`, `time` and `plan` feel.
        emotional_selector: Vec<NodeSpec> => EmotionalSelector,
        /// A selector that follows the child with the best `score`.
        utility_selector: Vec<NodeSpec> => UtilitySelector,
        /// Ticks all its children at once.
        parallel: Vec<NodeSpec> => Parallel,
        /// Runs `do` only while this condition holds.
        when: NodeSpec => Guard,
        /// Checks this once, and runs `then` or `else` to its end.
        r#if: NodeSpec => If,
        /// Checks this every tick, and runs `do` or `else`.
        r#while: NodeSpec => While,
        /// Swaps this child's success and failure.
        invert: NodeSpec => Invert,
        /// Succeeds when this child finishes.
        force_success: NodeSpec => ForceSuccess,
        /// Fails when this child finishes.
        force_failure: NodeSpec => ForceFailure,
        /// Runs `do` until it has succeeded so often, or `"forever"`.
        repeat: ValueSpec => Repeat,
        /// Runs `do` until it succeeds, at most so often, or `"forever"`.
        retry: ValueSpec => Retry,
        /// Ticks this child until it fails.
        keep_running: NodeSpec => KeepRunning,
        /// Halts `do` and fails after so long.
        timeout: ValueSpec => Timeout,
        /// Waits so long, then runs `do`.
        delay: ValueSpec => Delay,
        /// Fails for so long after `do` finishes.
        cooldown: ValueSpec => Cooldown,
        /// Runs this child to its end once, and is skipped from then on.
        once: NodeSpec => Once,
        /// Runs this child, and if it fails, `catch`.
        r#try: NodeSpec => Try,
        /// Runs `do` for each item of a list such as `"1;2;3"`, or of the one under a `"{key}"`.
        for_each: ValueSpec => ForEach,
        /// Runs `do` only if this key has been written since it last did.
        on_update: Name => OnUpdate,
        /// Runs the subtree of this name.
        subtree: Name => Subtree,
        /// A node of the game's own, over `children` or `do`.
        custom: Name => Custom,
    }
    others {
        /// A label for drawings and explanations.
        name: Name,
        /// What a leaf, a subtree or a custom node is given.
        args: Table<ValueSpec>,
        /// On a subtree's top node, the defaults of its arguments.
        params: Table<ValueSpec>,
        /// Whether the keys that this use of a subtree is not given are its own.
        private: bool,
        /// It holds above this.
        above: ValueSpec,
        /// It holds below this.
        below: ValueSpec,
        /// Once it holds, it goes on holding until the reading is below this.
        until_below: ValueSpec,
        /// Once it holds, it goes on holding until the reading is above this.
        until_above: ValueSpec,
        /// The value to be equal to.
        is: ValueSpec,
        /// What a timer counts. The default is seconds.
        unit: TimeUnit,
        /// How many children of a parallel must succeed. The default is all.
        successes: ValueSpec,
        /// How many children of a parallel make it fail. The default is 1.
        failures: ValueSpec,
        /// Whether a parallel lets all its children finish before it counts their failures.
        waits_for_all: bool,
        /// Whether a `once` gives its child's result again, and is not skipped.
        keeps_result: bool,
        /// What a `try` runs after a failure. It then fails.
        catch: NodeSpec,
        /// Whether a `try` that is halted ticks its `catch` once.
        catch_on_halt: bool,
        /// The key under which a `for_each` puts each item.
        item: Name,
        /// What a `for_each` gives after the last item, by default success; or an `on_update` without an update, by default skipped.
        otherwise: Ending,
        /// It fails in place of starting if this holds.
        failure_if: Box<str>,
        /// It succeeds in place of starting if this holds.
        success_if: Box<str>,
        /// It is skipped in place of starting if this holds.
        skip_if: Box<str>,
        /// It is halted and skipped as soon as this does not hold.
        only_while: Box<str>,
        /// It counts as running, but does not start, until this holds.
        wait_until: Box<str>,
        /// A script to run when it succeeds.
        on_success: Box<str>,
        /// A script to run when it fails.
        on_failure: Box<str>,
        /// A script to run after either of those.
        on_end: Box<str>,
        /// A script to run when it is halted.
        on_halt: Box<str>,
        /// An emotional selector's own settings.
        emotional: EmotionalSpec,
        /// By how much another option of a utility selector must beat the running one.
        margin: f32,
        /// How risky it is, from 0 to 1.
        risk: f32,
        /// The least and the most seconds that it takes.
        time: [f64; 2],
        /// How much planning it takes. The default for an action is 1.
        plan: f32,
        /// Its weight as an option. The default is 1, and 0 is never tried.
        weight: f32,
        /// The considerations whose product scores it in a utility selector. Each is a table or an expression.
        score: OneOrMany<NameOr<ScoreSpec>>,
        /// Whether a utility selector lets it run to its end.
        commit: bool,
        /// The child of a guard, a loop or a timer.
        r#do: NodeSpec,
        /// The branch for when `if` holds.
        then: NodeSpec,
        /// The branch for when `if` or `while` does not hold.
        r#else: NodeSpec,
        /// The children of a custom node.
        children: Vec<NodeSpec>,
    }
}

impl Keys {
    /// The scripts that any node may have, in the order of [`Hook`](crate::program::Hook).
    pub(crate) fn hooks(&self) -> [(&'static str, Option<&str>); 9] {
        [
            ("failure_if", &self.failure_if),
            ("success_if", &self.success_if),
            ("skip_if", &self.skip_if),
            ("only_while", &self.only_while),
            ("wait_until", &self.wait_until),
            ("on_success", &self.on_success),
            ("on_failure", &self.on_failure),
            ("on_end", &self.on_end),
            ("on_halt", &self.on_halt),
        ]
        .map(|(key, script)| (key, script.as_deref()))
    }

    pub(crate) fn has_hooks(&self) -> bool {
        self.hooks().iter().any(|(_, script)| script.is_some())
    }

    /// The expression that it tests, if it is written as one.
    pub(crate) fn expression(&self) -> Option<&str> {
        let bare = self
            .condition
            .as_ref()
            .map(Name::as_str)
            .filter(|text| self.is_bare && is_expression(text));
        self.test.as_deref().or(bare)
    }
}

/// A status, or that a node is skipped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Failure,
    Success,
    Running,
    Skipped,
}

/// What a timer's number counts. BehaviorTree.CPP trees keep milliseconds on their blackboards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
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
        f.write_str(
            r#"a node such as { action = "walk" }, the name of a condition, or an expression"#,
        )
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
