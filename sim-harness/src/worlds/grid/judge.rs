//! Whether a run has met its expectations, or come to an ending.

use super::ids::{ById, PieceId};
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
    /// Each one that `question` is asked of, and the answer. The scene as a whole is `None`.
    pub(super) fn answers(
        self,
        question: &Question,
    ) -> impl Iterator<Item = (Option<PieceId>, bool)> {
        let asked = question
            .who
            .into_iter()
            .flat_map(move |who| self.stage.members(who))
            .map(Some);
        asked
            .chain(question.who.is_none().then_some(None))
            .map(move |me| {
                let outlook = me
                    .and_then(|me| self.agents[me].as_ref())
                    .map(|agent| agent.character.outlook(self.stage.now));
                (
                    me,
                    Viewpoint {
                        stage: self.stage,
                        me,
                        outlook: outlook.as_ref(),
                        aim: None,
                    }
                    .holds(&question.condition),
                )
            })
    }

    /// The verdict after the tick that began at the stage's `now`, which may be the scenario's last.
    pub(super) fn verdict(self, expectation: &Expectation, is_last_tick: bool) -> Verdict {
        let anyone = |answer| {
            self.answers(&expectation.question)
                .any(|(_, holds)| holds == answer)
        };
        (expectation.watch).verdict(self.stage.now, self.stage.scene.tick, is_last_tick, anyone)
    }
}
