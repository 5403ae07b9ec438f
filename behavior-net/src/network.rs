//! The compiled network that characters share.

use std::time::Duration;

use affect_core::{EmotionView, Intensity, Problems, Tag, Vocabulary};

use crate::compile::{compile, fingerprint};
use crate::effect::{ExpectedEffect, Outlook};
use crate::model::{Amount, Behavior, BehaviorId, EffectId, Goal, Model, StateInfo};
use crate::observer::Observer;
use crate::parameters::Parameters;
use crate::record::Record;
use crate::run::{Decision, Run, Scratch};
use crate::spec::NetworkSpec;
use crate::state::NetworkState;
use crate::wiring::Wiring;
use crate::{draw, warnings};

/// A checked behavior network. It never changes, so any number of characters and threads can share it.
///
/// # Actions that last
///
/// A network keeps no list of what is running. It frees every resource each cycle, and a cycle that
/// selects nothing only means that there is no news. So a host keeps the list, and after each cycle:
///
/// 1. stops whatever has [executability](Decision::executability) 0;
/// 2. lets a selected behavior that is already running go on;
/// 3. starts any other selected one, first stopping those that it does not [run with](Self::can_run_together).
///
/// To let some action finish regardless, skip the selections that conflict with it.
#[derive(Clone, Debug)]
pub struct Network {
    model: Model,
    wiring: Wiring,
    fingerprint: u64,
}

impl Network {
    /// Checks `spec`, or returns every problem that makes it meaningless.
    pub fn compile(spec: &NetworkSpec, vocabulary: &Vocabulary) -> Result<Self, Problems> {
        let model = compile(spec, vocabulary)?;
        Ok(Self {
            wiring: Wiring::new(&model)?,
            fingerprint: fingerprint(&model),
            model,
        })
    }

    /// The likely mistakes: a goal that nothing serves, a behavior that no goal reaches, a precondition
    /// that can never hold, contradictory effects, a threshold out of reach, delays that count for nothing.
    pub fn warnings(&self) -> Problems {
        warnings::find(&self.model, &self.wiring, self.new_state())
    }

    /// The state of a character who has not begun.
    pub fn new_state(&self) -> NetworkState {
        let layout = self.wiring.layout;
        NetworkState {
            fingerprint: self.fingerprint,
            layout,
            shares: vec![0.0; layout.len()],
            totals: vec![0.0; layout.behaviors],
            thresholds: vec![self.model.tuning.theta; self.model.resources.len()],
            learned: Vec::new(),
            standings: Default::default(),
        }
    }

    /// A truth of 0 for each of [`states`](Self::states).
    pub fn new_truths(&self) -> Vec<Intensity> {
        vec![Intensity::ZERO; self.states().len()]
    }

