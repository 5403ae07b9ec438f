//! A network or a dilemma, some of whose actions are trees (Johansson, 2012).

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use affect_core::{Format, Intensity, KeyPath, Mood, Name, Problems, Table, Tag};
use appraisal::{Actor, Dilemma, Profile};
use behavior_tree::{Blackboard, LeafKind, Record, Status, Tree, TreeSpec, TreeState};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::dilemma::{DilemmaBrain, DilemmaScratch, DilemmaState};
use super::kind::{BrainForm, BrainKind, BrainScope};
use super::network::{NetworkBrain, NetworkProgress, NetworkScratch};
use super::tree::TreeBrain;
use super::{AnyBrain, Brain, BrainSpec};
use crate::body::{Body, Call};
use crate::context::Context;
use crate::leaf::Leaf;
use crate::observer::Observer;
use crate::outlook::Outlook;

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[allow(missing_docs)]
pub struct NestedSpec {
    /// The version of this shape.
    #[serde(default)]
    format: Format<1>,
    /// The network or the dilemma that chooses: a file, or the brain itself.
    pub chooser: BrainSpec,
    /// For some of its actions, the tree that carries it out: a file, or the tree itself.
    pub trees: Table<TreeSpec>,
}

#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct NestedBrain {
    chooser: Chooser,
    /// One for each of the chooser's leaves that is a tree.
    inner: Vec<Inner>,
}

/// [`AnyBrain`] would not do, since a body that wraps a body could then be generic without end.
#[derive(Clone, Debug)]
enum Chooser {
    Network(NetworkBrain),
    Dilemma(DilemmaBrain),
}

