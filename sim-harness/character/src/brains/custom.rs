//! A game's own way of choosing, such as a state machine or a planner, as a brain.

use std::fmt::{self, Debug, Display};
use std::sync::Arc;

use affect_core::{Format, KeyPath, Name, Problems, Table, Tag};
use behavior_tree::{Blackboard, Status};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::kind::{BrainForm, BrainKind, BrainScope};
use super::single::{LeafNames, SingleAction};
use crate::body::Body;
use crate::context::Context;
use crate::leaf::Leaf;
use crate::observer::Observer;
use crate::outlook::Outlook;

/// A game's own way of choosing one action at a time. The character starts, halts, saves and explains what it chooses.
///
/// All characters of a kind share it, so it keeps what it must remember on the [blackboard](Thought::blackboard_mut).
pub trait CustomBrain: Debug + Send + Sync + 'static {
    /// The actions that it may choose. They are known by their positions here.
    fn actions(&self) -> &[&str];

    /// Likewise, the conditions that it may ask.
    fn conditions(&self) -> &[&str] {
        &[]
    }

    /// The action that should be running now. It is asked whenever the character thinks.
    /// With `None`, or a position that no action has, what is running is halted and the brain fails.
    fn choose(&self, thought: &mut Thought<'_>) -> Option<usize>;
}

/// The custom brains that files may name.
#[derive(Clone, Debug, Default)]
pub struct CustomBrains(Table<Arc<dyn CustomBrain>>);

impl CustomBrains {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// These and `brain`, under `name`.
    #[must_use]
    pub fn with(mut self, name: impl Into<Name>, brain: impl CustomBrain) -> Self {
        self.0.insert(name, Arc::new(brain));
        self
    }
}

/// What a [`CustomBrain`] knows while it chooses.
pub struct Thought<'a> {
    asker: &'a mut dyn Asker,
    names: &'a LeafNames,
    state: CustomState,
    /// `None` while nobody listens.
    reason: Option<String>,
}

impl Thought<'_> {
    /// The time, and what the character feels and thinks of others.
    pub fn outlook(&self) -> &Outlook<'_> {
        self.asker.outlook()
    }

    /// The action that is running.
    pub fn doing(&self) -> Option<usize> {
        self.state.running.position(self.names)
    }

    /// The action that ended when the character last thought, and whether it succeeded.
    pub fn ended(&self) -> Option<(usize, bool)> {
        let (action, has_succeeded) = self.state.ended?;
        Some((self.names.action(action)?, has_succeeded))
    }

    /// Whether one of its conditions holds.
    pub fn holds(&mut self, condition: usize) -> bool {
        self.leaf(condition)
            .is_some_and(|leaf| self.asker.holds(leaf))
    }

    /// The [number](Body::measure) behind one of its conditions.
    pub fn measure(&mut self, condition: usize) -> f64 {
        self.leaf(condition)
            .map_or(0.0, |leaf| self.asker.measure(leaf))
    }

    /// The character's blackboard, which is saved with it.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        self.asker.blackboard()
    }

    /// The generator that the character was given to think with.
    pub fn rng(&mut self) -> &mut dyn Rng {
        self.asker.rng()
    }

    /// Says why it chooses as it does, in words that follow "because".
    pub fn because(&mut self, reason: impl Display) {
        if let Some(words) = &mut self.reason {
            *words = reason.to_string();
        }
    }

    fn leaf(&self, condition: usize) -> Option<usize> {
        (condition < self.names.conditions.len()).then(|| self.names.actions.len() + condition)
    }
}

impl Debug for Thought<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Thought")
            .field("doing", &self.doing())
            .finish_non_exhaustive()
    }
}

/// A [`Context`] without its type parameters.
trait Asker {
    fn outlook(&self) -> &Outlook<'_>;
    fn holds(&mut self, leaf: usize) -> bool;
    fn measure(&mut self, leaf: usize) -> f64;
    fn blackboard(&mut self) -> &mut Blackboard;
    fn rng(&mut self) -> &mut dyn Rng;
}

