//! Saving a character, and restoring it against a definition that may have been edited since.

use std::fmt;
use std::time::Duration;

use affect_core::{Emotion, Format, Grown, Name, Tag, Vocabulary};
use appraisal::{Event, Mind};
use behavior_tree::Blackboard;
use pathfind::Impressions;
use rand::Rng;
use serde::{Deserialize, Deserializer, Serialize};

use crate::archetype::Archetype;
use crate::body::Body;
use crate::brains::BrainState;
use crate::character::Character;
use crate::running::Running;

/// A [`Character`]'s state without its definition, for any serde format, binary ones included.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct SavedCharacter(Saved);

impl<'de> Deserialize<'de> for SavedCharacter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(Grown::new(deserializer, &[8])).map(Self)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "SavedCharacter", deny_unknown_fields)]
struct Saved {
    #[serde(deserialize_with = "Format::<2>::number")]
    format: u32,
    mind: Mind,
    impressions: Impressions,
    blackboard: Blackboard,
    /// Each with the mood that it was listed under.
    brains: Vec<(Name, BrainState)>,
    active: Option<usize>,
    /// The definition's own emotions and groups, by which to tell what an edit changed.
    emotions: Vec<Name>,
    groups: Vec<Tag>,
    #[serde(default, skip_serializing_if = "Added::is_empty")]
    added: Added,
}

/// What format 2 added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Added {
    /// The definition's.
    backstory: Vec<Event>,
    /// Each action's position among the leaves of the active brain, and its name.
    running: Vec<(usize, Tag)>,
}

impl Added {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl SavedCharacter {
    /// Whose state it is.
    pub fn id(&self) -> affect_core::ActorId {
        self.0.mind.actor().id()
    }
}

/// Saved state that an edited definition has no place for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dropped {
    /// The character felt this emotion, which is no longer declared.
    Emotion(Name),
    /// The brain for this mood was removed or changed in more than numbers, and starts afresh. Actions that it was
    /// running when saved are not halted, so the game should stop them.
    Brain(Name),
    /// Emotion maps, or the visited area, that the routing no longer keeps or has no room for.
    Impressions(pathfind::Dropped),
    /// Stress or fatigue from stressors or reservoirs that are no longer declared.
    #[non_exhaustive]
    Stress {},
    /// So many memories: the weakest, for which there is no longer room, and those of a backstory that was removed.
    Memories(usize),
    /// So many earned relations, the faintest, for which there is no longer room.
    Relations(usize),
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Emotion(name) => write!(f, "the emotion `{name}` is no longer declared"),
            Self::Brain(mood) => write!(
                f,
                "the brain for the mood `{mood}` has changed and starts afresh"
            ),
            Self::Memories(count) => write!(
                f,
                "the profile no longer has a place for {count} of its memories"
            ),
            Self::Relations(count) => write!(
                f,
                "the profile no longer has room for {count} of its earned relations"
            ),
            Self::Stress {} => f.write_str("some stressors or reservoirs are no longer declared"),
            Self::Impressions(_) => {
                f.write_str("some impressions of places no longer fit the routing")
            }
        }
    }
}

impl Character {
    /// The character's state, to store with the game's own.
    pub fn save(&self) -> SavedCharacter {
        let profile = self.archetype.profile();
        let built_in = Vocabulary::default();
        let declared = profile
            .temperament()
            .vocabulary()
            .iter()
            .filter(|&(_, emotion)| built_in.name(emotion).is_none());
        let moods = self
            .archetype
            .deciders()
            .iter()
            .map(|decider| decider.mood.clone());
        let first = self.first_active_leaf().unwrap_or(0);
        let added = Added {
            backstory: profile.backstory().cloned().collect(),
            running: self
                .doing()
                .map(|leaf| (leaf.index() - first, leaf.name().tag()))
                .collect(),
        };
        SavedCharacter(Saved {
            format: if added.is_empty() { 1 } else { 2 },
            added,
            mind: self.mind.clone(),
            impressions: self.impressions.clone(),
            blackboard: self.blackboard.clone(),
            brains: moods.zip(self.brains.iter().cloned()).collect(),
            active: self.active,
            emotions: declared.map(|(name, _)| Name::new(name)).collect(),
            groups: profile.groups().iter().map(Name::tag).collect(),
        })
    }

