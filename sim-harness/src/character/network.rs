//! A behavior network as a brain. A network only selects; this keeps track of what is running.

use std::sync::Arc;

use affect_core::{GameTime, Intensity, Tag, Valence};
use appraisal::{Prospect, Settlement, Subject};
use behavior_net::{BehaviorId, Network, NetworkState, Record};
use behavior_tree::Status;
use rand::Rng;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::body::{Body, Call, Lent};
use super::observer::Observer;
use super::turn::Turn;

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

/// Working memory for thinking. Keep one for each thread, and use it for any characters.
#[derive(Debug, Default)]
pub struct Scratch {
    cycle: behavior_net::Scratch,
    truths: Vec<Intensity>,
    started: Vec<BehaviorId>,
    record: Record,
    pub(super) plans: Vec<Plan>,
    pub(super) desk: super::deliberation::Desk,
}

/// News of what a character expects of its own behaviors.
#[derive(Clone, Debug)]
pub(super) enum Plan {
    Made(Prospect),
    /// By the state that it was about.
    Ended(Tag, Settlement),
}

#[derive(Clone, Debug)]
pub(super) struct NetworkBrain {
    pub(super) network: Arc<Network>,
    pub(super) settings: NetworkSettings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NetworkProgress {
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

impl NetworkBrain {
    pub(super) fn new_state(&self) -> NetworkProgress {
        NetworkProgress {
            state: self.network.new_state(),
            running: SmallVec::new(),
            awaited: Vec::new(),
        }
    }

    pub(super) fn fits(&self, progress: &NetworkProgress) -> bool {
        let mut behaviors = progress
            .running
            .iter()
            .chain(progress.awaited.iter().map(|awaited| &awaited.behavior));
        self.network.fits(&progress.state)
            && behaviors.all(|&id| self.network.behavior(id).is_some())
    }

    /// Its leaves start at `first_leaf`: the behaviors, and then the states.
    pub(super) fn think(
        &self,
        first_leaf: usize,
        progress: &mut NetworkProgress,
        turn: &mut Turn<'_, impl Body, impl Rng, impl Observer>,
        scratch: &mut Scratch,
    ) {
        let (network, outlook) = (&*self.network, turn.outlook);
        let Scratch {
            cycle,
            truths,
            started,
            record,
            plans,
            ..
        } = scratch;
        truths.clear();
        for state in network.states() {
            let leaf = first_leaf + network.behaviors().len() + state.index();
            truths.push(turn.body.truth(Call::new(
                leaf,
                true,
                &outlook,
                &mut Lent {
                    blackboard: turn.blackboard,
                    rng: turn.rng,
                },
            )));
        }
        self.watch_effects(progress, truths, turn, plans);

        let cycles = self.settings.cycles.into();
        let decision = match turn.observer.is_listening() {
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
        if turn.observer.is_listening() {
            turn.observer.cycled(&self.network, record, started);
        }

        // What was selected has first call on the resources, and then what has run the longest.
        let mut kept: SmallVec<[BehaviorId; 8]> = decision.selected().into();
        for id in std::mem::take(&mut progress.running) {
            if !kept.contains(&id) {
                kept.push(id);
                if decision.executability(id) == Intensity::ZERO || !network.can_run_together(&kept)
                {
                    kept.pop();
                    stop(first_leaf, id, progress, turn, plans);
                    continue;
                }
            }
            progress.running.push(id);
        }
        for &id in started.iter() {
            self.await_effects(id, progress, truths, turn, plans);
            progress.running.push(id);
        }
        progress.running.retain(|&mut id| {
            let tools = &mut Lent {
                blackboard: turn.blackboard,
                rng: turn.rng,
            };
            let status = turn.body.act(Call::new(
                first_leaf + id.index(),
                started.contains(&id),
                &outlook,
                tools,
            ));
            if status == Status::Failure {
                give_up(&mut progress.awaited, id, Settlement::Refuted, plans);
            }
            status == Status::Running
        });
    }

    pub(super) fn halt(
        first_leaf: usize,
        progress: &mut NetworkProgress,
        turn: &mut Turn<'_, impl Body, impl Rng, impl Observer>,
        plans: &mut Vec<Plan>,
    ) {
        for id in std::mem::take(&mut progress.running) {
            stop(first_leaf, id, progress, turn, plans);
        }
        // Nobody will be watching for when they come true.
        plans.extend(
            progress
                .awaited
                .drain(..)
                .map(|awaited| Plan::Ended(awaited.state, Settlement::Abandoned)),
        );
    }

    /// An effect with a benevolence is hoped for or feared, for up to twice as long as it should take.
    fn await_effects(
        &self,
        behavior: BehaviorId,
        progress: &mut NetworkProgress,
        truths: &[Intensity],
        turn: &Turn<'_, impl Body, impl Rng, impl Observer>,
        plans: &mut Vec<Plan>,
    ) {
        progress
            .awaited
            .retain(|awaited| awaited.behavior != behavior);
        let effects = self
            .network
            .expected_effects(&progress.state, behavior, turn.outlook.felt())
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
                plans.push(Plan::Made(if latest.is_zero() {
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
                    since: turn.outlook.now().into(),
                });
            }
        }
    }

    fn watch_effects(
        &self,
        progress: &mut NetworkProgress,
        truths: &[Intensity],
        turn: &Turn<'_, impl Body, impl Rng, impl Observer>,
        plans: &mut Vec<Plan>,
    ) {
        let NetworkProgress { state, awaited, .. } = progress;
        awaited.retain(|awaited| {
            let effect = self
                .network
                .expected_effects(state, awaited.behavior, turn.outlook.felt())
                .nth(awaited.effect);
            let Some(effect) = effect.filter(|effect| has_come_true(effect, truths) == Some(true))
            else {
                return true;
            };
            if self.settings.learns_delays {
                self.network.learn_delay(
                    state,
                    effect.id,
                    GameTime::from(turn.outlook.now()).since(awaited.since),
                );
            }
            plans.push(Plan::Ended(awaited.state, Settlement::Confirmed));
            false
        });
    }
}

fn give_up(
    awaited: &mut Vec<Awaited>,
    behavior: BehaviorId,
    settlement: Settlement,
    plans: &mut Vec<Plan>,
) {
    plans.extend(
        awaited
            .extract_if(.., |awaited| awaited.behavior == behavior)
            .map(|awaited| Plan::Ended(awaited.state, settlement)),
    );
}

/// `None` for an effect on an emotion, which has no moment of coming true.
fn has_come_true(effect: &behavior_net::ExpectedEffect, truths: &[Intensity]) -> Option<bool> {
    effect
        .state_index
        .map(|state| (truths[state].get() >= 0.5) != effect.condition.is_negated)
}

fn stop(
    first_leaf: usize,
    id: BehaviorId,
    progress: &mut NetworkProgress,
    turn: &mut Turn<'_, impl Body, impl Rng, impl Observer>,
    plans: &mut Vec<Plan>,
) {
    give_up(&mut progress.awaited, id, Settlement::Abandoned, plans);
    turn.body.halt(Call::new(
        first_leaf + id.index(),
        false,
        &turn.outlook,
        &mut Lent {
            blackboard: turn.blackboard,
            rng: turn.rng,
        },
    ));
}
