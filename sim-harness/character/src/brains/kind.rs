//! What a kind of brain must be able to do.

use std::fmt::Debug;
use std::time::Duration;

use affect_core::{KeyPath, Mood, Name, Problems, Tag, Vocabulary};
use appraisal::Profile;
use behavior_tree::{Blackboard, CustomNodes, Status};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::custom::CustomBrains;
use crate::body::Body;
use crate::context::Context;
use crate::leaf::Leaf;
use crate::observer::Observer;

/// A compiled brain of one kind, which the characters of an archetype share.
pub(crate) trait BrainKind: Clone + Debug {
    /// The brain as written.
    type Spec;
    /// What one character keeps between ticks. Its serde form is part of every save.
    type State;
    /// Working memory, which no result may depend on.
    type Scratch: Default;

    const FORM: BrainForm;

    fn compile(spec: &Self::Spec, scope: BrainScope<'_>) -> Result<Self, Problems>;

    /// Visits each list of emotions that `spec` declares.
    fn each_emotion_list(_spec: &Self::Spec, _visit: &mut dyn FnMut(&[Name])) {}

    /// Whether moods that have the two may share one state.
    fn is_same(&self, other: &Self) -> bool;

    /// What is wrong with this brain in a character of this `profile`, where it serves these `moods`.
    fn check(&self, _profile: &Profile, _moods: &[&Mood]) -> Result<(), Problems> {
        Ok(())
    }

    /// Adds all that it can ask of a body. The brain is written at `path`.
    fn add_leaves(&self, path: &KeyPath, leaves: &mut Vec<Leaf>);

    /// Also gives `blackboard` the initial values that it lacks.
    fn new_state(&self, blackboard: &mut Blackboard) -> Self::State;

    /// Whether it can go on from `state`, which may be from a save or from before an edit.
    fn fits(&self, state: &Self::State) -> bool;

    /// Makes `state` fit, if it comes from a brain that differs in numbers alone.
    fn retune(&self, _state: &mut Self::State) {}

    /// Ends the wait of its cooldowns with this name, and says whether it has any.
    fn reset_cooldown(&self, _state: &mut Self::State, _name: Tag) -> bool {
        false
    }

    /// When the first of its timers ends, after `now`.
    fn next_timer(&self, _state: &Self::State, _now: Duration) -> Option<Duration> {
        None
    }

    fn think(
        &self,
        state: &mut Self::State,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
        scratch: &mut Self::Scratch,
    ) -> Status;

    /// Halts each action that is running.
    fn halt(
        &self,
        state: &mut Self::State,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
    );
}

/// What a brain is compiled with.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct BrainScope<'a> {
    pub settings: NetworkSettings,
    pub vocabulary: &'a Vocabulary,
    pub nodes: &'a CustomNodes,
    pub brains: &'a CustomBrains,
}

/// How the files of one kind of brain are known.
#[derive(Clone, Copy, Debug)]
pub struct BrainForm {
    /// That of its schema, too.
    pub name: &'static str,
    /// The name with its article.
    pub phrase: &'static str,
    /// Top-level keys that no other kind has.
    pub keys: &'static [&'static str],
    /// The name of its spec's type.
    pub spec: &'static str,
    /// For editors, one or two sentences.
    pub about: &'static str,
}

/// How a character runs its network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NetworkSettings {
    /// The most cycles in one tick: it stops at the first that selects something. With 1, the
    /// default, a plan of several steps takes as many ticks to form.
    pub cycles: u16,
    /// Whether it times how long effects take, and goes by that instead of the written delays.
    pub learns_delays: bool,
}

impl Default for NetworkSettings {
    fn default() -> Self {
        Self {
            cycles: 1,
            learns_delays: false,
        }
    }
}
