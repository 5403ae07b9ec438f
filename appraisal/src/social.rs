//! What a mind keeps of others besides its relations with them. Most minds have none of it.

use affect_core::{ActorId, GameTime, Intensity, Tag, Valence};
use serde::{Deserialize, Serialize};

use crate::{Actor, Event, EventId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Social {
    /// What someone is to it, such as its `beloved`.
    pub(crate) ties: Vec<(Tag, ActorId)>,
    pub(crate) grudges: Vec<GroupGrudge>,
    pub(crate) testimonies: Vec<Testimony>,
}

/// What a group's members have earned for all of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GroupGrudge {
    pub(crate) group: Tag,
    pub(crate) depth: Intensity,
    pub(crate) at: GameTime,
}

/// On whose word it holds that a remembered deed was done by the one whom the memory names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Testimony {
    pub(crate) event: EventId,
    pub(crate) part: u16,
    pub(crate) credence: Intensity,
    /// The teller, if they made it up.
    pub(crate) liar: Option<Actor>,
    /// What it did to the relation with that doer.
    pub(crate) shift: Valence,
}

impl Testimony {
    pub(crate) fn is_of(&self, event: &Event) -> bool {
        (self.event, self.part) == (event.id(), event.part())
    }
}

impl Social {
    pub(crate) fn forget(&mut self, actor: ActorId) {
        self.ties.retain(|&(_, other)| other != actor);
        for testimony in &mut self.testimonies {
            testimony.liar.take_if(|liar| liar.id() == actor);
        }
    }
}
