//! A character's bounded store of memories, and of the events that it has already counted.

use std::collections::VecDeque;

use affect_core::wide::Wide;
use affect_core::{ActorId, GameTime};
use serde::{Deserialize, Serialize};

use super::{Gist, Memory, Remembering};
use crate::Event;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub(crate) struct Memories {
    /// Oldest first. The weakest is most often near the front, so a ring moves little to drop it.
    /// Whoever changes a memory's [`Gist`], or the list, must then [`reindex`](Self::reindex).
    pub(crate) kept: VecDeque<Memory>,
    /// The latest events, kept or not, so that one too slight to remember still counts only once.
    counted: Vec<Wide>,
    /// Where in `counted` the next one goes.
    next: u8,
    /// Of each that is kept. Among many characters, looking through the memories themselves would miss the cache.
    #[serde(skip)]
    gists: Vec<Gist>,
    /// No event that is kept or counted has a greater key. Most games count their ids upwards.
    #[serde(skip)]
    greatest: u64,
}

#[derive(Deserialize)]
struct Stored {
    kept: VecDeque<Memory>,
    counted: Vec<Wide>,
    next: u8,
}

impl From<Stored> for Memories {
    fn from(
        Stored {
            kept,
            counted,
            next,
        }: Stored,
    ) -> Self {
        let keys = kept.iter().map(|memory| key(&memory.event));
        Self {
            greatest: keys
                .chain(counted.iter().map(|key| key.0))
                .max()
                .unwrap_or(0),
            gists: kept.iter().map(Memory::gist).collect(),
            kept,
            counted,
            next,
        }
    }
}

impl PartialEq for Memories {
    fn eq(&self, other: &Self) -> bool {
        (&self.kept, &self.counted, self.next) == (&other.kept, &other.counted, other.next)
    }
}

impl Memories {
    const COUNTED: usize = 64;

    pub(crate) fn reindex(&mut self) {
        self.gists.clear();
        self.gists.extend(self.kept.iter().map(Memory::gist));
    }

    pub(crate) fn position(&self, event: &Event) -> Option<usize> {
        self.gists
            .iter()
            .position(|gist| gist.event == event.id && gist.part == event.part())
    }

    pub(crate) fn has_counted(&self, event: &Event) -> bool {
        key(event) <= self.greatest
            && (self.counted.contains(&Wide(key(event))) || self.position(event).is_some())
    }

    pub(crate) fn count(&mut self, event: &Event) {
        self.greatest = self.greatest.max(key(event));
        match self.counted.get_mut(usize::from(self.next)) {
            Some(oldest) => *oldest = Wide(key(event)),
            None => self.counted.push(Wide(key(event))),
        }
        self.next = ((usize::from(self.next) + 1) % Self::COUNTED) as u8;
    }

    /// Whether there was room, or one that is weaker and not pinned made some.
    pub(crate) fn keep(
        &mut self,
        memory: Memory,
        remembering: &Remembering,
        now: GameTime,
    ) -> bool {
        debug_assert!(
            self.kept
                .iter()
                .map(Memory::gist)
                .eq(self.gists.iter().copied())
        );
        if !self
            .gists
            .iter()
            .all(|old| remembering.keeps_gist(old, now))
        {
            self.kept.retain(|old| remembering.keeps(old, now));
            self.gists.retain(|old| remembering.keeps_gist(old, now));
        }
        let gist = memory.gist();
        // More than once only after an edit has lowered the capacity.
        while self.kept.len() >= remembering.capacity {
            let loose = self
                .gists
                .iter()
                .enumerate()
                .filter(|(_, old)| !old.is_pinned);
            let weakest = loose
                .map(|(position, old)| (position, old.strength(now)))
                .min_by(|a, b| a.1.get().total_cmp(&b.1.get()));
            let Some((position, _)) =
                weakest.filter(|&(_, weakest)| gist.is_pinned || weakest <= gist.strength(now))
            else {
                return false;
            };
            self.kept.remove(position);
            self.gists.remove(position);
        }
        self.greatest = self.greatest.max(key(&memory.event));
        self.kept.push_back(memory);
        self.gists.push(gist);
        true
    }

    /// Drops the weakest until there are no more than `room`. Pinned ones go after the rest, and `is_dearest` ones last.
    pub(crate) fn trim(
        &mut self,
        room: usize,
        is_dearest: impl Fn(&Memory) -> bool,
        now: GameTime,
    ) {
        let Some(excess @ 1..) = self.kept.len().checked_sub(room) else {
            return;
        };
        let worth = |position: &usize| {
            let memory = &self.kept[*position];
            (
                is_dearest(memory),
                memory.is_pinned,
                memory.gist().strength(now).get().to_bits(),
            )
        };
        let mut positions = Vec::from_iter(0..self.kept.len());
        positions.sort_by_cached_key(worth);
        positions[..excess].sort_unstable();
        for &position in positions[..excess].iter().rev() {
            self.kept.remove(position);
        }
        self.reindex();
    }

    /// A pinned memory stays, and knows them by name alone.
    pub(crate) fn forget_actor(&mut self, actor: ActorId) {
        self.kept.retain_mut(|memory| {
            let involved = memory
                .event
                .actors_mut()
                .filter(|known| known.id() == actor);
            involved.map(|known| known.lose_id()).count() == 0 || memory.is_pinned
        });
        self.reindex();
    }
}

/// In 63 bits, for formats that have only signed integers.
fn key(event: &Event) -> u64 {
    let mixed = event
        .id
        .0
        .wrapping_add(u64::from(event.part()).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (mixed ^ (mixed >> 63).wrapping_mul(0x2545_f491_4f6c_dd1d)) & (u64::MAX >> 1)
}
