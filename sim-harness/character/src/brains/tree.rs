//! A behavior tree as a brain.

use std::sync::Arc;
use std::time::Duration;

use affect_core::{EmotionView, KeyPath, Name, Problems, Tag};
use behavior_tree::{Blackboard, Host, LeafKind, Record, Status, Tree, TreeSpec, TreeState};
use rand::Rng;

use super::kind::{BrainForm, BrainKind, BrainScope};
use crate::body::{Body, Call};
use crate::context::Context;
use crate::leaf::Leaf;
use crate::observer::Observer;
use crate::outlook::Outlook;

#[derive(Clone, Debug)]
pub(crate) struct TreeBrain(pub(crate) Arc<Tree>);

impl BrainKind for TreeBrain {
    type Spec = TreeSpec;
    type State = TreeState;
    type Scratch = ();

    const FORM: BrainForm = BrainForm {
        name: "tree",
        phrase: "a tree",
        keys: &["root", "subtrees", "blackboard", "emotional"],
        spec: "TreeSpec",
        about: "A behavior tree.",
    };

    fn compile(spec: &TreeSpec, scope: BrainScope<'_>) -> Result<Self, Problems> {
        Ok(Self(
            Tree::compile_with(spec, scope.vocabulary, scope.nodes)?.into(),
        ))
    }

    fn each_emotion_list(spec: &TreeSpec, visit: &mut dyn FnMut(&[Name])) {
        visit(&spec.emotions);
    }

    fn is_same(&self, other: &Self) -> bool {
        self.0.fits(&other.0.new_state()) && self.0.new_blackboard() == other.0.new_blackboard()
    }

    fn add_leaves(&self, path: &KeyPath, leaves: &mut Vec<Leaf>) {
        for leaf in self.0.leaves() {
            leaves.push(Leaf::of_tree(leaves.len(), leaf, path));
        }
    }

    fn new_state(&self, blackboard: &mut Blackboard) -> TreeState {
        self.0.prepare(blackboard);
        self.0.new_state()
    }

    fn fits(&self, state: &TreeState) -> bool {
        self.0.fits(state)
    }

    fn retune(&self, state: &mut TreeState) {
        self.0.retune(state);
    }

    fn reset_cooldown(&self, state: &mut TreeState, name: Tag) -> bool {
        self.0.reset_cooldown(state, name)
    }

    fn next_timer(&self, state: &TreeState, now: Duration) -> Option<Duration> {
        self.0.next_timer(state, now)
    }

    fn think(
        &self,
        state: &mut TreeState,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
        (): &mut (),
    ) -> Status {
        let mut host = TreeHost {
            leaves: context.leaves,
            outlook: &context.outlook,
            body: context.body,
        };
        let (tree, blackboard, now) = (&self.0, &mut *context.blackboard, context.outlook.now());
        let mut record = context.observer.is_listening().then(Record::new);
        let status = tick_tree(
            tree,
            state,
            blackboard,
            now,
            &mut host,
            context.rng,
            record.as_mut(),
        );
        if let Some(record) = &record {
            context.observer.ticked(tree, record);
        }
        status
    }

    fn halt(
        &self,
        state: &mut TreeState,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
    ) {
        let mut host = TreeHost {
            leaves: context.leaves,
            outlook: &context.outlook,
            body: context.body,
        };
        halt_tree(
            &self.0,
            state,
            context.blackboard,
            context.outlook.now(),
            &mut host,
            context.rng,
        );
    }
}

/// Ticks `tree`, into a `record` if there is one. It is not generic, so that all bodies share one copy of the interpreter.
#[doc(hidden)]
#[inline(never)]
pub fn tick_tree(
    tree: &Tree,
    state: &mut TreeState,
    blackboard: &mut Blackboard,
    now: Duration,
    host: &mut dyn Host,
    rng: &mut dyn Rng,
    record: Option<&mut Record>,
) -> Status {
    match record {
        Some(record) => tree.tick_observed(state, blackboard, now, host, rng, record),
        None => tree.tick(state, blackboard, now, host, rng),
    }
}

#[inline(never)]
fn halt_tree(
    tree: &Tree,
    state: &mut TreeState,
    blackboard: &mut Blackboard,
    now: Duration,
    host: &mut dyn Host,
    rng: &mut dyn Rng,
) {
    tree.halt(state, blackboard, now, host, rng);
}

struct TreeHost<'a, B> {
    leaves: &'a [Leaf],
    outlook: &'a Outlook<'a>,
    body: &'a mut B,
}

impl<B: Body> Host for TreeHost<'_, B> {
    fn tick(&mut self, mut call: behavior_tree::Call<'_>) -> Status {
        let leaf = &self.leaves[call.index()];
        if let Some(introspection) = &leaf.introspection {
            return introspection
                .check(self.outlook, call.blackboard_mut())
                .into();
        }
        let call = Call::new(leaf, call.is_starting(), self.outlook, &mut call);
        match call.leaf().kind() {
            LeafKind::Condition => self.body.check(call).into(),
            LeafKind::Action | LeafKind::Either => self.body.act(call),
        }
    }

    fn measure(&mut self, mut call: behavior_tree::Call<'_>) -> f64 {
        let leaf = &self.leaves[call.index()];
        match leaf.introspection {
            Some(_) => u8::from(self.tick(call) == Status::Success).into(),
            None => self
                .body
                .measure(Call::new(leaf, true, self.outlook, &mut call)),
        }
    }

    fn confirm(&mut self, mut call: behavior_tree::Call<'_>, holds: bool) -> bool {
        self.body.confirm(
            Call::new(&self.leaves[call.index()], true, self.outlook, &mut call),
            holds,
        )
    }

    fn halt(&mut self, mut call: behavior_tree::Call<'_>) {
        self.body.halt(Call::new(
            &self.leaves[call.index()],
            false,
            self.outlook,
            &mut call,
        ));
    }

    fn feelings(&self) -> &dyn EmotionView {
        self.outlook.felt()
    }
}
