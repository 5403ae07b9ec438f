//! The compiled tree that characters share.

use std::time::Duration;

use affect_core::{Problems, Tag, Vocabulary};
use rand::Rng;

use crate::blackboard::Blackboard;
use crate::compile::{Compiled, compile};
use crate::custom::CustomNodes;
use crate::host::Host;
use crate::key_use::{KeyUse, key_uses};
use crate::leaf::Leaf;
use crate::observer::Observer;
use crate::outline::{NodeId, NodeInfo, NodeKind};
use crate::program::{Node, Op, WIDE, wide};
use crate::run::Run;
use crate::spec::TreeSpec;
use crate::state::TreeState;
use crate::status::Status;
use crate::warnings::dead_branches;

/// A checked behavior tree. It never changes, so any number of characters and threads can share it.
#[derive(Clone, Debug)]
pub struct Tree(Compiled);

impl Tree {
    /// Checks `spec` and expands its subtrees, or returns every problem in it.
    pub fn compile(spec: &TreeSpec, vocabulary: &Vocabulary) -> Result<Self, Problems> {
        Self::compile_with(spec, vocabulary, &CustomNodes::new())
    }

    /// Like [`compile`](Self::compile), for a spec that uses nodes of the game's own.
    pub fn compile_with(
        spec: &TreeSpec,
        vocabulary: &Vocabulary,
        custom: &CustomNodes,
    ) -> Result<Self, Problems> {
        compile(spec, vocabulary, custom).map(|(compiled, _)| Self(compiled))
    }

    /// The state of a character who has not begun.
    pub fn new_state(&self) -> TreeState {
        TreeState::new(self.0.identity.seal, self.0.program.cells)
    }

    /// A blackboard with this tree's initial values.
    pub fn new_blackboard(&self) -> Blackboard {
        let mut blackboard = Blackboard::new();
        self.prepare(&mut blackboard);
        blackboard
    }

    /// Gives `blackboard` the initial values that it lacks, and room for every key that this tree names.
    /// Call it for each tree that a character has, and again after an edit.
    pub fn prepare(&self, blackboard: &mut Blackboard) {
        let missing = self
            .0
            .keys
            .iter()
            .filter(|&&key| blackboard.get(key).is_none());
        blackboard.make_room(missing.count());
        for (key, value) in &self.0.initial_values {
            if blackboard.get(key).is_none() {
                blackboard.set(key, value.clone());
            }
        }
    }

    /// Ticks one character at game time `now`. A tree that has finished starts again.
    ///
    /// A state that does not [fit](Self::fits) is first replaced by a new one.
    #[inline]
    pub fn tick(
        &self,
        state: &mut TreeState,
        blackboard: &mut Blackboard,
        now: Duration,
        host: &mut (impl Host + ?Sized),
        rng: &mut (impl Rng + ?Sized),
    ) -> Status {
        self.tick_observed(state, blackboard, now, host, rng, &mut ())
    }

    /// Like [`tick`](Self::tick), and tells `observer` why.
    #[inline]
    pub fn tick_observed(
        &self,
        state: &mut TreeState,
        blackboard: &mut Blackboard,
        now: Duration,
        host: &mut (impl Host + ?Sized),
        mut rng: &mut (impl Rng + ?Sized),
        observer: &mut (impl Observer + ?Sized),
    ) -> Status {
        let cells = self.cells(state);
        Run::new(
            &self.0.program,
            cells,
            blackboard,
            now,
            host,
            &mut rng,
            observer,
        )
        .tick_root()
    }

    /// Halts whatever is running, so that the next tick starts from the top.
    ///
    /// Cooldowns, hysteresis and the places of memory sequences are kept. To switch a character
    /// between trees, keep a state for each and halt the one that it leaves.
    pub fn halt(
        &self,
        state: &mut TreeState,
        blackboard: &mut Blackboard,
        now: Duration,
        host: &mut (impl Host + ?Sized),
        rng: &mut (impl Rng + ?Sized),
    ) {
        self.halt_observed(state, blackboard, now, host, rng, &mut ());
    }

    /// Like [`halt`](Self::halt), and tells `observer` which nodes were halted.
    pub fn halt_observed(
        &self,
        state: &mut TreeState,
        blackboard: &mut Blackboard,
        now: Duration,
        host: &mut (impl Host + ?Sized),
        mut rng: &mut (impl Rng + ?Sized),
        observer: &mut (impl Observer + ?Sized),
    ) {
        let cells = self.cells(state);
        Run::new(
            &self.0.program,
            cells,
            blackboard,
            now,
            host,
            &mut rng,
            observer,
        )
        .halt_root();
    }

