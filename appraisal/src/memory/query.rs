//! Asking for memories by kind, person, place, time and feeling.

use std::ops::RangeInclusive;
use std::time::Duration;

use affect_core::{Emotion, Place, Tag};

use super::Memory;
use crate::Whom;

/// Which memories are wanted. The default takes all, and each method narrows it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    kind: Option<Tag>,
    about: Option<Whom>,
    near: Option<(Place, f32)>,
    during: Option<RangeInclusive<Duration>>,
    feeling: Option<Emotion>,
}

impl Query {
    /// Those with this action, consequence or object.
    #[must_use]
    pub fn of_kind(mut self, kind: impl Into<Tag>) -> Self {
        self.kind = Some(kind.into());
        self
    }

    /// Those in which these had a part.
    #[must_use]
    pub fn about(mut self, whom: impl Into<Whom>) -> Self {
        self.about = Some(whom.into());
        self
    }

    /// Those that happened within `radius` of `place`.
    #[must_use]
    pub fn near(mut self, place: Place, radius: f32) -> Self {
        self.near = Some((place, radius));
        self
    }

    /// Those that happened in this stretch of game time.
    #[must_use]
    pub fn during(mut self, time: RangeInclusive<Duration>) -> Self {
        self.during = Some(time);
        self
    }

    /// Those that came with this emotion.
    #[must_use]
    pub fn feeling(mut self, emotion: Emotion) -> Self {
        self.feeling = Some(emotion);
        self
    }

    /// Whether `memory` is one of those wanted.
    pub fn matches(&self, memory: &Memory) -> bool {
        let event = &memory.event;
        self.kind.is_none_or(|kind| event.is_of_kind(kind))
            && self
                .about
                .is_none_or(|whom| event.actors().any(|actor| whom.includes(actor)))
            && self.near.is_none_or(|(place, radius)| {
                event
                    .details
                    .place
                    .and_then(|there| there.distance(place))
                    .is_some_and(|distance| distance <= radius)
            })
            && self
                .during
                .as_ref()
                .is_none_or(|time| time.contains(&memory.at()))
            && self
                .feeling
                .is_none_or(|emotion| memory.emotions().iter().any(|&(felt, _)| felt == emotion))
    }
}
