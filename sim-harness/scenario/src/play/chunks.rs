//! What the work on each chunk of entities leaves behind, to be taken up in order afterwards.

use std::ops::Range;

use affect_runtime::{
    CHUNK, EntityId, Id, Lists, RouteScratch, SearchRequest, Workload, for_each_chunk,
};
use affect_trace::Log;
use pathfind::Cell;

use super::agent::{Participants, PendingOutcome};
use super::event_queue::Inbox;
use crate::definition::ids::StatId;

#[derive(Debug, Default)]
pub(crate) struct Chunk {
    entities: Range<usize>,
    pub(crate) log: Log,
    pub(crate) inbox: Inbox,
    pub(crate) deeds: Vec<PendingOutcome>,
    pub(crate) parties: Vec<Participants>,
    pub(crate) emptied: Vec<(StatId, EntityId, Option<EntityId>)>,
    /// Those whose mood an event has changed, with the new one.
    pub(crate) turned: Vec<(EntityId, usize)>,
    /// Those whose stress has something new to show.
    pub(crate) stirred: Vec<EntityId>,
    pub(crate) requests: Vec<SearchRequest>,
    pub(crate) workload: Workload,
}

impl Chunk {
    pub(crate) fn entities(&self) -> impl Iterator<Item = EntityId> + use<> {
        self.entities.clone().map(EntityId::at)
    }
}

#[derive(Debug)]
pub(crate) struct Chunks(pub(crate) Vec<Chunk>);

impl Chunks {
    pub(crate) fn new(entities: usize) -> Self {
        let chunk = |first: usize| Chunk {
            entities: first..entities.min(first + CHUNK),
            ..Chunk::default()
        };
        Self((0..entities.max(1)).step_by(CHUNK).map(chunk).collect())
    }

    pub(crate) fn of(&mut self, entity: EntityId) -> &mut Chunk {
        &mut self.0[entity.position() / CHUNK]
    }

    /// Does `work` on every chunk and its share of `lists`.
    pub(crate) fn work<L: Lists>(&mut self, lists: L, work: impl Fn(&mut Chunk, L) + Sync) {
        for_each_chunk(&mut self.0, lists, &work);
    }

    /// The same, and adds what the chunks note to `log` in their order.
    pub(crate) fn work_logged<L: Lists>(
        &mut self,
        log: &mut Log,
        lists: L,
        work: impl Fn(&mut Chunk, L) + Sync,
    ) {
        if !log.is_listening() {
            return self.work(lists, work);
        }
        for chunk in &mut self.0 {
            chunk.log = log.branch(chunk.entities.start as u64..chunk.entities.end as u64);
        }
        self.work(lists, work);
        for chunk in &mut self.0 {
            log.append(std::mem::take(&mut chunk.log));
        }
    }
}

/// One thread's working memory.
#[derive(Debug, Default)]
pub(crate) struct ThreadScratch {
    pub(crate) thought: affect_character::Scratch,
    pub(crate) routes: RouteScratch,
    pub(crate) sighted: Vec<(EntityId, Cell)>,
}
