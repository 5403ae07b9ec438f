//! A character's bounded store of memories, and of the events that it has already counted.

use std::collections::VecDeque;

use affect_core::{ActorId, GameTime};
use serde::{Deserialize, Serialize};

use super::{Memory, Remembering};
use crate::Event;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memories {
    /// Oldest first. The weakest is most often near the front, so a ring moves little to drop it.
    pub(crate) kept: VecDeque<Memory>,
    /// The latest events, kept or not, so that one too slight to remember still counts only once.
    counted: Vec<u64>,
    /// Where in `counted` the next one goes.
    next: u8,
}

impl Memories {
    const COUNTED: usize = 64;

    pub(crate) fn position(&self, event: &Event) -> Option<usize> {
        self.kept
            .iter()
            .position(|memory| memory.event.id == event.id && memory.event.part == event.part)
    }

    pub(crate) fn has_counted(&self, event: &Event) -> bool {
        self.counted.contains(&key(event)) || self.position(event).is_some()
    }

    pub(crate) fn count(&mut self, event: &Event) {
        match self.counted.get_mut(usize::from(self.next)) {
            Some(oldest) => *oldest = key(event),
            None => self.counted.push(key(event)),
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
        self.kept.retain(|old| remembering.keeps(old, now));
        // More than once only after an edit has lowered the capacity.
        while self.kept.len() >= remembering.capacity {
            let loose = self
                .kept
                .iter()
                .enumerate()
                .filter(|(_, old)| !old.is_pinned);
            let weakest = loose
                .map(|(position, old)| (position, old.strength(now.into())))
                .min_by(|a, b| a.1.get().total_cmp(&b.1.get()));
            match weakest
                .filter(|&(_, weakest)| memory.is_pinned || weakest <= memory.strength(now.into()))
            {
                Some((position, _)) => drop(self.kept.remove(position)),
                None => return false,
            }
        }
        self.kept.push_back(memory);
        true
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
    }
}

/// In 63 bits, for formats that have only signed integers.
fn key(event: &Event) -> u64 {
    let mixed = event
        .id
        .0
        .wrapping_add(u64::from(event.part).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (mixed ^ (mixed >> 63).wrapping_mul(0x2545_f491_4f6c_dd1d)) & (u64::MAX >> 1)
}
