//! The ways of deciding, behind one face.

use std::sync::Arc;

use affect_core::{EmotionView, KeyPath, Name, Table};
use appraisal::Dilemma;
use behavior_net::Network;
use behavior_tree::{Blackboard, Host, LeafKind, Record, Status, Tree, TreeState};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::body::{Body, Call};
use super::deliberation::Course;
use super::leaf::Leaf;
use super::network::{NetworkBrain, NetworkProgress, NetworkSettings, Plan, Scratch};
use super::observer::Observer;
use super::outlook::Outlook;
use super::turn::Turn;

/// How a character decides what to do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Brain {
    /// It only feels.
    #[default]
    None,
    /// A behavior tree.
    Tree(Arc<Tree>),
    /// A behavior network. It never finishes.
    Network(Arc<Network>, NetworkSettings),
    /// Options weighed by what they would be felt as. It finishes with each action that it chooses.
    Dilemma(Arc<Dilemma>),
    /// A brain for each mood. A mood with no entry takes that of a more general one, up to `any`.
    ByMood(Table<Brain>),
}

impl From<Tree> for Brain {
    fn from(tree: Tree) -> Self {
        Self::Tree(Arc::new(tree))
    }
}

impl From<Network> for Brain {
    fn from(network: Network) -> Self {
        Self::Network(Arc::new(network), NetworkSettings::default())
    }
}

impl From<Dilemma> for Brain {
    fn from(dilemma: Dilemma) -> Self {
        Self::Dilemma(Arc::new(dilemma))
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
    Network(NetworkBrain),
    Dilemma(Arc<Dilemma>),
}

impl Method {
    pub(super) fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tree(a), Self::Tree(b)) => {
                a.fits(&b.new_state()) && a.new_blackboard() == b.new_blackboard()
            }
            // Two networks with other numbers take each other's state, so that cannot tell them apart.
            (Self::Network(a), Self::Network(b)) => {
                Arc::ptr_eq(&a.network, &b.network) && a.settings == b.settings
            }
            (Self::Dilemma(a), Self::Dilemma(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum BrainState {
    Tree(TreeState),
    Network(NetworkProgress),
    Dilemma(Course),
}

/// One brain of an archetype.
#[derive(Clone, Debug)]
pub(super) struct Decider {
    pub(super) method: Method,
    /// The mood that it was listed under.
    pub(super) mood: Name,
    pub(super) path: KeyPath,
    first_leaf: usize,
}

impl Decider {
    /// The brain at `path`, whose leaves it adds to `leaves`.
    pub(super) fn new(method: Method, path: &KeyPath, leaves: &mut Vec<Leaf>) -> Self {
        let first_leaf = leaves.len();
        match &method {
            Method::Tree(tree) => tree
                .leaves()
                .iter()
                .for_each(|leaf| leaves.push(Leaf::of_tree(leaves.len(), leaf, path))),
            Method::Network(NetworkBrain { network, .. }) => {
                network.behaviors().iter().for_each(|behavior| {
                    leaves.push(Leaf::of_behavior(leaves.len(), behavior, path))
                });
                network
                    .states()
                    .iter()
                    .for_each(|state| leaves.push(Leaf::of_state(leaves.len(), state, path)));
            }
            Method::Dilemma(dilemma) => {
                for (kind, mentions) in [
                    (LeafKind::Action, dilemma.actions()),
                    (LeafKind::Condition, dilemma.conditions()),
                ] {
                    for mention in mentions {
                        leaves.push(Leaf::new(
                            leaves.len(),
                            &mention.name,
                            kind,
                            path.join(&mention.path),
                        ));
                    }
                }
            }
        }
        let mood = if path.steps().is_empty() {
            Name::new("any")
        } else {
            path.to_string().into()
        };
        Self {
            method,
            mood,
            path: path.clone(),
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
            Method::Network(network) => BrainState::Network(network.new_state()),
            Method::Dilemma(_) => BrainState::Dilemma(Course::default()),
        }
    }

    pub(super) fn fits(&self, state: &BrainState) -> bool {
        match (&self.method, state) {
            (Method::Tree(tree), BrainState::Tree(state)) => tree.fits(state),
            (Method::Network(network), BrainState::Network(progress)) => network.fits(progress),
            (Method::Dilemma(dilemma), BrainState::Dilemma(course)) => course.fits(dilemma),
            _ => false,
        }
    }

    pub(super) fn think(
        &self,
        state: &mut BrainState,
        turn: &mut Turn<'_, impl Body, impl Rng, impl Observer>,
        scratch: &mut Scratch,
    ) -> Status {
        match (&self.method, state) {
            (Method::Tree(tree), BrainState::Tree(state)) => {
                let mut host = TreeHost {
                    first_leaf: self.first_leaf,
                    outlook: &turn.outlook,
                    body: turn.body,
                };
                let (blackboard, now) = (&mut *turn.blackboard, turn.outlook.now());
                if !turn.observer.is_listening() {
                    return tree.tick(state, blackboard, now, &mut host, turn.rng);
                }
                let mut record = Record::new();
                let status =
                    tree.tick_observed(state, blackboard, now, &mut host, turn.rng, &mut record);
                turn.observer.ticked(tree, &record);
                status
            }
            (Method::Network(network), BrainState::Network(progress)) => {
                network.think(self.first_leaf, progress, turn, scratch);
                Status::Running
            }
            (Method::Dilemma(dilemma), BrainState::Dilemma(course)) => {
                course.think(dilemma, self.first_leaf, turn, &mut scratch.desk)
            }
            // A character only ever holds states that fit.
            _ => Status::Failure,
        }
    }

    pub(super) fn halt(
        &self,
        state: &mut BrainState,
        turn: &mut Turn<'_, impl Body, impl Rng, impl Observer>,
        plans: &mut Vec<Plan>,
    ) {
        match (&self.method, state) {
            (Method::Tree(tree), BrainState::Tree(state)) => {
                let mut host = TreeHost {
                    first_leaf: self.first_leaf,
                    outlook: &turn.outlook,
                    body: turn.body,
                };
                tree.halt(
                    state,
                    turn.blackboard,
                    turn.outlook.now(),
                    &mut host,
                    turn.rng,
                );
            }
            (Method::Network(_), BrainState::Network(progress)) => {
                NetworkBrain::halt(self.first_leaf, progress, turn, plans)
            }
            (Method::Dilemma(dilemma), BrainState::Dilemma(course)) => {
                course.halt(dilemma, self.first_leaf, turn)
            }
            _ => {}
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
        if let Some(introspection) =
            &self.outlook.archetype.leaves()[self.first_leaf + call.index()].introspection
        {
            return introspection
                .check(self.outlook, call.blackboard_mut())
                .into();
        }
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
