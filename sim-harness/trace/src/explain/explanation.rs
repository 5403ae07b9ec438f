//! The answer to "why?", as a game gets it.

use std::fmt;

use affect_core::Name;

use super::{Moment, Reasons, Sentence, Topic, feelings};
use crate::line::Entry;

/// Why a character felt and acted as it did at one tick: the chain from events to its values, emotions,
/// mood, choice and route. It prints as a few short paragraphs, whose wording may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    pub(super) reasons: Reasons,
    mood: Option<Name>,
    emotions: Vec<(Name, f64)>,
    action: Option<Name>,
}

impl Explanation {
    /// What the trace calls the character.
    pub fn who(&self) -> &Name {
        &self.reasons.who
    }

    /// The tick that is explained.
    pub fn tick(&self) -> u64 {
        self.reasons.tick
    }

    /// How it stood and what it did, in a sentence or two.
    pub fn headline(&self) -> &str {
        &self.reasons.headline
    }

    /// Its mood, if it has a mind.
    pub fn mood(&self) -> Option<&Name> {
        self.mood.as_ref()
    }

    /// Its strongest emotions with their levels, the strongest first.
    pub fn emotions(&self) -> &[(Name, f64)] {
        &self.emotions
    }

    /// The action that it last began, or else that its brain last chose.
    pub fn action(&self) -> Option<&Name> {
        self.action.as_ref()
    }

    /// The links of the chain of which there is something to say, in order.
    pub fn sections(&self) -> impl Iterator<Item = (Topic, &[Sentence])> {
        let sections = self.reasons.sections.iter();
        sections.map(|(topic, sentences)| (*topic, &sentences[..]))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reasons.fmt(f)
    }
}

impl Moment {
    /// `None` if the character has not appeared.
    pub(crate) fn explanation(&self, tick: u64) -> Option<Explanation> {
        let began = self.latest.find(|entry| match entry {
            Entry::Began { action, .. } => Some(action),
            _ => None,
        });
        let chose = self.latest.find(|entry| match entry {
            Entry::Choice(choice) => choice.starts.first(),
            _ => None,
        });
        let emotions = feelings::strongest(self).into_iter();
        Some(Explanation {
            reasons: self.reasons(tick)?,
            mood: self.turn().map(|(_, turn)| turn.mood.clone()),
            emotions: emotions
                .map(|(name, level)| (name.clone(), level))
                .collect(),
            action: began.or(chose).map(|(_, action)| action.clone()),
        })
    }
}
