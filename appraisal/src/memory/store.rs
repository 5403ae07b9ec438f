//! A character's bounded store of memories, and of the events that it has already counted.

use std::f32::consts::LOG2_E;

use affect_core::wide::Wide;
use affect_core::{ActorId, GameTime, Intensity};
use serde::{Deserialize, Serialize};

use super::{Memory, Remembering};
use crate::{Actor, Event, bounded};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub(crate) struct Memories {
    /// Oldest first.
    kept: Vec<Memory>,
    /// The latest events, kept or not, so that one too slight to remember still counts only once.
    counted: Vec<Wide>,
    /// Where in `counted` the next one goes.
    next: u8,
    #[serde(skip)]
    bar: Bar,
    /// No event that is kept or counted has a greater key. Most games count their ids upwards.
    #[serde(skip)]
    greatest: u64,
}

/// Until `until`, every memory that is not pinned is stronger than `strength`.
/// It spares a full store from looking through them for each slight event.
#[derive(Clone, Copy, Debug, Default)]
struct Bar {
    strength: f32,
    until: GameTime,
}

#[derive(Deserialize)]
struct Stored {
    kept: Vec<Memory>,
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
            bar: Bar::default(),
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

    #[inline]
    pub(crate) fn kept(&self) -> &[Memory] {
        &self.kept
    }

    pub(crate) fn kept_mut(&mut self) -> &mut Vec<Memory> {
        self.bar = Bar::default();
        &mut self.kept
    }

    pub(crate) fn position(&self, event: &Event) -> Option<usize> {
        self.kept.iter().position(|memory| {
            memory.event.id() == event.id() && memory.event.part() == event.part()
        })
    }

    pub(crate) fn has_counted(&self, event: &Event) -> bool {
        let key = key(event);
        // Without an early exit, and by their low halves, it compares four at once.
        let is_recent = || {
            let keys = self.counted.iter();
            keys.fold(false, |is, old| is | (old.0 as u32 == key as u32))
                && self.counted.contains(&Wide(key))
        };
        key <= self.greatest && (is_recent() || self.position(event).is_some())
    }

    pub(crate) fn count(&mut self, event: &Event) {
        self.greatest = self.greatest.max(key(event));
        match self.counted.get_mut(usize::from(self.next)) {
            Some(oldest) => *oldest = Wide(key(event)),
            None => self.counted.push(Wide(key(event))),
        }
        self.next = ((usize::from(self.next) + 1) % Self::COUNTED) as u8;
    }

    /// Whether a new memory of this `importance` is worth making. If not, [`keep`](Self::keep) would change nothing:
    /// those that are stronger than one above the floor have not faded away either.
    #[inline]
    pub(crate) fn may_keep(
        &self,
        importance: Intensity,
        remembering: &Remembering,
        now: GameTime,
    ) -> bool {
        let is_outdone = self.kept.len() >= remembering.capacity
            && importance.get() < self.bar.strength
            && now <= self.bar.until;
        importance.get() >= remembering.floor && !is_outdone
    }

    /// Whether there was room, or one that is weaker and not pinned made some.
    pub(crate) fn keep(
        &mut self,
        memory: Memory,
        remembering: &Remembering,
        now: GameTime,
    ) -> bool {
        self.kept_mut().retain(|old| remembering.keeps(old, now));
        // More than once only after an edit has lowered the capacity.
        while self.kept.len() >= remembering.capacity {
            let Some((position, weakest)) = self.weakest(now) else {
                return false;
            };
            // In a hundredth of its S a memory loses a hundredth, and the other is for rounding.
            let briefest = self
                .kept
                .iter()
                .fold(memory.lasts, |least, old| least.min(old.lasts));
            self.bar = Bar {
                strength: weakest * 0.98,
                until: GameTime::from_nanos(
                    now.as_nanos().saturating_add(briefest.as_nanos() / 100),
                ),
            };
            if !memory.is_pinned && memory.strength_at(now).get() < weakest {
                return false;
            }
            self.kept.remove(position);
        }
        self.greatest = self.greatest.max(key(&memory.event));
        bounded::push(&mut self.kept, memory, remembering.capacity);
        true
    }

    /// The position and strength of the weakest that is not pinned.
    fn weakest(&self, now: GameTime) -> Option<(usize, f32)> {
        const PINNED: f32 = 2.0;
        let fading = |old: &Memory| match old.is_pinned {
            true => (PINNED, 0.0),
            false => (old.importance.get(), old.wear(now) * LOG2_E),
        };
        let strength = |old: &Memory| match old.is_pinned {
            true => PINNED,
            false => old.strength_at(now).get(),
        };
        bounded::weakest(&self.kept, fading, strength).filter(|&(_, least)| least < PINNED)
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
                memory.strength_at(now).get().to_bits(),
            )
        };
        let mut positions = Vec::from_iter(0..self.kept.len());
        positions.sort_by_cached_key(worth);
        positions[..excess].sort_unstable();
        for &position in positions[..excess].iter().rev() {
            self.kept.remove(position);
        }
    }

    /// A pinned memory stays, and knows them by name alone.
    pub(crate) fn forget_actor(&mut self, actor: ActorId) {
        self.kept.retain_mut(|memory| {
            let is_involved = memory.event.actors().any(|known| known.id() == actor);
            if is_involved && memory.is_pinned {
                let known = memory.event.actors_mut();
                known
                    .filter(|known| known.id() == actor)
                    .for_each(Actor::lose_id);
            }
            !is_involved || memory.is_pinned
        });
    }
}

/// In 63 bits, for formats that have only signed integers.
fn key(event: &Event) -> u64 {
    let mixed = event
        .id()
        .0
        .wrapping_add(u64::from(event.part()).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (mixed ^ (mixed >> 63).wrapping_mul(0x2545_f491_4f6c_dd1d)) & (u64::MAX >> 1)
}