    /// Ends the wait of each cooldown with this `name`, and says whether the tree has one.
    pub fn reset_cooldown(&self, state: &mut TreeState, name: impl Into<Tag>) -> bool {
        let (name, cells, mut has_one) = (name.into(), self.cells(state), false);
        for (node, info) in self.0.program.nodes.iter().zip(self.nodes()) {
            if info.kind() == NodeKind::Cooldown && info.name().is_some_and(|own| own.tag() == name)
            {
                cells[node.cell as usize..][..WIDE].fill(0);
                has_one = true;
            }
        }
        has_one
    }

    /// The first time after `now` at which a wait, timeout, delay or cooldown of `state` ends, or would have unless halted.
    #[doc(hidden)]
    pub fn next_timer(&self, state: &TreeState, now: Duration) -> Option<Duration> {
        let is_timer = |node: &&Node| {
            matches!(
                node.op,
                Op::Wait(_) | Op::Timeout(_) | Op::Delay(_) | Op::Cooldown(_)
            )
        };
        let timers = self.0.program.nodes.iter().filter(is_timer);
        timers
            .filter_map(|node| Some(wide(state.cells.get(node.cell as usize..)?.get(..WIDE)?)))
            .map(Duration::from_nanos)
            .filter(|&end| end > now)
            .min()
    }

    /// Moves a character from this tree to an `edited` one: halts what runs, starts the state afresh
    /// and [prepares](Self::prepare) the blackboard. If [only numbers](Self::retune) changed, it goes on undisturbed.
    ///
    /// The halts name this tree's leaves, so `host` is still the one bound to this tree.
    pub fn hand_over(
        &self,
        edited: &Tree,
        state: &mut TreeState,
        blackboard: &mut Blackboard,
        now: Duration,
        host: &mut (impl Host + ?Sized),
        rng: &mut (impl Rng + ?Sized),
    ) {
        if !edited.retune(state) {
            self.halt(state, blackboard, now, host, rng);
            *state = edited.new_state();
        }
        edited.prepare(blackboard);
    }

    /// Whether `state` can go on in this tree: it was made by a tree with the same nodes, arguments
    /// and settings, and is undamaged. Labels and the blackboard's initial values do not count.
    pub fn fits(&self, state: &TreeState) -> bool {
        self.0.identity.is(state.fingerprint()) && self.0.program.accepts(&state.cells)
    }

    /// Makes `state` fit, if it comes from a tree that differs from this one in numbers alone, and says whether it now does.
    /// What runs goes on, and timers and counts that have begun end as they would have.
    pub fn retune(&self, state: &mut TreeState) -> bool {
        let is_retuned = !self.fits(state)
            && self.0.identity.has_shape_of(state.fingerprint())
            && self.0.program.accepts(&state.cells);
        if is_retuned {
            state.seal = self.0.identity.seal;
        }
        self.fits(state)
    }

    /// Every use of an action or condition, in the order written.
    /// Bind each to its code once, and dispatch on [`Call::index`](crate::Call::index).
    pub fn leaves(&self) -> &[Leaf] {
        &self.0.program.leaves
    }

    /// The branches that can never run, whatever the leaves answer.
    pub fn warnings(&self) -> Problems {
        self.warnings_given(|_, _| true)
    }

    /// Like [`warnings`](Self::warnings), for a game that knows whether a leaf `can_give` success, or failure.
    #[doc(hidden)]
    pub fn warnings_given(&self, can_give: impl Fn(&Leaf, Status) -> bool) -> Problems {
        dead_branches(&self.0.program, &can_give)
    }

    /// Every mention of a blackboard key, in the order written, for finding those that nothing sets.
    #[doc(hidden)]
    pub fn key_uses(&self) -> impl Iterator<Item = KeyUse<'_>> {
        key_uses(&self.0.program).into_iter()
    }

    /// Every node, each before its children.
    pub fn nodes(&self) -> &[NodeInfo] {
        &self.0.program.outline
    }

    /// The node with this number, if the tree has so many.
    pub fn node(&self, id: NodeId) -> Option<&NodeInfo> {
        self.nodes().get(id.index())
    }

    /// The children of a node, in the order written. A guard's, an if's and a while's first is its condition.
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = &NodeInfo> {
        let children = self.node(id).map(|_| self.0.program.children(id.index()));
        children
            .into_iter()
            .flatten()
            .map(|child| &self.nodes()[child])
    }

    pub(crate) fn is_last_child(&self, id: NodeId) -> bool {
        let program = &self.0.program;
        program
            .parent(id.index())
            .is_none_or(|parent| program.end(parent) == program.end(id.index()))
    }

    #[inline]
    fn cells<'a>(&self, state: &'a mut TreeState) -> &'a mut [u16] {
        if state.seal != self.0.identity.seal {
            self.adopt(state);
        }
        &mut state.cells
    }

    #[cold]
    fn adopt(&self, state: &mut TreeState) {
        if self.fits(state) {
            state.seal = self.0.identity.seal;
        } else {
            *state = self.new_state();
        }
    }
}
