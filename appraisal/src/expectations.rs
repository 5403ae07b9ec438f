//! The outcomes that a character is hoping for or dreading.

use std::time::Duration;

use affect_core::{ActorId, Emotion, Feelings, GameTime, Intensity, Tag, Valence};
use serde::{Deserialize, Serialize};

use crate::EventId;

/// An outcome that is still open. Its hope or fear is felt for as long as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    pub(crate) consequence: Tag,
    pub(crate) subject: ActorId,
    pub(crate) event: Option<EventId>,
    /// For the subject.
    pub(crate) desirability: Valence,
    /// The relation with the subject: 1 for oneself.
    pub(crate) stake: Valence,
    pub(crate) likelihood: Intensity,
    pub(crate) level: Intensity,
    pub(crate) deadline: GameTime,
}

impl Expectation {
    /// The outcome.
    pub fn consequence(&self) -> Tag {
        self.consequence
    }

    /// Whom it would befall.
    pub fn subject(&self) -> ActorId {
        self.subject
    }

    /// How likely it seems.
    pub fn likelihood(&self) -> Intensity {
        self.likelihood
    }

    /// Hope or fear, and how much.
    pub fn feeling(&self) -> (Emotion, Intensity) {
        (self.pick(Emotion::HOPE, Emotion::FEAR), self.level)
    }

    /// When it counts as refuted.
    pub fn deadline(&self) -> Duration {
        self.deadline.into()
    }

    pub(crate) fn pick(&self, if_hoped: Emotion, if_feared: Emotion) -> Emotion {
        if self.desirability.get() * self.stake.get() > 0.0 {
            if_hoped
        } else {
            if_feared
        }
    }
}

/// How an expectation ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Settlement {
    /// It came true: satisfaction, or fears confirmed.
    Confirmed,
    /// It will not: disappointment, or relief.
    Refuted,
    /// It no longer matters, and nothing is felt.
    Abandoned,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Expectations(pub(crate) Vec<Expectation>);

impl Expectations {
    const CAPACITY: usize = 16;

    /// When full, it gives up the faintest, which may be the new one.
    pub(crate) fn open(&mut self, expectation: Expectation, feelings: &mut Feelings) {
        if self.0.len() < Self::CAPACITY {
            self.0.push(expectation);
        } else if let Some(faintest) = self
            .0
            .iter_mut()
            .min_by(|a, b| a.level.get().total_cmp(&b.level.get()))
        {
            *faintest = if faintest.level < expectation.level {
                expectation
            } else {
                *faintest
            };
        }
        self.show(feelings);
    }

    #[inline]
    pub(crate) fn close(
        &mut self,
        consequence: Tag,
        subject: ActorId,
        feelings: &mut Feelings,
    ) -> Option<Expectation> {
        let position = self
            .0
            .iter()
            .position(|open| open.consequence == consequence && open.subject == subject)?;
        let closed = self.0.remove(position);
        self.show(feelings);
        Some(closed)
    }

    pub(crate) fn forget(&mut self, subject: ActorId, feelings: &mut Feelings) {
        self.0.retain(|open| open.subject != subject);
        self.show(feelings);
    }

    #[inline]
    pub(crate) fn soonest(&self) -> Option<Expectation> {
        self.0.iter().min_by_key(|open| open.deadline).copied()
    }

    fn show(&self, feelings: &mut Feelings) {
        let reason = Tag::new("expectations");
        for emotion in [Emotion::HOPE, Emotion::FEAR] {
            let levels = self
                .0
                .iter()
                .map(Expectation::feeling)
                .filter(|&(felt, _)| felt == emotion);
            feelings.hold_for(
                reason,
                emotion,
                Intensity::clamped(levels.fold(0.0, |sum, (_, level)| sum + level.get())),
            );
        }
    }
}
