//! Where the game's attention is.

use std::time::Duration;

use affect_core::{ActorId, OutOfRange, Place};
use smallvec::SmallVec;

use crate::roster::Roster;

/// Where the game's attention is: discs round places and actors. Characters outside them take few turns.
///
/// One who is out of focus takes a turn when its walk or its work ends, when its mood turns or the game tells it
/// something, and otherwise once in a [far turn](Self::with_far_turn). It perceives every event all the same.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Focus {
    places: SmallVec<[Place; 2]>,
    actors: SmallVec<[ActorId; 2]>,
    pub(crate) radius: f32,
    pub(crate) far_turn: Duration,
}

impl Focus {
    /// Discs of this `radius`, up to 100,000 units. There are none yet, and a far turn is 30 s.
    pub fn new(radius: f32) -> Result<Self, OutOfRange> {
        Ok(Self {
            places: SmallVec::new(),
            actors: SmallVec::new(),
            radius: OutOfRange::check(radius, 0.0..=100_000.0)?,
            far_turn: Duration::from_secs(30),
        })
    }

    /// Adds a disc round a place, such as the camera's.
    pub fn at(mut self, place: Place) -> Self {
        self.places.push(place);
        self
    }

    /// Adds one that follows an actor until that is despawned.
    pub fn on(mut self, actor: ActorId) -> Self {
        self.actors.push(actor);
        self
    }

    /// The longest that one out of focus goes without a turn, and so how late it may notice a condition.
    pub fn with_far_turn(self, far_turn: Duration) -> Self {
        Self { far_turn, ..self }
    }

    pub(crate) fn locate(&self, roster: &Roster) -> Discs {
        let actors = self.actors.iter().filter_map(|&id| roster.find(id));
        Discs {
            centres: actors
                .map(|who| roster.entities[who].place)
                .chain(self.places.iter().copied())
                .collect(),
            radius: self.radius,
        }
    }
}

/// A focus as it lies in one tick.
#[derive(Clone, Debug)]
pub(crate) struct Discs {
    pub(crate) centres: SmallVec<[Place; 4]>,
    pub(crate) radius: f32,
}

impl Roster {
    /// Without a focus, every place is in it.
    #[inline]
    pub(crate) fn is_in_focus(&self, place: Place) -> bool {
        self.focus.as_ref().is_none_or(|Discs { centres, radius }| {
            centres
                .iter()
                .any(|&centre| self.distance(centre, place) <= *radius)
        })
    }
}