    /// Spreads activation one step and selects behaviors.
    ///
    /// `truths` follows [`states`](Self::states); any that it lacks are 0.
    /// A state that does not [fit](Self::fits) is first replaced by a new one.
    pub fn cycle<'s>(
        &self,
        state: &mut NetworkState,
        scratch: &'s mut Scratch,
        truths: &[Intensity],
        feelings: &(impl EmotionView + ?Sized),
    ) -> Decision<'s> {
        self.decide(state, scratch, truths, feelings, 1)
    }

    /// Like [`cycle`](Self::cycle), and tells `observer` why.
    pub fn cycle_observed<'s>(
        &self,
        state: &mut NetworkState,
        scratch: &'s mut Scratch,
        truths: &[Intensity],
        feelings: &(impl EmotionView + ?Sized),
        observer: &mut (impl Observer + ?Sized),
    ) -> Decision<'s> {
        self.decide_observed(state, scratch, truths, feelings, 1, observer)
    }

    /// [Cycles](Self::cycle) once, and again while nothing is selected, up to `most_cycles` in all.
    pub fn decide<'s>(
        &self,
        state: &mut NetworkState,
        scratch: &'s mut Scratch,
        truths: &[Intensity],
        feelings: &(impl EmotionView + ?Sized),
        most_cycles: u32,
    ) -> Decision<'s> {
        self.decide_observed(state, scratch, truths, feelings, most_cycles, &mut ())
    }

    /// Like [`decide`](Self::decide), and tells `observer` of every cycle.
    pub fn decide_observed<'s>(
        &self,
        state: &mut NetworkState,
        scratch: &'s mut Scratch,
        truths: &[Intensity],
        feelings: &(impl EmotionView + ?Sized),
        most_cycles: u32,
        observer: &mut (impl Observer + ?Sized),
    ) -> Decision<'s> {
        self.adopt(state);
        let run = Run {
            model: &self.model,
            wiring: &self.wiring,
            state,
        };
        run.until_choice(scratch, truths, feelings, most_cycles, observer)
    }

    /// How far a behavior's preconditions hold (e), without running a cycle. One at 0 cannot run.
    pub fn executability(
        &self,
        behavior: BehaviorId,
        scratch: &mut Scratch,
        truths: &[Intensity],
        feelings: &(impl EmotionView + ?Sized),
    ) -> Intensity {
        let situation = &mut scratch.situation;
        situation.read_truths(&self.model, truths, feelings);
        let truth = |behavior: &Behavior| situation.conjunction(&behavior.needs);
        Intensity::clamped(self.behavior(behavior).map_or(0.0, truth))
    }

    /// Whether the resources suffice for all of `behaviors` at once. One listed twice counts twice.
    pub fn can_run_together(&self, behaviors: &[BehaviorId]) -> bool {
        let claims = || {
            let known = behaviors.iter().filter_map(|&id| self.behavior(id));
            known.flat_map(|behavior| &behavior.claims)
        };
        claims().all(|claim| {
            let rivals = claims().filter(|other| other.resource == claim.resource);
            let asked = rivals.fold(0, |sum: Amount, other| sum.saturating_add(other.amount));
            asked <= self.model.resources[claim.resource].capacity
        })
    }

    /// What a character who feels so expects of a behavior, in the order written.
    pub fn expected_effects<'a, V: EmotionView + ?Sized>(
        &'a self,
        state: &'a NetworkState,
        behavior: BehaviorId,
        feelings: &V,
    ) -> impl ExactSizeIterator<Item = ExpectedEffect> + use<'a, V> {
        let (model, has_learned) = (&self.model, self.fits(state));
        let outlook = Outlook::new(&model.tuning, &self.parameters(feelings));
        let effects = (self.behavior(behavior)).map_or(0..0, |it| it.effects.clone());
        effects.map(move |effect| {
            let delay = if has_learned {
                state.delay(model, effect)
            } else {
                model.effects[effect].delay
            };
            ExpectedEffect::new(model, effect, delay, outlook)
        })
    }

    /// Tells a character how long an effect took. From the second time on, it goes by what it has
    /// seen instead of what is written. Only an effect's first report can allocate.
    pub fn learn_delay(&self, state: &mut NetworkState, effect: EffectId, delay: Duration) {
        self.adopt(state);
        if effect.index() < self.model.effects.len() {
            state.learn(effect.0, delay);
        }
    }

    /// Tells a character how a behavior ended. Failure lowers its standing, so that others get their turn, and success restores it.
    pub fn report(
        &self,
        state: &mut NetworkState,
        behavior: BehaviorId,
        has_succeeded: bool,
        now: Duration,
    ) {
        self.adopt(state);
        if self.behavior(behavior).is_some() {
            let factor = if has_succeeded {
                1.0
            } else {
                state.standings.of(behavior) * self.model.tuning.after_failure
            };
            state.standings.set(behavior, factor, now);
        }
    }

    /// Lets behaviors that have failed regain their standing up to `now`, unless one of those `running` has an effect of theirs.
    /// A host that [reports](Self::report) failures calls this before each cycle.
    pub fn recover(&self, state: &mut NetworkState, running: &[BehaviorId], now: Duration) {
        state
            .standings
            .recover(&self.model, self.model.tuning.recovery, running, now.into());
    }

    /// The parameters for a character who feels so.
    pub fn parameters(&self, feelings: &(impl EmotionView + ?Sized)) -> Parameters {
        self.model.tuning.feeling(feelings)
    }

    /// Whether `state` can go on in this network: it was made by one with the same goals, behaviors,
    /// actions, arguments, effects and resources, and is undamaged. Numbers may be tuned, and
    /// conditions edited, under a running character.
    #[inline]
    pub fn fits(&self, state: &NetworkState) -> bool {
        let effects = self.model.effects.len();
        state.fingerprint == self.fingerprint
            && state.layout == self.wiring.layout
            && state.thresholds.len() == self.model.resources.len()
            && (state.learned.last()).is_none_or(|last| (last.effect as usize) < effects)
    }

    /// The states whose truths the host supplies. Those named after emotions are not among them.
    /// States need no declaration, so check these names against what the game knows.
    pub fn states(&self) -> &[StateInfo] {
        &self.model.inputs
    }

    /// Every goal, in the order written.
    pub fn goals(&self) -> &[Goal] {
        &self.model.goals
    }

    /// Every behavior, in the order written. Bind each to its code once, and dispatch on its id.
    pub fn behaviors(&self) -> &[Behavior] {
        &self.model.behaviors
    }

    /// The behavior with this id, if the network has so many.
    pub fn behavior(&self, id: BehaviorId) -> Option<&Behavior> {
        self.behaviors().get(id.index())
    }

    /// The behavior of this name, in any spelling.
    pub fn find_behavior(&self, name: impl Into<Tag>) -> Option<&Behavior> {
        let tag = name.into();
        self.behaviors().iter().find(|it| it.name.tag() == tag)
    }

    /// The one of [`states`](Self::states) with this name, in any spelling.
    pub fn find_state(&self, name: impl Into<Tag>) -> Option<&StateInfo> {
        let tag = name.into();
        self.states().iter().find(|it| it.name.tag() == tag)
    }

    /// The network as text, a goal, behavior or implication to a line, with whatever `record` heard
    /// of each behavior. An empty record gives the bare network.
    pub fn to_text(&self, record: &Record) -> String {
        draw::text(&self.model, record)
    }

    /// The network in Graphviz's DOT language, with whatever `record` heard of each behavior.
    pub fn to_dot(&self, record: &Record) -> String {
        draw::dot(&self.model, record)
    }

    #[inline]
    fn adopt(&self, state: &mut NetworkState) {
        if !self.fits(state) {
            *state = self.new_state();
        }
    }
}
