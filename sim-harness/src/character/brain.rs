//! The ways of deciding, behind one face.

use std::sync::Arc;

use affect_core::{EmotionView, KeyPath, Name, Table};
use behavior_tree::{Blackboard, Host, LeafKind, Status, Tree, TreeState};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::body::{Body, Call, Leaf};
use super::observer::{Observer, TreeObserver};
use super::outlook::Outlook;

/// How a character decides what to do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Brain {
    /// It only feels.
    #[default]
    None,
    /// A behavior tree.
    Tree(Arc<Tree>),
    /// A brain for each mood. A mood with no entry takes that of a more general one, up to `any`.
    ByMood(Table<Brain>),
}

impl From<Tree> for Brain {
    fn from(tree: Tree) -> Self {
        Self::Tree(Arc::new(tree))
    }
}

impl From<Table<Brain>> for Brain {
    fn from(table: Table<Brain>) -> Self {
        Self::ByMood(table)
    }
}

#[derive(Clone, Debug)]
pub(super) enum Method {
    Tree(Arc<Tree>),
}

impl Method {
    pub(super) fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tree(a), Self::Tree(b)) => {
                a.fits(&b.new_state()) && a.new_blackboard() == b.new_blackboard()
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum BrainState {
    Tree(TreeState),
}

/// One brain of an archetype.
#[derive(Clone, Debug)]
pub(super) struct Decider {
    pub(super) method: Method,
    /// The mood that it was listed under.
    pub(super) mood: Name,
    first_leaf: usize,
}

/// What a brain works with for one tick.
pub(super) struct Turn<'a, B, R, O> {
    pub(super) outlook: Outlook<'a>,
    pub(super) blackboard: &'a mut Blackboard,
    pub(super) body: &'a mut B,
    pub(super) rng: &'a mut R,
    pub(super) observer: &'a mut O,
}

impl Decider {
    /// The brain at `path`, whose leaves it adds to `leaves`.
    pub(super) fn new(method: Method, path: &KeyPath, leaves: &mut Vec<Leaf>) -> Self {
        let first_leaf = leaves.len();
        match &method {
            Method::Tree(tree) => leaves.extend(
                tree.leaves()
                    .iter()
                    .map(|leaf| Leaf::of_tree(first_leaf, leaf, path)),
            ),
        }
        let mood = if path.steps().is_empty() {
            Name::new("any")
        } else {
            path.to_string().into()
        };
        Self {
            method,
            mood,
            first_leaf,
        }
    }

    /// Also gives `blackboard` the initial values that it lacks.
    pub(super) fn new_state(&self, blackboard: &mut Blackboard) -> BrainState {
        match &self.method {
            Method::Tree(tree) => {
                tree.prepare(blackboard);
                BrainState::Tree(tree.new_state())
            }
        }
    }

    pub(super) fn fits(&self, state: &BrainState) -> bool {
        match (&self.method, state) {
            (Method::Tree(tree), BrainState::Tree(state)) => tree.fits(state),
        }
    }

    pub(super) fn think(
        &self,
        state: &mut BrainState,
        turn: &mut Turn<'_, impl Body, impl Rng, impl Observer>,
    ) -> Status {
        match (&self.method, state) {
            (Method::Tree(tree), BrainState::Tree(state)) => {
                let mut host = TreeHost {
                    first_leaf: self.first_leaf,
                    outlook: &turn.outlook,
                    body: turn.body,
                };
                let mut observer = TreeObserver {
                    tree,
                    observer: turn.observer,
                };
                tree.tick_observed(
                    state,
                    turn.blackboard,
                    turn.outlook.now(),
                    &mut host,
                    turn.rng,
                    &mut observer,
                )
            }
        }
    }

    pub(super) fn halt(
        &self,
        state: &mut BrainState,
        turn: &mut Turn<'_, impl Body, impl Rng, impl Observer>,
    ) {
        match (&self.method, state) {
            (Method::Tree(tree), BrainState::Tree(state)) => {
                let mut host = TreeHost {
                    first_leaf: self.first_leaf,
                    outlook: &turn.outlook,
                    body: turn.body,
                };
                let mut observer = TreeObserver {
                    tree,
                    observer: turn.observer,
                };
                tree.halt_observed(
                    state,
                    turn.blackboard,
                    turn.outlook.now(),
                    &mut host,
                    turn.rng,
                    &mut observer,
                );
            }
        }
    }
}

struct TreeHost<'a, B> {
    first_leaf: usize,
    outlook: &'a Outlook<'a>,
    body: &'a mut B,
}

impl<B: Body> Host for TreeHost<'_, B> {
    fn tick(&mut self, mut call: behavior_tree::Call<'_>) -> Status {
        let call = Call::new(
            self.first_leaf + call.index(),
            call.is_starting(),
            self.outlook,
            &mut call,
        );
        match call.leaf().kind() {
            LeafKind::Condition => self.body.check(call).into(),
            LeafKind::Action | LeafKind::Either => self.body.act(call),
        }
    }

    fn halt(&mut self, mut call: behavior_tree::Call<'_>) {
        self.body.halt(Call::new(
            self.first_leaf + call.index(),
            false,
            self.outlook,
            &mut call,
        ));
    }

    fn feelings(&self) -> &dyn EmotionView {
        self.outlook.felt()
    }
}
