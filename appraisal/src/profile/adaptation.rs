//! Fitting a mind to a profile that has been edited.

use affect_core::GameTime;

use super::Profile;
use crate::{Event, Mind};

/// What a mind lost in being fitted to an edited profile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapted {
    /// How many memories there was no room for, or were of a backstory that is gone.
    pub memories: usize,
    /// How many earned relations there was no room for.
    pub relations: usize,
}

impl Profile {
    /// The events of the backstory, without the character's own part in them. [`adapt`](Self::adapt) tells an edit by these.
    pub fn backstory(&self) -> impl Iterator<Item = &Event> {
        self.backstory.iter().map(|memory| &memory.event)
    }

    /// Fits `mind` to this profile's capacities and backstory. `earlier` is the [backstory](Self::backstory) of the profile that it had.
    ///
    /// What has not been edited stays as it is, even a memory that the character has since been made to forget.
    pub fn adapt(&self, mind: &mut Mind, earlier: &[Event]) -> Adapted {
        let now = mind
            .memories
            .kept()
            .iter()
            .map(|memory| memory.learned)
            .max()
            .unwrap_or_default();
        let is_still_told = |event: &Event| self.backstory().any(|told| told.id() == event.id());
        let lasted = |mind: &Mind| {
            let kept = mind.memories.kept().iter();
            kept.filter(|memory| {
                self.remembering.keeps(memory, now) && !is_still_told(&memory.event)
            })
            .count()
        };
        let before = lasted(mind);

        for old in earlier
            .iter()
            .filter(|&old| self.backstory().all(|told| told != old))
        {
            mind.forget(|memory| memory.event.id() == old.id());
        }
        let known: Vec<_> = self
            .backstory()
            .filter(|told| mind.memories.position(told).is_some())
            .collect();
        let is_new = |told: &Event| !earlier.contains(told) && !known.contains(&told);
        let room = self
            .remembering
            .capacity
            .saturating_sub(self.backstory().filter(|told| is_new(told)).count());
        mind.memories
            .trim(room, |memory| is_still_told(&memory.event), now);
        self.plant_backstory(mind, is_new);
        mind.habits.sort(&self.habituation);
        Adapted {
            memories: before.saturating_sub(lasted(mind)),
            relations: mind.relations.trim(&self.bonding),
        }
    }

    pub(super) fn plant_backstory(&self, mind: &mut Mind, is_wanted: impl Fn(&Event) -> bool) {
        for memory in self
            .backstory
            .iter()
            .filter(|memory| is_wanted(&memory.event))
        {
            let event = memory.event(&mind.actor);
            self.plant(mind, &event, memory.importance, true, GameTime::START);
        }
    }
}