    /// Moves a live character to an `edited` archetype, as [`restore`](Self::restore) does for a saved one.
    /// If the running brain changed, its actions are halted through `body`, which is still bound to the old leaves.
    pub fn adapt(
        &mut self,
        edited: &Archetype,
        now: Duration,
        body: &mut impl Body,
        rng: &mut impl Rng,
    ) -> Vec<Dropped> {
        let (mut adapted, mut dropped) = Self::restore(edited, self.save());
        if self.active.is_some() && adapted.active.is_none() {
            self.halt(now, body, rng);
            (adapted, dropped) = Self::restore(edited, self.save());
        }
        *self = adapted;
        dropped
    }

    /// The character that was saved, and whatever `archetype` no longer has a place for.
    ///
    /// Against the same definition it goes on exactly as if it had never been saved. Against an edited
    /// one, feelings, relations, memories, emotion maps and the blackboard carry over by name, and a brain restarts only if more than its numbers changed.
    pub fn restore(
        archetype: &Archetype,
        SavedCharacter(saved): SavedCharacter,
    ) -> (Self, Vec<Dropped>) {
        let Saved {
            mut mind,
            mut impressions,
            mut blackboard,
            ..
        } = saved;
        let mut dropped = Vec::new();
        let profile = archetype.profile();

        for name in saved.emotions.iter().filter(|name| {
            profile
                .temperament()
                .vocabulary()
                .find(name.as_str())
                .is_none()
        }) {
            let (gone, mut was_felt) = (Emotion::named(name.as_str()), false);
            mind.feelings_mut().retain(|emotion| {
                was_felt |= emotion == gone;
                emotion != gone
            });
            dropped.extend(was_felt.then(|| Dropped::Emotion(name.clone())));
        }

        let lost = profile.adapt(&mut mind, &saved.added.backstory);
        dropped.extend((lost.memories > 0).then_some(Dropped::Memories(lost.memories)));
        dropped.extend((lost.relations > 0).then_some(Dropped::Relations(lost.relations)));
        let had_more = profile.strain(&mut mind, Duration::ZERO).adapt();
        dropped.extend(had_more.then_some(Dropped::Stress {}));

        let lost = impressions.adapt(archetype.routing());
        dropped.extend((!lost.is_empty()).then_some(Dropped::Impressions(lost)));

        // Groups that were joined or left during play stay so; only the edit applies.
        let groups: Vec<Tag> = profile.groups().iter().map(Name::tag).collect();
        saved
            .groups
            .iter()
            .filter(|group| !groups.contains(group))
            .for_each(|&group| mind.actor_mut().leave(group));
        groups
            .iter()
            .filter(|group| !saved.groups.contains(group))
            .for_each(|&group| mind.actor_mut().join(group));

        let mut unclaimed: Vec<_> = saved.brains.into_iter().enumerate().collect();
        let (mut brains, mut active) = (Vec::new(), None);
        for decider in archetype.deciders() {
            let fresh = decider.brain.new_state(&mut blackboard);
            for (_, (_, state)) in unclaimed
                .iter_mut()
                .filter(|(_, (mood, _))| *mood == decider.mood)
            {
                decider.brain.retune(state);
            }
            // Two moods' networks may differ only in their numbers, and so fit each other's state.
            let fitting = unclaimed
                .iter()
                .enumerate()
                .filter(|(_, (_, (_, state)))| decider.brain.fits(state));
            let fitting = fitting
                .min_by_key(|(_, (_, (mood, _)))| *mood != decider.mood)
                .map(|(position, _)| position);
            let fitting = fitting.map(|position| unclaimed.remove(position));
            if fitting
                .as_ref()
                .is_some_and(|&(position, _)| Some(position) == saved.active)
            {
                active = Some(brains.len());
            }
            brains.push(fitting.map_or(fresh, |(_, (_, state))| state));
        }
        dropped.extend(
            unclaimed
                .into_iter()
                .map(|(_, (mood, _))| Dropped::Brain(mood)),
        );
        let leaves = active.map_or(0..0, |active| archetype.deciders()[active].leaves.clone());
        (
            Self {
                running: Running::restore(&saved.added.running, &archetype.leaves()[leaves]),
                archetype: archetype.clone(),
                mind,
                impressions,
                blackboard,
                brains,
                active,
            },
            dropped,
        )
    }
}
