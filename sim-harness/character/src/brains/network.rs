//! A behavior network as a brain. A network only selects; this keeps track of what is running.

use std::sync::Arc;

use affect_core::{GameTime, Intensity, KeyPath, Name, Problems, Tag, Valence};
use appraisal::{Prospect, Settlement, Subject};
use behavior_net::{BehaviorId, Network, NetworkSpec, NetworkState, Record};
use behavior_tree::{Blackboard, Status};
use rand::Rng;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::kind::{BrainForm, BrainKind, BrainScope, NetworkSettings};
use crate::body::Body;
use crate::context::{Context, ProspectUpdate};
use crate::leaf::Leaf;
use crate::observer::Observer;

#[derive(Debug, Default)]
pub(crate) struct NetworkScratch {
    cycle: behavior_net::Scratch,
    truths: Vec<Intensity>,
    started: Vec<BehaviorId>,
    record: Record,
}

#[derive(Clone, Debug)]
pub(crate) struct NetworkBrain {
    pub(crate) network: Arc<Network>,
    pub(crate) settings: NetworkSettings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NetworkProgress {
    state: NetworkState,
    running: SmallVec<[BehaviorId; 4]>,
    awaited: Vec<Awaited>,
}

/// An effect of a started behavior that has not come true yet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Awaited {
    behavior: BehaviorId,
    /// Its position among the behavior's effects.
    effect: usize,
    state: Tag,
    since: GameTime,
}

impl BrainKind for NetworkBrain {
    type Spec = NetworkSpec;
    type State = NetworkProgress;
    type Scratch = NetworkScratch;

    const FORM: BrainForm = BrainForm {
        name: "network",
        phrase: "a network",
        keys: &[
            "goals",
            "behaviors",
            "params",
            "resources",
            "implications",
            "internal",
        ],
        spec: "NetworkSpec",
        about: "A behavior network. Wherever a state is named, a leading `!` negates it.",
    };

    fn compile(spec: &NetworkSpec, scope: BrainScope<'_>) -> Result<Self, Problems> {
        let network = Network::compile(spec, scope.vocabulary)?.into();
        Ok(Self {
            network,
            settings: scope.settings,
        })
    }

    fn each_emotion_list(spec: &NetworkSpec, visit: &mut dyn FnMut(&[Name])) {
        visit(&spec.emotions);
    }

    /// Two networks with other numbers take each other's state, so that cannot tell them apart.
    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.network, &other.network) && self.settings == other.settings
    }

    /// The behaviors, and then the states.
    fn add_leaves(&self, path: &KeyPath, leaves: &mut Vec<Leaf>) {
        for behavior in self.network.behaviors() {
            leaves.push(Leaf::of_behavior(leaves.len(), behavior, path));
        }
        for state in self.network.states() {
            leaves.push(Leaf::of_state(leaves.len(), state, path));
        }
    }

    fn new_state(&self, _: &mut Blackboard) -> NetworkProgress {
        NetworkProgress {
            state: self.network.new_state(),
            running: SmallVec::new(),
            awaited: Vec::new(),
        }
    }

    fn fits(&self, progress: &NetworkProgress) -> bool {
        let mut behaviors = progress
            .running
            .iter()
            .chain(progress.awaited.iter().map(|awaited| &awaited.behavior));
        self.network.fits(&progress.state)
            && behaviors.all(|&id| self.network.behavior(id).is_some())
    }

    fn think(
        &self,
        progress: &mut NetworkProgress,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
        scratch: &mut NetworkScratch,
    ) -> Status {
        let (network, outlook) = (&*self.network, context.outlook);
        let NetworkScratch {
            cycle,
            truths,
            started,
            record,
        } = scratch;
        truths.clear();
        for state in network.states() {
            truths.push(context.ask(network.behaviors().len() + state.index(), true, Body::truth));
        }
        self.watch_effects(progress, truths, context);

        network.recover(&mut progress.state, &progress.running, outlook.now());
        let cycles = self.settings.cycles.into();
        let decision = match context.observer.is_listening() {
            true => network.decide_observed(
                &mut progress.state,
                cycle,
                truths,
                outlook.felt(),
                cycles,
                record,
            ),
            false => network.decide(&mut progress.state, cycle, truths, outlook.felt(), cycles),
        };
        started.clear();
        started.extend(
            decision
                .selected()
                .iter()
                .filter(|id| !progress.running.contains(id)),
        );
        if context.observer.is_listening() {
            context.observer.cycled(&self.network, record, started);
        }

        // What was selected has first call on the resources, and then what has run the longest.
        let mut kept: SmallVec<[BehaviorId; 8]> = decision.selected().into();
        for id in std::mem::take(&mut progress.running) {
            if !kept.contains(&id) {
                kept.push(id);
                if decision.executability(id) == Intensity::ZERO || !network.can_run_together(&kept)
                {
                    kept.pop();
                    stop(id, progress, context);
                    continue;
                }
            }
            progress.running.push(id);
        }
        for &id in started.iter() {
            self.await_effects(id, progress, truths, context);
            progress.running.push(id);
        }
        progress.running.retain(|&mut id| {
            let status = context.ask(id.index(), started.contains(&id), Body::act);
            match status {
                Status::Running => return true,
                Status::Failure => give_up(
                    &mut progress.awaited,
                    id,
                    Settlement::Refuted,
                    context.prospects,
                ),
                Status::Success => {
                    self.confirm_optional(id, &progress.state, &mut progress.awaited, context)
                }
            }
            network.report(
                &mut progress.state,
                id,
                status == Status::Success,
                outlook.now(),
            );
            false
        });
        Status::Running
    }

    fn halt(
        &self,
        progress: &mut NetworkProgress,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
    ) {
        for id in std::mem::take(&mut progress.running) {
            stop(id, progress, context);
        }
        // Nobody will be watching for when they come true.
        context.prospects.extend(
            progress
                .awaited
                .drain(..)
                .map(|awaited| ProspectUpdate::Ended(awaited.state, Settlement::Abandoned)),
        );
    }
}

