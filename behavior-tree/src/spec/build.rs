//! Building nodes in Rust. Each method is named after the key that it writes.

use affect_core::{Name, NameOr, OneOrMany, Table};

use super::node::{Keys, NodeSpec};
use super::settings::{EmotionalSpec, ScoreSpec};
use super::value::ValueSpec;
use crate::status::Status;

macro_rules! leaves {
    ($($(#[$doc:meta])* $key:ident($argument:ident: $type:ty);)*) => {$(
        $(#[$doc])*
        pub fn $key($argument: impl Into<$type>) -> Self {
            Self::blank().edited(|keys| keys.$key = Some($argument.into()))
        }
    )*};
}

macro_rules! composites {
    ($($(#[$doc:meta])* $key:ident;)*) => {$(
        $(#[$doc])*
        pub fn $key(children: impl IntoIterator<Item = Self>) -> Self {
            Self::blank().edited(|keys| keys.$key = Some(children.into_iter().collect()))
        }
    )*};
}

macro_rules! wrappers {
    ($($(#[$doc:meta])* $key:ident;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $key(self) -> Self {
            Self::blank().edited(|keys| keys.$key = Some(self))
        }
    )*};
}

macro_rules! decorators {
    ($($(#[$doc:meta])* $key:ident($argument:ident: $type:ty);)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $key(self, $argument: impl Into<$type>) -> Self {
            Self::blank().edited(|keys| (keys.$key, keys.r#do) = (Some($argument.into()), Some(self)))
        }
    )*};
}

macro_rules! settings {
    ($($(#[$doc:meta])* $method:ident($key:ident: $type:ty);)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $method(self, $key: $type) -> Self {
            self.edited(|keys| keys.$key = Some($key.into()))
        }
    )*};
}

/// Nodes without children. A number may also be a `"{key}"`.
impl NodeSpec {
    leaves! {
        /// Something that the host does, perhaps over many ticks.
        action(name: Name);
        /// Something that the host checks. `"!name"` holds when `name` does not.
        condition(name: Name);
        /// An action or a condition, whichever the host has of this name.
        leaf(name: Name);
        /// A condition on an emotion; give it [`above`](Self::above) or [`below`](Self::below).
        feel(emotion: Name);
        /// A condition on a blackboard key. By itself it holds if the key is set and not false.
        value(key: Name);
        /// A condition that holds with these odds, from 0 to 1, drawn at each tick.
        chance(odds: ValueSpec);
        /// Gives this status at every tick.
        always(status: Status);
        /// Takes a key off the blackboard, and succeeds.
        unset(key: Name);
        /// Runs for this long, and succeeds.
        wait(seconds: ValueSpec);
        /// Stands for the subtree of this name.
        subtree(name: Name);
        /// Holds if an expression does, such as `fear > 0.6 && ammo == 0`.
        test(expression: Box<str>);
        /// Runs statements, such as `ammo -= 1; alert = true`.
        script(statements: Box<str>);
        /// Holds if the key has been written since this node last asked.
        updated(key: Name);
    }

    /// Writes to the blackboard, and succeeds. Fails if `value` refers to a key that is not set.
    pub fn set(key: impl Into<Name>, value: impl Into<ValueSpec>) -> Self {
        Self::blank().edited(|keys| keys.set = Some(Table::from([(key, value.into())])))
    }
}

/// Nodes with several children.
impl NodeSpec {
    composites! {
        /// Runs its children in turn, going on from the running one. Fails when one fails.
        sequence;
        /// A sequence that starts from its first child every tick, and halts a later one that ran.
        reactive_sequence;
        /// A sequence that keeps its place after a failure or a halt.
        memory_sequence;
        /// A sequence that ends the tick after a child that succeeds at once.
        async_sequence;
        /// A selector that ends the tick after a child that fails at once.
        async_selector;
        /// Tries its children in turn, going on from the running one. Succeeds when one succeeds.
        selector;
        /// A selector that starts from its first child every tick, and halts a later one that ran.
        reactive_selector;
        /// A selector that keeps its place after a success or a halt.
        memory_selector;
        /// A selector that shuffles its children when it starts.
        random_selector;
        /// A selector that draws an order when it starts, by each child's [weight](Self::with_weight).
        weighted_selector;
        /// A selector that draws an order when it starts, by how each child's risk, time and planning feel.
        emotional_selector;
        /// A selector that follows the child with the best [score](Self::with_score), every tick.
        utility_selector;
        /// Runs all its children. By default it succeeds when all have, and fails when one does.
        parallel;
    }

    /// Checks `condition` once, and runs `then` if it holds. Otherwise fails, or runs [`or_else`](Self::or_else).
    pub fn if_then(condition: Self, then: Self) -> Self {
        Self::blank().edited(|keys| (keys.r#if, keys.then) = (Some(condition), Some(then)))
    }

    /// Like [`if_then`](Self::if_then), but checks every tick, and halts the branch that it leaves.
    pub fn while_do(condition: Self, body: Self) -> Self {
        Self::blank().edited(|keys| (keys.r#while, keys.r#do) = (Some(condition), Some(body)))
    }

    /// A [`CustomNode`](crate::CustomNode) of this name.
    pub fn custom(name: impl Into<Name>, children: impl IntoIterator<Item = Self>) -> Self {
        let children = children.into_iter().collect();
        Self::blank()
            .edited(|keys| (keys.custom, keys.children) = (Some(name.into()), Some(children)))
    }
}

/// Decorators: each gives a new node above this one.
impl NodeSpec {
    /// Runs `attempt`, and if that fails, runs `catch` and fails.
    pub fn try_catch(attempt: Self, catch: Self) -> Self {
        Self::blank().edited(|keys| (keys.r#try, keys.catch) = (Some(attempt), Some(catch)))
    }

    decorators! {
        /// Runs this for each item of a list such as `"1;2;3"`, or of the one under a `"{key}"`.
        for_each(list: ValueSpec);
        /// Runs this only if the key has been written since it last did, and is otherwise skipped.
        on_update(key: Name);
        /// Runs this while `condition` holds, and otherwise halts it and fails.
        when(condition: Self);
        /// Runs this until it has succeeded so many times, or `"forever"`. Fails when it fails.
        repeat(times: ValueSpec);
        /// Runs this until it succeeds, at most so many times, or `"forever"`.
        retry(attempts: ValueSpec);
        /// Halts this and fails once it has run for so long.
        timeout(seconds: ValueSpec);
        /// Waits for so long before starting this.
        delay(seconds: ValueSpec);
        /// Fails for so long after this finishes.
        cooldown(seconds: ValueSpec);
    }

    wrappers! {
        /// Swaps success and failure.
        invert;
        /// Succeeds when this finishes.
        force_success;
        /// Fails when this finishes.
        force_failure;
        /// Runs this once a tick until it fails, and then fails.
        keep_running;
        /// Runs this to its end once, and is skipped from then on.
        once;
    }
}

/// Settings of this node.
impl NodeSpec {
    settings! {
        /// A label for drawings and explanations.
        named(name: impl Into<Name>);
        /// For `feel` and `value`: holds above this.
        above(above: impl Into<ValueSpec>);
        /// For `feel` and `value`: holds below this.
        below(below: impl Into<ValueSpec>);
        /// With `above`: once it holds, it holds until the reading is below this.
        until_below(until_below: impl Into<ValueSpec>);
        /// With `below`: once it holds, it holds until the reading is above this.
        until_above(until_above: impl Into<ValueSpec>);
        /// For `value`: holds when equal to this.
        is(is: impl Into<ValueSpec>);
        /// For an if or a while: the branch for when the condition does not hold.
        or_else(r#else: Self);
        /// For a `for_each`: the key under which it puts each item.
        with_item(item: impl Into<Name>);
        /// It fails in place of starting if the expression holds.
        failure_if(failure_if: &str);
        /// It succeeds in place of starting if the expression holds.
        success_if(success_if: &str);
        /// It is skipped in place of starting if the expression holds.
        skip_if(skip_if: &str);
        /// It is halted and skipped as soon as the expression does not hold.
        only_while(only_while: &str);
        /// It counts as running, but does not start, until the expression holds.
        wait_until(wait_until: &str);
        /// A script to run when it succeeds.
        on_success(on_success: &str);
        /// A script to run when it fails.
        on_failure(on_failure: &str);
        /// A script to run after either of those.
        on_end(on_end: &str);
        /// A script to run when it is halted.
        on_halt(on_halt: &str);
        /// For an emotional selector: settings or a [`Preset`](crate::Preset) of its own.
        with_emotional(emotional: impl Into<EmotionalSpec>);
        /// For a utility selector: by how much an option must beat the running one. Default 0.1.
        with_margin(margin: f32);
        /// The chance that something bad happens, from 0 to 1, in place of what rolls up from below.
        with_risk(risk: f32);
        /// The planning effort, in place of what rolls up from below. An action's default is 1.
        with_plan(plan: f32);
        /// For an option of a weighted or utility selector: how much it counts. Default 1.
        with_weight(weight: f32);
    }

    /// The least and the most seconds that it takes, in place of what rolls up from below.
    #[must_use]
    pub fn with_time(self, least: f64, most: f64) -> Self {
        self.edited(|keys| keys.time = Some([least, most]))
    }

    /// For a leaf, a subtree's use or a custom node: one more argument.
    #[must_use]
    pub fn with_arg(self, name: impl Into<Name>, value: impl Into<ValueSpec>) -> Self {
        self.edited(|keys| keys.args.get_or_insert_default().insert(name, value.into()))
    }

    /// For the top node of a subtree: the default of a parameter.
    #[must_use]
    pub fn with_param(self, name: impl Into<Name>, default: impl Into<ValueSpec>) -> Self {
        self.edited(|keys| {
            keys.params
                .get_or_insert_default()
                .insert(name, default.into())
        })
    }

    /// For a subtree's use: the keys that it is not given are its own, not the character's.
    #[must_use]
    pub fn private(self) -> Self {
        self.edited(|keys| keys.private = Some(true))
    }

    /// For an option of a utility selector: one more consideration to multiply its score by.
    #[must_use]
    pub fn with_score(self, consideration: ScoreSpec) -> Self {
        self.edited(|keys| {
            let earlier = keys.score.take().unwrap_or_default().as_slice().to_vec();
            keys.score = Some(OneOrMany::Many(
                [earlier, vec![NameOr::Table(consideration)]].concat(),
            ));
        })
    }

    /// For an option of a utility selector: once chosen, it runs to its end.
    #[must_use]
    pub fn committed(self) -> Self {
        self.edited(|keys| keys.commit = Some(true))
    }

    /// For a parallel node: how many children must succeed.
    #[must_use]
    pub fn with_successes(self, successes: u16) -> Self {
        self.edited(|keys| keys.successes = Some(f64::from(successes).into()))
    }

    /// For a parallel node: how many failures make it fail.
    #[must_use]
    pub fn with_failures(self, failures: u16) -> Self {
        self.edited(|keys| keys.failures = Some(f64::from(failures).into()))
    }

    fn blank() -> Self {
        Self(Box::default())
    }

    pub(crate) fn edited(mut self, edit: impl FnOnce(&mut Keys)) -> Self {
        edit(&mut self.0);
        self
    }
}
