//! What the work on each chunk of slots leaves behind.
//!
//! The slots are cut into chunks of a fixed width. Work on a chunk changes only its own characters and leaves
//! all else that comes of it in the chunk, to be taken up in order afterwards. So no result depends on the threads.

use affect_core::{Emotion, Place};
use affect_trace::{Fact, Log};
use pathfind::Cell;

use crate::command::Command;
use crate::facing::Facing;
use crate::ids::{EntityId, Id};
use crate::output::Cue;
use crate::path::RouteScratch;
use crate::roster::Roster;
use crate::search_budget::{Allowance, SearchRequest};

/// Enough slots to be worth handing to a thread, and few enough to have a bit each in one number.
pub const CHUNK: usize = u128::BITS as usize;

#[derive(Debug, Default)]
pub(crate) struct Chunk {
    /// It is among those that the next step looks at for commands and cues.
    pub(crate) has_news: bool,
    pub(crate) log: Log,
    /// The events that may reach its characters.
    pub(crate) inbox: Vec<Delivery>,
    pub(crate) addressees: Slots,
    pub(crate) moves: Vec<Move>,
    /// Those whose mood has changed, with the new one.
    pub(crate) turned: Vec<(EntityId, usize)>,
    /// Those who show another contagious emotion, or more or less of it.
    pub(crate) shown: Vec<(EntityId, Option<(Emotion, f32)>)>,
    /// Those whose stress has something new to show.
    pub(crate) unshown: Vec<EntityId>,
    pub(crate) requests: Vec<SearchRequest>,
    pub(crate) allowance: Allowance,
    pub(crate) halts: Vec<Command>,
    pub(crate) cues: Vec<Cue>,
    /// Those with a command that the game has not been given.
    pub(crate) starters: Slots,
    /// Those whose feelings may call for a cue.
    pub(crate) stirred: Slots,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Delivery {
    pub(crate) who: EntityId,
    /// The event's position in the queue, and in the lowest bit whether it is heard. A crowd has millions of these.
    news: u32,
}

impl Delivery {
    pub(crate) fn new(who: EntityId, event: usize, is_heard: bool) -> Self {
        Self {
            who,
            news: (event as u32) << 1 | u32::from(is_heard),
        }
    }

    pub(crate) fn event(self) -> usize {
        (self.news >> 1) as usize
    }

    pub(crate) fn is_heard(self) -> bool {
        self.news & 1 == 1
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub(crate) who: EntityId,
    pub(crate) to: Place,
    pub(crate) facing: Facing,
    pub(crate) is_crouching: bool,
}

impl Move {
    #[inline]
    pub(crate) fn apply(self, roster: &mut Roster, log: &mut Log) {
        let entity = &mut roster.entities[self.who];
        entity.facing = self.facing;
        if entity.place != self.to && log.hears(entity.actor.id()) {
            log.note(entity.actor.id(), || Fact::Moved {
                to: Cell::at(self.to),
                is_crouching: self.is_crouching,
            });
        }
        roster.put(self.who, self.to);
    }
}

/// A set of one chunk's slots.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slots(u128);

impl Slots {
    /// One in every `step`, from the one at `first`.
    #[inline]
    pub(crate) fn every(step: usize, first: usize) -> Self {
        match step {
            1 => Self(u128::MAX),
            _ => Self(
                (first..CHUNK)
                    .step_by(step)
                    .fold(0, |bits, at| bits | 1 << at),
            ),
        }
    }

    /// Those of `ascending` who are in the chunk at `position`.
    pub(crate) fn among(ascending: &[EntityId], position: usize) -> Self {
        let first = ascending.partition_point(|who| who.position() / CHUNK < position);
        let own = ascending[first..]
            .iter()
            .take_while(|who| who.position() / CHUNK == position);
        Self(own.fold(0, |bits, who| bits | 1 << (who.position() % CHUNK)))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn insert(&mut self, who: EntityId) {
        self.0 |= 1 << (who.position() % CHUNK);
    }

    /// Says whether it was there.
    pub(crate) fn remove(&mut self, who: EntityId) -> bool {
        let (before, bit) = (self.0, 1 << (who.position() % CHUNK));
        self.0 &= !bit;
        before != self.0
    }

    /// Empties the set of the chunk at `position`, in order.
    pub(crate) fn drain(&mut self, position: usize) -> impl Iterator<Item = EntityId> + use<> {
        let mut bits = std::mem::take(&mut self.0);
        std::iter::from_fn(move || {
            let offset = bits.trailing_zeros() as usize;
            bits &= bits.checked_sub(1)?;
            Some(EntityId::at(position * CHUNK + offset))
        })
    }
}

/// The `items` at these `positions`, which ascend.
#[inline]
pub(crate) fn picked<I: Iterator>(
    mut items: I,
    positions: &[usize],
) -> impl Iterator<Item = I::Item> {
    let mut next = 0;
    positions
        .iter()
        .map_while(move |&at| items.nth(at - std::mem::replace(&mut next, at + 1)))
}

/// One thread's working memory.
#[derive(Debug, Default)]
pub struct ThreadScratch {
    pub(crate) thought: affect_character::Scratch,
    pub(crate) routes: RouteScratch,
    /// Those in view, each with its distance.
    pub(crate) seen: Vec<(EntityId, f32)>,
}