impl<B: Body, R: Rng, O> Asker for Context<'_, B, R, O> {
    fn outlook(&self) -> &Outlook<'_> {
        &self.outlook
    }

    fn holds(&mut self, leaf: usize) -> bool {
        self.ask(leaf, true, Body::truth).get() >= 0.5
    }

    fn measure(&mut self, leaf: usize) -> f64 {
        self.ask(leaf, true, Body::measure)
    }

    fn blackboard(&mut self) -> &mut Blackboard {
        self.blackboard
    }

    fn rng(&mut self) -> &mut dyn Rng {
        self.rng
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[allow(missing_docs)]
pub struct CustomSpec {
    /// The version of this shape.
    #[serde(default)]
    format: Format<1>,
    /// The name under which the game has given its own brain to the loader.
    custom_brain: Name,
}

#[derive(Clone, Debug)]
pub(crate) struct Plugged {
    pub(crate) brain: Arc<dyn CustomBrain>,
    names: LeafNames,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CustomState {
    running: SingleAction,
    ended: Option<(Tag, bool)>,
}

impl Plugged {
    pub(crate) fn new(brain: &Arc<dyn CustomBrain>) -> Self {
        let listed = |names: &[&str]| {
            let each = names.iter().map(|name| (Name::new(name), KeyPath::root()));
            each.collect()
        };
        Self {
            names: LeafNames {
                actions: listed(brain.actions()),
                conditions: listed(brain.conditions()),
            },
            brain: brain.clone(),
        }
    }
}

impl BrainKind for Plugged {
    type Spec = CustomSpec;
    type State = CustomState;
    type Scratch = ();

    const FORM: BrainForm = BrainForm {
        name: "custom",
        phrase: "a custom brain",
        keys: &["custom_brain"],
        spec: "CustomSpec",
        about: "A brain that the game has written in Rust.",
    };

    fn compile(spec: &CustomSpec, scope: BrainScope<'_>) -> Result<Self, Problems> {
        let (known, name, mut problems) = (&scope.brains.0, &spec.custom_brain, Problems::new());
        let path = KeyPath::root().key("custom_brain");
        match known.get(name) {
            Some(brain) => return Ok(Self::new(brain)),
            None if known.is_empty() => problems.add(
                &path,
                format_args!("`{name}` is a game's own brain; only that game can load it, through `load::with_brains`"),
            ),
            None => problems.unknown(&path, "custom brain", name.as_str(), known.names().map(Name::as_str)),
        }
        Err(problems)
    }

    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.brain, &other.brain)
    }

    fn add_leaves(&self, path: &KeyPath, leaves: &mut Vec<Leaf>) {
        self.names.add_leaves(path, leaves);
    }

    fn new_state(&self, _: &mut Blackboard) -> CustomState {
        CustomState::default()
    }

    fn fits(&self, state: &CustomState) -> bool {
        state.running.fits(&self.names)
    }

    fn think(
        &self,
        state: &mut CustomState,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
        (): &mut (),
    ) -> Status {
        let reason = context.observer.is_listening();
        let mut thought = Thought {
            reason: reason.then(|| "the game's own brain chose it".to_owned()),
            asker: context,
            names: &self.names,
            state: *state,
        };
        let chosen = self.brain.choose(&mut thought);
        let (was, reason) = (thought.doing(), thought.reason);
        let Some(action) = chosen.filter(|&action| action < self.names.actions.len()) else {
            self.halt(state, context);
            return Status::Failure;
        };
        let name = &self.names.actions[action].0;
        let status = state.running.run(action, &self.names, context);
        if let Some(reason) = reason.filter(|_| was != chosen && status != Status::Failure) {
            context.observer.reasoned(name, &reason);
        }
        state.ended = (status != Status::Running).then(|| (name.tag(), status == Status::Success));
        status
    }

    fn halt(
        &self,
        state: &mut CustomState,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
    ) {
        state.running.halt(&self.names, context);
        state.ended = None;
    }
}
