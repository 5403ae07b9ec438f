//! Whether a run has met its expectations, or come to an ending.

use rayon::prelude::*;

use super::condition::Condition;
use super::ids::{ById, Id, PieceId};
use super::lanes;
use super::resolve::Agent;
use super::script::{Expectation, Question};
use super::stage::Stage;
use super::viewpoint::Viewpoint;
pub(crate) use crate::worlds::expectation::Verdict;

#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub(super) stage: &'a Stage<'a>,
    pub(super) agents: &'a ById<PieceId, Option<Agent>>,
}

impl Judge<'_> {
    /// The scene as a whole is `None`.
    pub(super) fn holds(self, condition: &Condition, me: Option<PieceId>) -> bool {
        // Most questions are about what shows, and a mind is dear to fetch.
        let agent = me.filter(|_| condition.is_private(&self.stage.scene.conditions));
        let outlook = agent
            .and_then(|me| self.agents[me].as_ref())
            .map(|agent| agent.character.outlook(self.stage.now));
        Viewpoint {
            stage: self.stage,
            me,
            outlook: outlook.as_ref(),
            aim: None,
        }
        .holds(condition)
    }

    /// The first of those whom `question` is asked of to give this `answer`.
    pub(super) fn first(self, question: &Question, answer: bool) -> Option<Option<PieceId>> {
        let gives_it = |me| self.holds(&question.condition, me) == answer;
        let Some(who) = question.who else {
            return gives_it(None).then_some(None);
        };
        let first = if self.stage.count(who) > 8 * lanes::WIDTH && lanes::threads() > 1 {
            let all = (0..self.stage.pieces.len())
                .into_par_iter()
                .map(PieceId::at);
            all.find_first(|&me| self.stage.is_present(me, who) && gives_it(Some(me)))
        } else {
            self.stage.members(who).find(|&me| gives_it(Some(me)))
        };
        first.map(Some)
    }

    /// The verdict after the tick that began at the stage's `now`, which may be the scenario's last.
    pub(super) fn verdict(self, expectation: &Expectation, is_last_tick: bool) -> Verdict {
        let anyone = |answer| self.first(&expectation.question, answer).is_some();
        (expectation.watch).verdict(self.stage.now, self.stage.scene.tick, is_last_tick, anyone)
    }
}
