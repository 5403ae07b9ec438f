//! Someone as others know them.

use affect_core::{ActorId, Tag};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// Who someone is: an id, perhaps a name, and the groups that they belong to.
///
/// Events carry this whole, so appraisal needs no register of who exists, and costs the same in
/// a game of ten actors or a million. Many actors may share a name, as all orc soldiers do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actor {
    id: ActorId,
    name: Option<Tag>,
    groups: SmallVec<[Tag; 3]>,
}

impl Actor {
    /// The id of someone who is known by name alone: a figure in a backstory, or in a pinned memory of one who has left the game.
    pub const NAME_ONLY: ActorId = ActorId(u64::MAX >> 1);

    /// A nameless actor in no group.
    pub fn new(id: ActorId) -> Self {
        Self {
            id,
            name: None,
            groups: SmallVec::new(),
        }
    }

    /// This actor under the name by which profiles rate it.
    #[must_use]
    pub fn named(mut self, name: impl Into<Tag>) -> Self {
        self.name = Some(name.into());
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
        if !self.groups.contains(&group) {
            self.groups.push(group);
        }
    }

    /// Ends its membership of `group`.
    pub fn leave(&mut self, group: impl Into<Tag>) {
        let group = group.into();
        self.groups.retain(|known| *known != group);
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
        self.name
    }

    /// The groups that it belongs to.
    #[inline]
    pub fn groups(&self) -> &[Tag] {
        &self.groups
    }
}
