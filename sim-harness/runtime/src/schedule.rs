//! When each character takes its next turn, under a focus or a budget. Without either, the clock alone says so.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::focus::Focus;
use crate::ids::{EntityId, Id};

/// One character's turns, in ticks. Saves hold it as it is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Turns {
    pub(crate) last: u64,
    /// Until it is queued, the soonest that it has asked for.
    pub(crate) next: u64,
    /// Not while it is new, or in the middle of its turn.
    pub(crate) is_queued: bool,
    /// How many ticks since the last have been [made up](crate::Population::make_up_time) already.
    pub(crate) made_up: u64,
    pub(crate) is_far: bool,
    /// How many in a row have left it with no action.
    pub(crate) idle: u8,
    pub(crate) walk: Option<UnseenWalk>,
}

/// What one out of focus goes on with until its next turn.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct UnseenWalk {
    /// Units a second.
    pub(crate) speed: f32,
    /// How far it may go.
    pub(crate) length: f32,
}

impl Turns {
    /// For one who has had none.
    pub(crate) fn new(clock: &Clock, is_far: bool) -> Self {
        Self {
            last: clock.ticks,
            next: u64::MAX,
            is_queued: false,
            made_up: 0,
            is_far,
            idle: 0,
            walk: None,
        }
    }

    /// The first tick that it may have. A turn counts as a whole one, so two are never closer than that.
    pub(crate) fn earliest(&self, clock: &Clock) -> u64 {
        match self.last < clock.ticks {
            true => clock.ticks.max(self.last + u64::from(clock.stagger)),
            false => clock.ticks,
        }
    }

    /// Makes its next turn come as soon as that of one in focus would, and says whether that is sooner.
    pub(crate) fn bring_forward(&mut self, who: EntityId, clock: &Clock) -> bool {
        let soonest = clock.own_tick(who, self.earliest(clock)).min(self.next);
        std::mem::replace(&mut self.next, soonest) != soonest
    }

    pub(crate) fn is_sound(&self) -> bool {
        let is_sound = |number| (0.0..=1e12).contains(&number);
        self.walk
            .is_none_or(|walk| is_sound(walk.speed) && is_sound(walk.length))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    pub(crate) focus: Option<Focus>,
    pub(crate) budget: Option<u32>,
    /// The [`period`](Self::period) that the queues were filled for.
    pub(crate) filled_for: Option<u64>,
    /// Those who have yet to be queued.
    pub(crate) newcomers: Vec<EntityId>,
    /// For those in focus, and for the others. An entry counts only while its character's [`Turns`] agree.
    queues: [BinaryHeap<Reverse<(u64, EntityId)>>; 2],
}

impl Schedule {
    /// How many turns in focus make a far turn. `None` if there is neither a focus nor a budget.
    pub(crate) fn period(&self, clock: &Clock) -> Option<u64> {
        let turns = |focus: &Focus| focus.far_turn.as_nanos() / clock.turn().as_nanos().max(1);
        match &self.focus {
            Some(focus) => Some(turns(focus).clamp(1, u32::MAX.into()) as u64),
            None => self.budget.map(|_| 1),
        }
    }

    #[inline]
    pub(crate) fn is_kept(&self) -> bool {
        self.filled_for.is_some()
    }

    /// When `who` is due in any case. Far turns are spread evenly over their period, whatever the population.
    pub(crate) fn regular_turn(
        &self,
        who: EntityId,
        is_far: bool,
        from: u64,
        clock: &Clock,
    ) -> u64 {
        let period = self.filled_for.filter(|_| is_far).unwrap_or(1);
        // The golden ratio.
        let phase = (u64::from((who.position() as u32).wrapping_mul(0x9E37_79B9)) * period) >> 32;
        let (first, stagger) = (clock.own_tick(who, from), u64::from(clock.stagger));
        first + (phase + period - first / stagger % period) % period * stagger
    }

    pub(crate) fn queue(&mut self, who: EntityId, turns: &mut Turns) {
        turns.is_queued = true;
        self.queues[usize::from(turns.is_far)].push(Reverse((turns.next, who)));
    }

    /// The entry that has been due the longest at `tick`, and of those the one for the first slot.
    pub(crate) fn pop_due(&mut self, is_far: bool, tick: u64) -> Option<(u64, EntityId)> {
        let queue = &mut self.queues[usize::from(is_far)];
        queue.peek().filter(|first| first.0.0 <= tick)?;
        queue.pop().map(|first| first.0)
    }

    /// How many entries there are, those that no longer count too.
    pub(crate) fn entries(&self) -> usize {
        self.queues.iter().map(BinaryHeap::len).sum()
    }

    pub(crate) fn clear(&mut self) {
        self.filled_for = None;
        self.newcomers.clear();
        self.queues.iter_mut().for_each(BinaryHeap::clear);
    }
}