#[derive(Clone, Debug)]
struct Inner {
    action: Name,
    /// That of the chooser's leaf, and those of its own, among this brain's.
    position: usize,
    leaves: Range<usize>,
    tree: TreeBrain,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NestedState {
    chooser: ChooserState,
    trees: Vec<TreeState>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ChooserState {
    Network(Box<NetworkProgress>),
    Dilemma(DilemmaState),
}

impl NestedBrain {
    pub(super) fn new(chooser: &Brain, trees: Table<Arc<Tree>>) -> Result<Self, Problems> {
        let (root, mut problems, mut leaves) = (KeyPath::root(), Problems::new(), Vec::new());
        let chooser = match AnyBrain::of(chooser) {
            Some(AnyBrain::Network(network)) => Chooser::Network(network),
            Some(AnyBrain::Dilemma(dilemma)) => Chooser::Dilemma(dilemma),
            _ => {
                problems.add(
                    &root.key("chooser"),
                    "the `chooser` must be a network or a dilemma; a tree has `subtrees` instead",
                );
                return Err(problems);
            }
        };
        let mut brain = Self {
            chooser,
            inner: Vec::new(),
        };
        brain.list_leaves(&root, &mut leaves);
        let (actions, mut end) = (
            leaves.iter().filter(|leaf| leaf.kind() == LeafKind::Action),
            leaves.len(),
        );
        for (action, tree, path) in trees.checked(&root.key("trees"), &mut problems) {
            if actions.clone().all(|leaf| leaf.name() != action) {
                problems.unknown(
                    &path,
                    "action of the chooser",
                    action.as_str(),
                    actions.clone().map(|leaf| leaf.name().as_str()),
                );
            }
            for leaf in actions.clone().filter(|leaf| leaf.name() == action) {
                if !leaf.args().is_empty() {
                    problems.add(&leaf.path().key("args"), format_args!("`{action}` is a tree, and takes no `args`; give the tree a `blackboard`"));
                }
                let leaves = end..end + tree.leaves().len();
                end = leaves.end;
                brain.inner.push(Inner {
                    action: action.clone(),
                    position: leaf.index(),
                    leaves,
                    tree: TreeBrain(tree.clone()),
                });
            }
        }
        problems.finish(brain)
    }

    pub(crate) fn dilemma(&self) -> Option<&Dilemma> {
        match &self.chooser {
            Chooser::Dilemma(dilemma) => Some(&dilemma.0),
            Chooser::Network(_) => None,
        }
    }

    /// Lets the chooser think with `scratch`, or without any halts it.
    fn run(
        &self,
        state: &mut NestedState,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
        scratch: Option<&mut (NetworkScratch, DilemmaScratch)>,
    ) -> Status {
        let ticks = Ticks(context.observer.is_listening().then(Vec::new));
        let mut body = TreeRunner {
            brain: self,
            states: &mut state.trees,
            leaves: context.leaves,
            body: &mut *context.body,
            ticks,
            actions: Vec::new(),
        };
        let outer = &mut Context {
            outlook: context.outlook,
            leaves: context.leaves,
            blackboard: context.blackboard,
            body: &mut body,
            rng: context.rng,
            observer: context.observer,
            prospects: context.prospects,
        };
        let mut status = Status::Failure;
        match (&self.chooser, &mut state.chooser, scratch) {
            (Chooser::Network(brain), ChooserState::Network(state), Some((scratch, _))) => {
                status = brain.think(state, outer, scratch)
            }
            (Chooser::Dilemma(brain), ChooserState::Dilemma(state), Some((_, scratch))) => {
                status = brain.think(state, outer, scratch)
            }
            (Chooser::Network(brain), ChooserState::Network(state), None) => {
                brain.halt(state, outer)
            }
            (Chooser::Dilemma(brain), ChooserState::Dilemma(state), None) => {
                brain.halt(state, outer)
            }
            // A character only ever holds states that fit.
            _ => {}
        }
        for (inner, record) in body
            .actions
            .into_iter()
            .zip(body.ticks.0.into_iter().flatten())
        {
            context
                .observer
                .ticked_for(&inner.action, &inner.tree.0, &record);
        }
        status
    }
}

impl BrainKind for Arc<NestedBrain> {
    type Spec = NestedSpec;
    type State = NestedState;
    type Scratch = (NetworkScratch, DilemmaScratch);

    const FORM: BrainForm = BrainForm {
        name: "nested",
        phrase: "a nested brain",
        keys: &["chooser"],
        spec: "NestedSpec",
        about: "A network or a dilemma, some of whose actions are trees.",
    };

    fn compile(spec: &NestedSpec, scope: BrainScope<'_>) -> Result<Self, Problems> {
        let (root, mut problems) = (KeyPath::root(), Problems::new());
        let chooser = spec
            .chooser
            .compile(scope, &root.key("chooser"), &mut problems);
        let trees = spec.trees.iter().filter_map(|(action, tree)| {
            let tree = problems.nested(
                &root.key("trees").key(action),
                Tree::compile_with(tree, scope.vocabulary, scope.nodes),
            )?;
            Some((action.clone(), Arc::new(tree)))
        });
        let trees = trees.collect();
        problems
            .finish(())
            .and_then(|()| NestedBrain::new(&chooser, trees))
            .map(Arc::new)
    }

    fn each_emotion_list(spec: &NestedSpec, visit: &mut dyn FnMut(&[Name])) {
        spec.chooser.each_emotion_list(visit);
        spec.trees
            .iter()
            .for_each(|(_, tree)| visit(&tree.emotions));
    }

    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(self, other)
    }

    fn check(&self, profile: &Profile, _: &[&Mood]) -> Result<(), Problems> {
        let mut problems = Problems::new();
        problems.nested(
            &KeyPath::root().key("chooser"),
            self.dilemma()
                .map_or(Ok(()), |dilemma| dilemma.check_moods(profile)),
        );
        problems.finish(())
    }

    fn add_leaves(&self, path: &KeyPath, leaves: &mut Vec<Leaf>) {
        self.list_leaves(path, leaves);
    }

    fn new_state(&self, blackboard: &mut Blackboard) -> NestedState {
        NestedState {
            chooser: match &self.chooser {
                Chooser::Network(brain) => {
                    ChooserState::Network(Box::new(brain.new_state(blackboard)))
                }
                Chooser::Dilemma(brain) => ChooserState::Dilemma(brain.new_state(blackboard)),
            },
            trees: self
                .inner
                .iter()
                .map(|inner| inner.tree.new_state(blackboard))
                .collect(),
        }
    }

    fn fits(&self, state: &NestedState) -> bool {
        let chooser_fits = match (&self.chooser, &state.chooser) {
            (Chooser::Network(brain), ChooserState::Network(state)) => brain.fits(state),
            (Chooser::Dilemma(brain), ChooserState::Dilemma(state)) => brain.fits(state),
            _ => false,
        };
        chooser_fits
            && self.inner.len() == state.trees.len()
            && self
                .inner
                .iter()
                .zip(&state.trees)
                .all(|(inner, state)| inner.tree.fits(state))
    }

    fn retune(&self, state: &mut NestedState) {
        self.inner
            .iter()
            .zip(&mut state.trees)
            .for_each(|(inner, state)| inner.tree.retune(state));
    }

    fn reset_cooldown(&self, state: &mut NestedState, name: Tag) -> bool {
        let trees = self.inner.iter().zip(&mut state.trees);
        trees.fold(false, |any, (inner, state)| {
            any | inner.tree.reset_cooldown(state, name)
        })
    }

    fn next_timer(&self, state: &NestedState, now: Duration) -> Option<Duration> {
        let trees = self.inner.iter().zip(&state.trees);
        trees
            .filter_map(|(inner, state)| inner.tree.next_timer(state, now))
            .min()
    }

    fn think(
        &self,
        state: &mut NestedState,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
        scratch: &mut Self::Scratch,
    ) -> Status {
        self.run(state, context, Some(scratch))
    }

    fn halt(
        &self,
        state: &mut NestedState,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
    ) {
        self.run(state, context, None);
    }
}

impl NestedBrain {
    /// The chooser's, and then each tree's.
    fn list_leaves(&self, path: &KeyPath, leaves: &mut Vec<Leaf>) {
        let first = leaves.len();
        match &self.chooser {
            Chooser::Network(brain) => brain.add_leaves(&path.key("chooser"), leaves),
            Chooser::Dilemma(brain) => brain.add_leaves(&path.key("chooser"), leaves),
        }
        for inner in &self.inner {
            leaves[first + inner.position].is_tree = true;
            inner
                .tree
                .add_leaves(&path.key("trees").key(&inner.action), leaves);
        }
    }
}

/// The body that the chooser sees. It ticks the trees, and passes all else on.
struct TreeRunner<'a, B> {
    brain: &'a NestedBrain,
    states: &'a mut [TreeState],
    leaves: &'a [Leaf],
    body: &'a mut B,
    /// The observer is the chooser's meanwhile, so it hears of these afterwards.
    ticks: Ticks,
    actions: Vec<&'a Inner>,
}

