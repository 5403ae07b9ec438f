//! A dilemma as a brain. The profile only chooses; this says when, and keeps track of what is running.

use affect_core::{Intensity, Tag};
use appraisal::{Actor, CopingMode, Deliberation, Dilemma, Situation};
use behavior_tree::Status;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::body::{Body, Call, Lent};
use super::observer::Observer;
use super::turn::Turn;

/// Actions are known by name, so that an edit to the numbers restarts nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Course {
    /// The action that it chose last.
    action: Option<Tag>,
    /// While that runs, the stage and the mode in which it was chosen.
    running: Option<(Option<usize>, CopingMode)>,
}

#[derive(Debug, Default)]
pub(super) struct Desk {
    truths: Vec<Intensity>,
    parties: Vec<Option<Actor>>,
    failed: Vec<usize>,
    deliberation: Deliberation,
}

impl Course {
    pub(super) fn fits(&self, dilemma: &Dilemma) -> bool {
        self.running.is_none() || self.position(dilemma).is_some()
    }

    /// It chooses when it is idle, and again when its stage or mode changes or its option closes.
    /// Its leaves start at `first_leaf`: the actions, and then the conditions.
    pub(super) fn think(
        &mut self,
        dilemma: &Dilemma,
        first_leaf: usize,
        turn: &mut Turn<'_, impl Body, impl Rng, impl Observer>,
        desk: &mut Desk,
    ) -> Status {
        let Desk {
            truths,
            parties,
            failed,
            deliberation,
        } = desk;
        let (outlook, first_condition) = (turn.outlook, first_leaf + dilemma.actions().len());
        let conditions = first_condition..first_condition + dilemma.conditions().len();
        truths.clear();
        truths.extend(conditions.map(|leaf| ask(turn, leaf, true, Body::truth)));
        let (profile, last) = (outlook.profile(), self.position(dilemma));
        let situation = Situation::new(truths).after(last);
        let footing = (situation.stage(dilemma), profile.coping(outlook.felt()));
        if let Some(action) =
            last.filter(|&last| self.running == Some(footing) && situation.allows(dilemma, last))
        {
            return self.note(ask(turn, first_leaf + action, false, Body::act), footing);
        }

        parties.clear();
        parties.extend(
            dilemma
                .parties()
                .iter()
                .map(|party| turn.body.identify(&party.name, &outlook)),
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
            let is_starting = self.running.is_none() || deliberation.action() != last;
            if is_starting {
                self.halt(dilemma, first_leaf, turn);
            }
            let Some(action) = deliberation.action() else {
                return Status::Failure;
            };
            let status = ask(turn, first_leaf + action, is_starting, Body::act);
            if is_starting && status == Status::Failure {
                failed.push(action);
                continue;
            }
            if is_starting || self.running != Some(footing) {
                turn.observer.deliberated(deliberation);
            }
            self.action = Some(dilemma.actions()[action].name.tag());
            return self.note(status, footing);
        }
    }

    pub(super) fn halt(
        &mut self,
        dilemma: &Dilemma,
        first_leaf: usize,
        turn: &mut Turn<'_, impl Body, impl Rng, impl Observer>,
    ) {
        if let Some(action) = self.running.take().and(self.position(dilemma)) {
            ask(turn, first_leaf + action, false, Body::halt);
        }
    }

    fn note(&mut self, status: Status, footing: (Option<usize>, CopingMode)) -> Status {
        self.running = (status == Status::Running).then_some(footing);
        status
    }

    fn position(&self, dilemma: &Dilemma) -> Option<usize> {
        dilemma
            .actions()
            .iter()
            .position(|action| Some(action.name.tag()) == self.action)
    }
}

fn ask<B: Body, T>(
    turn: &mut Turn<'_, B, impl Rng, impl Observer>,
    leaf: usize,
    is_starting: bool,
    request: impl FnOnce(&mut B, Call<'_>) -> T,
) -> T {
    let tools = &mut Lent {
        blackboard: turn.blackboard,
        rng: turn.rng,
    };
    request(
        turn.body,
        Call::new(leaf, is_starting, &turn.outlook, tools),
    )
}
