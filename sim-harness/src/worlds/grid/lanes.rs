//! Sharing out a tick's work, so that no result depends on how many threads there are.
//!
//! The pieces are cut into lanes of a fixed width. Work on a lane changes only its own pieces and
//! leaves all else that comes of it in the lane, to be taken up in order afterwards.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pathfind::Cell;

use super::ids::{Id, PieceId, StatId};
use super::legs::Wayfinder;
use super::log::Log;
use super::mail::Inbox;
use super::resolve::Cast;
use super::searches::Ticket;
use super::work::Deed;
use super::workload::Workload;

/// Enough pieces to be worth handing to a thread, and as many as an [`Inbox`] has bits for.
pub(super) const WIDTH: usize = u128::BITS as usize;

#[derive(Debug, Default)]
pub(super) struct Lane {
    pieces: Range<usize>,
    pub(super) log: Log,
    pub(super) inbox: Inbox,
    pub(super) deeds: Vec<Deed>,
    pub(super) casts: Vec<Cast>,
    pub(super) emptied: Vec<(StatId, PieceId, Option<PieceId>)>,
    /// Those whose mood an event has changed, with the new one.
    pub(super) turned: Vec<(PieceId, usize)>,
    /// Those whose stress has something new to show.
    pub(super) stirred: Vec<PieceId>,
    pub(super) tickets: Vec<Ticket>,
    pub(super) workload: Workload,
}

impl Lane {
    pub(super) fn pieces(&self) -> impl Iterator<Item = PieceId> + use<> {
        self.pieces.clone().map(PieceId::at)
    }
}

#[derive(Debug)]
pub(super) struct Lanes(pub(super) Vec<Lane>);

impl Lanes {
    pub(super) fn new(pieces: usize) -> Self {
        let lane = |first: usize| Lane {
            pieces: first..pieces.min(first + WIDTH),
            ..Lane::default()
        };
        Self((0..pieces.max(1)).step_by(WIDTH).map(lane).collect())
    }

    pub(super) fn of(&mut self, piece: PieceId) -> &mut Lane {
        &mut self.0[piece.position() / WIDTH]
    }

    /// Does `work` on every lane and its share of `lists`.
    pub(super) fn work<L: Lists>(&mut self, lists: L, work: impl Fn(&mut Lane, L) + Sync) {
        let has_threads = self.0.len() > 1 && threads() > 1;
        halve(&mut self.0, lists, &work, has_threads);
    }

    /// The same, and adds what the lanes note to `log` in their order.
    pub(super) fn work_aloud<L: Lists>(
        &mut self,
        log: &mut Log,
        lists: L,
        work: impl Fn(&mut Lane, L) + Sync,
    ) {
        if !log.is_listening() {
            return self.work(lists, work);
        }
        for lane in &mut self.0 {
            log.lend(&mut lane.log, lane.pieces.clone());
        }
        self.work(lists, work);
        for lane in &mut self.0 {
            log.take_back(&mut lane.log);
        }
    }
}

fn halve<L: Lists>(
    lanes: &mut [Lane],
    lists: L,
    work: &(impl Fn(&mut Lane, L) + Sync),
    has_threads: bool,
) {
    if let [lane] = lanes {
        return work(lane, lists);
    }
    let (front, back) = lanes.split_at_mut(lanes.len() / 2);
    let (first, second) = lists.split(front.len() * WIDTH);
    both(
        has_threads,
        || halve(front, first, work, has_threads),
        || halve(back, second, work, has_threads),
    );
}

fn both(has_threads: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if has_threads {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

/// How many threads the pool has that this one belongs to. A world starts none of its own.
pub(super) fn threads() -> usize {
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}

/// Lists with an item for each piece.
pub(super) trait Lists: Send + Sized {
    fn split(self, at: usize) -> (Self, Self);
}

impl Lists for () {
    fn split(self, _: usize) -> (Self, Self) {
        ((), ())
    }
}

impl<T: Send> Lists for &mut [T] {
    fn split(self, at: usize) -> (Self, Self) {
        self.split_at_mut(at)
    }
}

impl<A: Lists, B: Lists> Lists for (A, B) {
    fn split(self, at: usize) -> (Self, Self) {
        let ((a, rest_of_a), (b, rest_of_b)) = (self.0.split(at), self.1.split(at));
        ((a, b), (rest_of_a, rest_of_b))
    }
}

/// One thread's working memory.
#[derive(Debug, Default)]
pub(super) struct Desk {
    pub(super) thought: crate::Scratch,
    pub(super) wayfinder: Wayfinder,
    pub(super) sighted: Vec<(PieceId, Cell)>,
}

#[derive(Debug, Default)]
pub(super) struct Desks(Vec<Mutex<Desk>>);

impl Desks {
    /// Call before any thread asks for [its own](Self::own).
    pub(super) fn set_out(&mut self) {
        self.0.resize_with(threads(), Mutex::default);
    }

    pub(super) fn own(&self) -> MutexGuard<'_, Desk> {
        let desk = &self.0[rayon::current_thread_index().unwrap_or(0)];
        desk.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
