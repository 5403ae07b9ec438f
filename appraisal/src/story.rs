//! What one character tells another.

use std::time::Duration;

use affect_core::{GameTime, Intensity};

use crate::{Actor, Event, Memory};

/// An account of an event, true or not. [`Profile::story_for`](crate::Profile::story_for) picks one, and
/// [`Profile::listen`](crate::Profile::listen) hears it.
#[derive(Clone, Debug, PartialEq)]
pub struct Story {
    pub(crate) event: Event,
    pub(crate) at: GameTime,
    /// How far the teller believes that it happened, and that this was the doer.
    pub(crate) credence: [Intensity; 2],
    pub(crate) is_lie: bool,
}

impl Story {
    /// The lie that `culprit` did `event` at the game time `at`. A real event keeps its id, and one that is made up needs a new one.
    pub fn lie(event: &Event, culprit: &Actor, at: Duration) -> Self {
        let mut event = event.clone().with_source(culprit);
        event.set_false(true);
        Self {
            event,
            at: at.into(),
            credence: [Intensity::FULL; 2],
            is_lie: true,
        }
    }

    /// What is said to have happened.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Whether the teller gives it as something that it saw or did itself.
    pub fn is_first_hand(&self) -> bool {
        self.credence[1] == Intensity::FULL
    }

    /// Whether the teller made it up. One who passes a lie on in good faith does not lie.
    pub fn is_lie(&self) -> bool {
        self.is_lie
    }
}

impl From<&Memory> for Story {
    fn from(memory: &Memory) -> Self {
        Self {
            event: memory.event.clone(),
            at: memory.at,
            credence: [memory.credence; 2],
            is_lie: false,
        }
    }
}