impl NetworkBrain {
    /// An effect with a benevolence is hoped for or feared, for up to twice as long as it should take.
    fn await_effects(
        &self,
        behavior: BehaviorId,
        progress: &mut NetworkProgress,
        truths: &[Intensity],
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
    ) {
        let outlook = context.outlook;
        progress
            .awaited
            .retain(|awaited| awaited.behavior != behavior);
        let effects = self
            .network
            .expected_effects(&progress.state, behavior, outlook.felt())
            .enumerate();
        for (position, effect) in
            effects.filter(|(_, effect)| has_come_true(effect, truths) == Some(false))
        {
            let (state, matters) = (
                effect.condition.state.tag(),
                effect.benevolence != Valence::ZERO,
            );
            if matters {
                let prospect = Prospect::new(state, Subject::Source, effect.probability)
                    .with_desirability(effect.benevolence);
                let latest = effect.delay.latest();
                context
                    .prospects
                    .push(ProspectUpdate::Made(if latest.is_zero() {
                        prospect
                    } else {
                        prospect.within(latest.saturating_mul(2))
                    }));
            }
            if matters || self.settings.learns_delays {
                progress.awaited.push(Awaited {
                    behavior,
                    effect: position,
                    state,
                    since: context.outlook.now().into(),
                });
            }
        }
    }

    /// The body need not answer for a state that the network never reads, so success is all that there is to go by.
    fn confirm_optional(
        &self,
        behavior: BehaviorId,
        state: &NetworkState,
        awaited: &mut Vec<Awaited>,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
    ) {
        awaited.retain(|awaited| {
            let is_optional = || {
                let effect = self
                    .network
                    .expected_effects(state, behavior, context.outlook.felt())
                    .nth(awaited.effect);
                effect
                    .and_then(|effect| effect.state_index)
                    .is_some_and(|index| !self.network.states()[index].is_read())
            };
            let is_confirmed = awaited.behavior == behavior && is_optional();
            context.prospects.extend(
                is_confirmed.then_some(ProspectUpdate::Ended(awaited.state, Settlement::Confirmed)),
            );
            // A body that does answer for it can still teach its delay.
            !is_confirmed || self.settings.learns_delays
        });
    }

    fn watch_effects(
        &self,
        progress: &mut NetworkProgress,
        truths: &[Intensity],
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
    ) {
        let (NetworkProgress { state, awaited, .. }, outlook) = (progress, context.outlook);
        awaited.retain(|awaited| {
            let effect = self
                .network
                .expected_effects(state, awaited.behavior, outlook.felt())
                .nth(awaited.effect);
            let Some(effect) = effect.filter(|effect| has_come_true(effect, truths) == Some(true))
            else {
                return true;
            };
            if self.settings.learns_delays {
                self.network.learn_delay(
                    state,
                    effect.id,
                    GameTime::from(context.outlook.now()).since(awaited.since),
                );
            }
            context
                .prospects
                .push(ProspectUpdate::Ended(awaited.state, Settlement::Confirmed));
            false
        });
    }
}

fn give_up(
    awaited: &mut Vec<Awaited>,
    behavior: BehaviorId,
    settlement: Settlement,
    prospects: &mut Vec<ProspectUpdate>,
) {
    prospects.extend(
        awaited
            .extract_if(.., |awaited| awaited.behavior == behavior)
            .map(|awaited| ProspectUpdate::Ended(awaited.state, settlement)),
    );
}

/// `None` for an effect on an emotion, which has no moment of coming true.
fn has_come_true(effect: &behavior_net::ExpectedEffect, truths: &[Intensity]) -> Option<bool> {
    effect
        .state_index
        .map(|state| (truths[state].get() >= 0.5) != effect.condition.is_negated)
}

fn stop(
    id: BehaviorId,
    progress: &mut NetworkProgress,
    context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
) {
    give_up(
        &mut progress.awaited,
        id,
        Settlement::Abandoned,
        context.prospects,
    );
    context.ask(id.index(), false, Body::halt);
}
