//! A dilemma as a brain. The profile only chooses; this says when, and keeps track of what is running.

use std::sync::Arc;

use affect_core::{Intensity, KeyPath, Mood, Problems, Tag};
use appraisal::{Actor, CopingMode, Deliberation, Dilemma, DilemmaSpec, Profile, Situation};
use behavior_tree::{Blackboard, LeafKind, Status};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::kind::{BrainForm, BrainKind, BrainScope};
use crate::body::Body;
use crate::context::Context;
use crate::leaf::Leaf;
use crate::observer::Observer;

/// Actions are known by name, so that an edit to the numbers restarts nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DilemmaState {
    /// The action that it chose last.
    action: Option<Tag>,
    /// While that runs, the stage and the mode in which it was chosen.
    running: Option<(Option<usize>, CopingMode)>,
}

#[derive(Debug, Default)]
pub(crate) struct DilemmaScratch {
    truths: Vec<Intensity>,
    parties: Vec<Option<Actor>>,
    failed: Vec<usize>,
    deliberation: Deliberation,
}

#[derive(Clone, Debug)]
pub(crate) struct DilemmaBrain(pub(crate) Arc<Dilemma>);

impl BrainKind for DilemmaBrain {
    type Spec = DilemmaSpec;
    type State = DilemmaState;
    type Scratch = DilemmaScratch;

    const FORM: BrainForm = BrainForm {
        name: "dilemma",
        phrase: "a dilemma",
        keys: &["stages", "horizon", "discount", "conviction"],
        spec: "DilemmaSpec",
        about: "Options that are weighed by how their outcomes would feel.",
    };

    fn compile(spec: &DilemmaSpec, _: BrainScope<'_>) -> Result<Self, Problems> {
        Ok(Self(Dilemma::compile(spec)?.into()))
    }

    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn check(&self, profile: &Profile, _: &[&Mood]) -> Result<(), Problems> {
        self.0.check_moods(profile)
    }

    /// The actions, and then the conditions.
    fn add_leaves(&self, path: &KeyPath, leaves: &mut Vec<Leaf>) {
        for (kind, mentions) in [
            (LeafKind::Action, self.0.actions()),
            (LeafKind::Condition, self.0.conditions()),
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

    fn new_state(&self, _: &mut Blackboard) -> DilemmaState {
        DilemmaState::default()
    }

    fn fits(&self, state: &DilemmaState) -> bool {
        state.running.is_none() || state.position(&self.0).is_some()
    }

    /// It chooses when it is idle, and again when its stage or mode changes or its option closes.
    fn think(
        &self,
        state: &mut DilemmaState,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
        scratch: &mut DilemmaScratch,
    ) -> Status {
        let DilemmaScratch {
            truths,
            parties,
            failed,
            deliberation,
        } = scratch;
        let (dilemma, outlook) = (&*self.0, context.outlook);
        let first_condition = dilemma.actions().len();
        let conditions = first_condition..first_condition + dilemma.conditions().len();
        truths.clear();
        truths.extend(conditions.map(|leaf| context.ask(leaf, true, Body::truth)));
        let (profile, last) = (outlook.profile(), state.position(dilemma));
        let situation = Situation::new(truths).after(last);
        let basis = (situation.stage(dilemma), profile.coping(outlook.felt()));
        if let Some(action) =
            last.filter(|&last| state.running == Some(basis) && situation.allows(dilemma, last))
        {
            return state.note(context.ask(action, false, Body::act), basis);
        }

        parties.clear();
        parties.extend(
            dilemma
                .parties()
                .iter()
                .map(|party| context.body.identify(&party.name, &outlook)),
        );
        failed.clear();
        loop {
            let situation = situation.with_parties(parties).without(failed);
            profile.deliberate(
                outlook.mind(),
                dilemma,
                &situation,
                outlook.now(),
                deliberation,
            );
            let is_starting = state.running.is_none() || deliberation.action() != last;
            if is_starting {
                self.halt(state, context);
            }
            let Some(action) = deliberation.action() else {
                return Status::Failure;
            };
            let status = context.ask(action, is_starting, Body::act);
            if is_starting && status == Status::Failure {
                failed.push(action);
                continue;
            }
            if is_starting || state.running != Some(basis) {
                context.observer.deliberated(deliberation);
            }
            state.action = Some(dilemma.actions()[action].name.tag());
            return state.note(status, basis);
        }
    }

    fn halt(
        &self,
        state: &mut DilemmaState,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
    ) {
        if let Some(action) = state.running.take().and(state.position(&self.0)) {
            context.ask(action, false, Body::halt);
        }
    }
}

impl DilemmaState {
    fn note(&mut self, status: Status, basis: (Option<usize>, CopingMode)) -> Status {
        self.running = (status == Status::Running).then_some(basis);
        status
    }

    fn position(&self, dilemma: &Dilemma) -> Option<usize> {
        dilemma
            .actions()
            .iter()
            .position(|action| Some(action.name.tag()) == self.action)
    }
}
