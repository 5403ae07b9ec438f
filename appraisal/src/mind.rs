//! One character's own state: who and where it is, what it feels and whom it likes.

use affect_core::{ActorId, Feelings, Format, Place, Valence};
use serde::{Deserialize, Serialize};

use crate::relations::Relations;
use crate::{Actor, Whom};

/// What appraisal keeps for one character. A [`Profile`](crate::Profile) makes and changes it.
///
/// It goes through any serde format, and fits any profile, edited ones included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mind {
    format: Format<1>,
    pub(crate) actor: Actor,
    pub(crate) place: Option<Place>,
    pub(crate) feelings: Feelings,
    pub(crate) relations: Relations,
}

impl Mind {
    pub(crate) fn new(actor: Actor, feelings: Feelings) -> Self {
        Self {
            format: Format,
            actor,
            place: None,
            feelings,
            relations: Relations::default(),
        }
    }

    /// Who this character is, as events should name it.
    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    /// The same, for joining and leaving groups.
    pub fn actor_mut(&mut self) -> &mut Actor {
        &mut self.actor
    }

    /// Where the character was last said to be.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// Says where the character is, from which the distance of events is measured.
    pub fn move_to(&mut self, place: Place) {
        self.place = Some(place);
    }

    /// Its signals and mood, for the profile's [`Temperament`](affect_core::Temperament) to change directly.
    pub fn feelings_mut(&mut self) -> &mut Feelings {
        &mut self.feelings
    }

    /// Sets a relation over what the profile says.
    pub fn set_relation(&mut self, whom: impl Into<Whom>, relation: Valence) {
        self.relations.set(whom.into(), relation);
    }

    /// Drops all that it keeps about `actor`. Call this when an actor leaves the game for good.
    pub fn forget_actor(&mut self, actor: ActorId) {
        self.relations.remove(Whom::Actor(actor));
    }
}
