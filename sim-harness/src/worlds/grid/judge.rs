//! Whether a run has met its expectations, or come to an ending.

use std::time::Duration;

use serde::Serialize;

use super::ids::{ById, PieceId};
use super::resolve::Agent;
use super::script::{Expectation, Mode, Question};
use super::stage::Stage;
use super::viewpoint::Viewpoint;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) enum Verdict {
    /// Not decided yet; when a run is cut short, skipped.
    #[default]
    Open,
    Met(Duration),
    Unmet(Duration),
}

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
        let now = self.stage.now;
        let next = now + self.stage.scene.tick;
        let is_due = is_last_tick || expectation.by.is_some_and(|by| next > by);
        let is_watching = next > expectation.from || expectation.mode == Mode::Finally;
        let anyone = |answer| {
            is_watching
                && self
                    .answers(&expectation.question)
                    .any(|(_, holds)| holds == answer)
        };
        match expectation.mode {
            Mode::Sometime if anyone(true) => Verdict::Met(now),
            Mode::Finally if is_due && anyone(true) => Verdict::Met(now),
            Mode::Always if anyone(false) => Verdict::Unmet(now),
            Mode::Never if anyone(true) => Verdict::Unmet(now),
            _ if !is_due => Verdict::Open,
            Mode::Sometime | Mode::Finally => Verdict::Unmet(now),
            Mode::Always | Mode::Never => Verdict::Met(now),
        }
    }
}
