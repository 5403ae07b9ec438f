//! Someone as others know them.

use std::thread::LocalKey;

use affect_core::{ActorId, Tag};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::shared::{Recycled, Shared, Spares};

/// Who someone is: an id, perhaps a name, and the groups that they belong to.
///
/// Events carry this whole, so appraisal needs no register of who exists, and costs the same in
/// a game of ten actors or a million. Many actors may share a name, as all orc soldiers do.
/// Clones share the name and the groups.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub struct Actor {
    id: ActorId,
    labels: Option<Shared<Labels>>,
}

#[derive(Clone, Debug, Default)]
struct Labels {
    name: Option<Tag>,
    groups: SmallVec<[Tag; 3]>,
}

thread_local!(static SPARES: Spares<Labels> = Spares::default());

impl Recycled for Labels {
    const SPARES: &'static LocalKey<Spares<Self>> = &SPARES;
}

impl Actor {
    /// The id of someone who is known by name alone: a figure in a backstory, or in a pinned memory of one who has left the game.
    pub const NAME_ONLY: ActorId = ActorId(u64::MAX >> 1);

    /// A nameless actor in no group.
    pub fn new(id: ActorId) -> Self {
        Self { id, labels: None }
    }

    /// This actor under the name by which profiles rate it.
    #[must_use]
    pub fn named(mut self, name: impl Into<Tag>) -> Self {
        self.labels.get_or_insert_default().name = Some(name.into());
        self
    }

    /// This actor as a member of `group` too.
    #[must_use]
    pub fn in_group(mut self, group: impl Into<Tag>) -> Self {
        self.join(group);
        self
    }

    /// Makes it a member of `group`.
    pub fn join(&mut self, group: impl Into<Tag>) {
        let group = group.into();
        if !self.groups().contains(&group) {
            self.labels.get_or_insert_default().groups.push(group);
        }
    }

    /// Ends its membership of `group`.
    pub fn leave(&mut self, group: impl Into<Tag>) {
        let group = group.into();
        if let Some(labels) = &mut self.labels {
            labels.groups.retain(|known| *known != group);
        }
    }

    /// Another actor, with the same name and groups.
    #[doc(hidden)]
    pub fn namesake(&self, id: ActorId) -> Self {
        Self { id, ..self.clone() }
    }

    /// Keeps only its name and groups.
    pub(crate) fn lose_id(&mut self) {
        self.id = Self::NAME_ONLY;
    }

    /// The id that the host chose.
    #[inline]
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// The name by which profiles rate it.
    #[inline]
    pub fn name(&self) -> Option<Tag> {
        self.labels.as_ref()?.name
    }

    /// The groups that it belongs to.
    #[inline]
    pub fn groups(&self) -> &[Tag] {
        self.labels.as_ref().map_or(&[], |labels| &labels.groups)
    }
}

impl PartialEq for Actor {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.name(), self.groups()) == (other.id, other.name(), other.groups())
    }
}

impl Eq for Actor {}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Actor")]
struct Saved {
    id: ActorId,
    name: Option<Tag>,
    groups: SmallVec<[Tag; 3]>,
}

impl From<Actor> for Saved {
    fn from(actor: Actor) -> Self {
        Self {
            id: actor.id,
            name: actor.name(),
            groups: actor.groups().into(),
        }
    }
}

impl From<Saved> for Actor {
    fn from(Saved { id, name, groups }: Saved) -> Self {
        let has_labels = name.is_some() || !groups.is_empty();
        Self {
            id,
            labels: has_labels.then(|| Labels { name, groups }.into()),
        }
    }
}
