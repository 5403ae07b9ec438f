//! What one character has earned for a goal since its last choice.

use affect_core::{EmotionView, GameTime};
use learn_werewolf::{Agent, Choice, Learner, Seat};
use serde::{Deserialize, Serialize};

use super::definition::{Goal, Source};
use crate::outlook::Outlook;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Account {
    pub(super) seat: Seat,
    /// When it last chose.
    since: GameTime,
    /// For each of the goal's weights, the last reading. An endless distance gives none.
    readings: Vec<Option<f64>>,
}

impl Account {
    /// Learns from its last choice, now that it has made the `next`. Actions differ in length, so what is discounted is seconds.
    pub(super) fn follow(&mut self, learner: &mut Learner, next: Choice, now: GameTime) {
        let lasted = now.since(std::mem::replace(&mut self.since, now));
        learner.follow(&mut self.seat, next, lasted.as_secs_f64());
    }

    /// Rewards its last choice with what has changed since it was last credited. `measure` reads the leaf at a position.
    pub(super) fn credit(
        &mut self,
        goal: &Goal,
        learner: &mut Learner,
        outlook: &Outlook<'_>,
        mut measure: impl FnMut(usize) -> f64,
    ) {
        self.readings.resize(goal.weights.len(), None);
        let mut earned = 0.0;
        for (&(source, weight), last) in goal.weights.iter().zip(&mut self.readings) {
            // If an emotion's fading counted too, it would take back all that the emotion gave.
            let (reading, least) = match source {
                Source::Measure(leaf) => (measure(leaf), f64::NEG_INFINITY),
                Source::Feeling(emotion) => (outlook.felt().level(emotion).get().into(), 0.0),
                Source::Seconds => (outlook.now().as_secs_f64(), 0.0),
            };
            let reading = Some(reading).filter(|reading| reading.is_finite());
            if let (Some(before), Some(now)) = (std::mem::replace(last, reading), reading) {
                earned += weight * (now - before).max(least);
            }
        }
        learner.reward(&mut self.seat, earned);
    }
}
