//! Events that wait to be appraised.
//!
//! An appraisal changes only its own character. So it can be put off until something next touches
//! or asks about that character, and all comes out as if it had been made at once.

use std::ops::Range;

use affect_runtime::{CHUNK, EntityId, Id};
use appraisal::Event;
use pathfind::Cell;

use super::agent::Agent;
use super::state::WorldState;

/// The events that someone has yet to appraise.
#[derive(Debug, Default)]
pub(crate) struct EventQueue {
    pub(crate) queued: Vec<QueuedEvent>,
    pub(crate) events: Vec<Event>,
    /// How many are in all inboxes.
    pub(crate) entries: usize,
    /// Of the event that is being announced, those who cannot put it off.
    pub(crate) onlookers: Vec<EntityId>,
}

/// One event of the world.
#[derive(Clone, Debug)]
pub(crate) struct QueuedEvent {
    /// The source and the target, and where they stood.
    pub(crate) parties: [Option<(EntityId, Cell)>; 2],
    /// What it stands for in [`EventQueue::events`], to those who learn who did it.
    pub(crate) signed: Range<usize>,
    /// The same to all others, if it is covert.
    pub(crate) unsigned: Option<Range<usize>>,
}

/// The events that may reach the characters of one chunk.
#[derive(Debug, Default)]
pub(crate) struct Inbox {
    pub(crate) entries: Vec<(EntityId, u32)>,
    /// A bit for each character who has any.
    pub(crate) addressees: u128,
}

pub(crate) fn bit(who: EntityId) -> u128 {
    1 << (who.position() % CHUNK)
}

impl QueuedEvent {
    /// Whether `who` learns who did it; `None` if it perceives nothing.
    pub(crate) fn shows_doer(&self, who: EntityId, state: &WorldState<'_>) -> Option<bool> {
        let (here, sight) = (state.entities[who].cell, state.kind(who).sight);
        let sees = |party: Option<(_, Cell)>| {
            party.is_some_and(|(_, cell)| state.in_view(here, cell, sight))
        };
        let is = |party: Option<(EntityId, _)>| party.is_some_and(|(entity, _)| entity == who);
        let [source, target] = self.parties;
        let sees_source = sees(source);
        (sees_source || sees(target) || self.parties == [None; 2])
            .then(|| self.unsigned.is_none() || is(source) || !is(target) && sees_source)
    }

    pub(crate) fn events(&self, shows_doer: bool) -> Range<usize> {
        match &self.unsigned {
            Some(unsigned) if !shows_doer => unsigned.clone(),
            _ => self.signed.clone(),
        }
    }
}

impl EventQueue {
    /// Has `agent` appraise what it perceives of its `entries`, and says how many events that was.
    pub(crate) fn read(
        &self,
        entries: impl Iterator<Item = (EntityId, u32)>,
        agent: &mut Agent,
        state: &WorldState<'_>,
    ) -> u64 {
        let mut count = 0;
        for (who, queued) in entries {
            let queued = &self.queued[queued as usize];
            let events = queued
                .shows_doer(who, state)
                .map(|shows| queued.events(shows));
            for event in &self.events[events.unwrap_or_default()] {
                agent.character.perceive(event, state.now, &mut ());
                count += 1;
            }
        }
        count
    }

    pub(crate) fn clear(&mut self) {
        self.queued.clear();
        self.events.clear();
        self.entries = 0;
    }
}
