//! Whether a run has met its expectations, or come to an ending.

use affect_runtime::{ById, CHUNK, EntityId, Id, threads};
use rayon::prelude::*;

use super::agent::Agent;
use super::state::WorldState;
use super::viewpoint::Viewpoint;
use crate::definition::condition::Condition;
use crate::definition::script::{Expectation, Question};
use crate::expectation::Verdict;

#[derive(Clone, Copy)]
pub(crate) struct ConditionChecker<'a> {
    pub(crate) state: &'a WorldState<'a>,
    pub(crate) agents: &'a ById<EntityId, Option<Agent>>,
}

impl ConditionChecker<'_> {
    /// The scene as a whole is `None`.
    pub(crate) fn holds(self, condition: &Condition, me: Option<EntityId>) -> bool {
        // Most questions are about what shows, and a mind is dear to fetch.
        let agent = me.filter(|_| condition.is_private(&self.state.scene.conditions));
        let outlook = agent
            .and_then(|me| self.agents[me].as_ref())
            .map(|agent| agent.character.outlook(self.state.now));
        Viewpoint {
            state: self.state,
            me,
            outlook: outlook.as_ref(),
            aim: None,
        }
        .holds(condition)
    }

    /// The first of those whom `question` is asked of to give this `answer`.
    pub(crate) fn first(self, question: &Question, answer: bool) -> Option<Option<EntityId>> {
        let gives_it = |me| self.holds(&question.condition, me) == answer;
        let Some(who) = question.who else {
            return gives_it(None).then_some(None);
        };
        let first = if self.state.count(who) > 8 * CHUNK && threads() > 1 {
            let all = (0..self.state.entities.len())
                .into_par_iter()
                .map(EntityId::at);
            all.find_first(|&me| self.state.is_present(me, who) && gives_it(Some(me)))
        } else {
            self.state.members(who).find(|&me| gives_it(Some(me)))
        };
        first.map(Some)
    }

    /// The verdict after the tick that began at the state's `now`, which may be the scenario's last.
    pub(crate) fn verdict(self, expectation: &Expectation, is_last_tick: bool) -> Verdict {
        let anyone = |answer| self.first(&expectation.question, answer).is_some();
        (expectation.watch).verdict(self.state.now, self.state.scene.tick, is_last_tick, anyone)
    }
}