struct Ticks(Option<Vec<Record>>);

impl appraisal::Observer for Ticks {}

impl Observer for Ticks {
    fn ticked(&mut self, _: &Arc<Tree>, record: &Record) {
        self.0
            .iter_mut()
            .for_each(|records| records.push(record.clone()));
    }

    fn is_listening(&self) -> bool {
        self.0.is_some()
    }
}

impl<B: Body> TreeRunner<'_, B> {
    /// Ticks or halts the tree that `call` is for. `None` if it is for none.
    fn run(&mut self, call: &mut Call<'_>, is_halting: bool) -> Option<Status> {
        let position = call.leaf().index() - self.leaves[0].index();
        let mut trees = self.brain.inner.iter().zip(&mut *self.states);
        let (inner, state) = trees.find(|(inner, _)| inner.position == position)?;
        // A call lends the blackboard and the generator only one at a time.
        let mut blackboard = std::mem::take(call.blackboard_mut());
        let context = &mut Context {
            outlook: *call.outlook(),
            leaves: &self.leaves[inner.leaves.clone()],
            blackboard: &mut blackboard,
            body: &mut *self.body,
            rng: &mut call.rng(),
            observer: &mut self.ticks,
            prospects: &mut Vec::new(),
        };
        let mut status = Status::Failure;
        if is_halting {
            inner.tree.halt(state, context);
        } else {
            status = inner.tree.think(state, context, &mut ());
            self.actions
                .extend(self.ticks.is_listening().then_some(inner));
        }
        *call.blackboard_mut() = blackboard;
        Some(status)
    }
}

impl<B: Body> Body for TreeRunner<'_, B> {
    fn act(&mut self, mut call: Call<'_>) -> Status {
        self.run(&mut call, false)
            .unwrap_or_else(|| self.body.act(call))
    }

    fn check(&mut self, call: Call<'_>) -> bool {
        self.body.check(call)
    }

    fn truth(&mut self, call: Call<'_>) -> Intensity {
        self.body.truth(call)
    }

    fn measure(&mut self, call: Call<'_>) -> f64 {
        self.body.measure(call)
    }

    fn confirm(&mut self, call: Call<'_>, holds: bool) -> bool {
        self.body.confirm(call, holds)
    }

    fn halt(&mut self, mut call: Call<'_>) {
        if self.run(&mut call, true).is_none() {
            self.body.halt(call);
        }
    }

    fn identify(&mut self, party: &Name, outlook: &Outlook<'_>) -> Option<Actor> {
        self.body.identify(party, outlook)
    }
}
