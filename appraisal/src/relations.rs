//! How much of a friend someone is: what was set during play, over what the profile says.

use affect_core::{ActorId, Tag, Valence};
use serde::{Deserialize, Serialize};

use crate::Actor;
use crate::values::Values;

/// Whom a relation is with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Whom {
    /// One actor.
    Actor(ActorId),
    /// Every actor of this name.
    Name(Tag),
    /// Every member of this group.
    Group(Tag),
}

impl From<ActorId> for Whom {
    fn from(actor: ActorId) -> Self {
        Self::Actor(actor)
    }
}

/// The relations that were set during play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Relations(Vec<(Whom, Valence)>);

impl Relations {
    pub(crate) fn set(&mut self, whom: Whom, relation: Valence) {
        self.remove(whom);
        self.0.push((whom, relation));
    }

    pub(crate) fn remove(&mut self, whom: Whom) {
        self.0.retain(|(known, _)| *known != whom);
    }

    /// The relation with the actor itself, else with its name, else the mean over its rated groups.
    #[inline]
    pub(crate) fn with(&self, other: &Actor, values: &Values) -> Valence {
        let by_name = |name| {
            self.get(Whom::Name(name))
                .or_else(|| values.characters.get(name))
        };
        self.get(Whom::Actor(other.id()))
            .or_else(|| by_name(other.name()?))
            .unwrap_or_else(|| {
                let rated = other.groups().iter().filter_map(|&group| {
                    self.get(Whom::Group(group))
                        .or_else(|| values.groups.get(group))
                });
                let (sum, count) = rated.fold((0.0, 0.0_f32), |(sum, count), rating| {
                    (sum + rating.get(), count + 1.0)
                });
                Valence::clamped(sum / count.max(1.0))
            })
    }

    #[inline]
    fn get(&self, whom: Whom) -> Option<Valence> {
        self.0
            .iter()
            .find(|(known, _)| *known == whom)
            .map(|&(_, relation)| relation)
    }
}
