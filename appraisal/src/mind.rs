//! One character's own state: who and where it is, and what it feels, expects, remembers and thinks of others.

use affect_core::{ActorId, Feelings, Format, GameTime, Grown, Place, Tag};
use serde::{Deserialize, Deserializer, Serialize};

use crate::concerns::Fulfilments;
use crate::expectations::Expectations;
use crate::habits::Habits;
use crate::memory::Memories;
use crate::relations::Relations;
use crate::response::Alarm;
use crate::social::Social;
use crate::{Actor, EventId, Expectation, Memory, Relationship, Whom};

/// What appraisal keeps for one character. A [`Profile`](crate::Profile) makes and changes it.
///
/// It goes through any serde format, and fits any profile, edited ones included. Its size is bounded
/// by the profile's capacities, apart from relations that the game itself sets.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mind {
    /// 2 once it has `social`.
    format: u32,
    pub(crate) actor: Actor,
    /// Where it is, and since when.
    pub(crate) whereabouts: Option<(Place, GameTime)>,
    pub(crate) feelings: Feelings,
    pub(crate) relations: Relations,
    pub(crate) expectations: Expectations,
    pub(crate) habits: Habits,
    pub(crate) fulfilments: Fulfilments,
    pub(crate) memories: Memories,
    pub(crate) alarm: Option<Box<Alarm>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    social: Option<Box<Social>>,
}

#[derive(Deserialize)]
#[serde(remote = "Mind", rename = "Mind", deny_unknown_fields)]
struct Saved {
    #[serde(deserialize_with = "Format::<2>::number")]
    format: u32,
    actor: Actor,
    whereabouts: Option<(Place, GameTime)>,
    feelings: Feelings,
    relations: Relations,
    expectations: Expectations,
    habits: Habits,
    fulfilments: Fulfilments,
    memories: Memories,
    alarm: Option<Box<Alarm>>,
    #[serde(default)]
    social: Option<Box<Social>>,
}

impl<'de> Deserialize<'de> for Mind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mind = Saved::deserialize(Grown::new(deserializer, &[10]))?;
        Ok(Self {
            format: 1 + u32::from(mind.social.is_some()),
            ..mind
        })
    }
}

impl Mind {
    pub(crate) fn new(actor: Actor, feelings: Feelings) -> Self {
        Self {
            format: 1,
            actor,
            whereabouts: None,
            feelings,
            relations: Relations::default(),
            expectations: Expectations::default(),
            habits: Habits::default(),
            fulfilments: Fulfilments::default(),
            memories: Memories::default(),
            alarm: None,
            social: None,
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
    #[inline]
    pub fn place(&self) -> Option<Place> {
        self.whereabouts.map(|(place, _)| place)
    }

    /// Its signals and mood, for the profile's [`Temperament`](affect_core::Temperament) to change directly.
    pub fn feelings_mut(&mut self) -> &mut Feelings {
        &mut self.feelings
    }

    /// What it hopes for and fears.
    pub fn expectations(&self) -> &[Expectation] {
        &self.expectations.0
    }

    /// Sets a relation, as a [`Valence`](affect_core::Valence) or a whole [`Relationship`], over what the
    /// profile says and what those concerned have earned.
    pub fn set_relation(&mut self, whom: impl Into<Whom>, relationship: impl Into<Relationship>) {
        self.relations.set(whom.into(), relationship.into());
    }

    /// Says who are its `role`, such as its `"beloved"`, in place of any who were. Rules can name a role as they do a character.
    pub fn set_tie(&mut self, role: impl Into<Tag>, actors: &[ActorId]) {
        let (role, ties) = (role.into(), &mut self.social_mut().ties);
        ties.retain(|&(known, _)| known != role);
        ties.extend(actors.iter().map(|&actor| (role, actor)));
    }

    /// Keeps the memory of `event` for ever, and says whether it has one.
    pub fn pin(&mut self, event: EventId) -> bool {
        self.set_pinned(event, true)
    }

    /// Lets it fade again, by its age, and says whether it has one.
    pub fn unpin(&mut self, event: EventId) -> bool {
        self.set_pinned(event, false)
    }

    /// Drops the memories that `is_unwanted` picks, pinned or not, and says how many.
    pub fn forget(&mut self, mut is_unwanted: impl FnMut(&Memory) -> bool) -> usize {
        let before = self.memories.kept().len();
        self.memories
            .kept_mut()
            .retain(|memory| !is_unwanted(memory));
        before - self.memories.kept().len()
    }

    /// Drops all that it keeps about `actor`, who has left the game for good. Pinned memories stay,
    /// and know them [by name alone](Actor::NAME_ONLY).
    pub fn forget_actor(&mut self, actor: ActorId) {
        self.relations.forget(actor);
        self.social
            .iter_mut()
            .for_each(|social| social.forget(actor));
        self.expectations.forget(actor, &mut self.feelings);
        self.memories.forget_actor(actor);
        self.alarm.iter_mut().for_each(|alarm| alarm.forget(actor));
    }

    #[inline]
    pub(crate) fn social(&self) -> Option<&Social> {
        self.social.as_deref()
    }

    pub(crate) fn social_mut(&mut self) -> &mut Social {
        self.format = 2;
        self.social.get_or_insert_default()
    }

    fn set_pinned(&mut self, event: EventId, is_pinned: bool) -> bool {
        let parts = self
            .memories
            .kept_mut()
            .iter_mut()
            .filter(|memory| memory.event.id() == event);
        parts.map(|memory| memory.is_pinned = is_pinned).count() > 0
    }
}
