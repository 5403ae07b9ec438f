//! Sharing out a tick's work, so that no result depends on how many threads there are.
//!
//! The entities are cut into chunks of a fixed width. Work on a chunk changes only its own entities and
//! leaves all else that comes of it in the chunk, to be taken up in order afterwards.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Enough entities to be worth handing to a thread, and few enough to have a bit each in one number.
pub const CHUNK: usize = u128::BITS as usize;

/// Does `work` on every one of `chunks`, of which there is at least one, and on its share of `lists`.
pub fn for_each_chunk<C: Send, L: Lists>(
    chunks: &mut [C],
    lists: L,
    work: &(impl Fn(&mut C, L) + Sync),
) {
    if let [chunk] = chunks {
        return work(chunk, lists);
    }
    let (front, back) = chunks.split_at_mut(chunks.len() / 2);
    let (first, second) = lists.split(front.len() * CHUNK);
    both(
        || for_each_chunk(front, first, work),
        || for_each_chunk(back, second, work),
    );
}

fn both(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if threads() > 1 {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

/// How many threads the pool has that this one belongs to. A world starts none of its own.
pub fn threads() -> usize {
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}

/// Lists with an item for each entity.
pub trait Lists: Send + Sized {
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

/// Working memory for each thread of the pool.
#[derive(Debug, Default)]
pub struct PerThread<T>(Vec<Mutex<T>>);

impl<T: Default> PerThread<T> {
    /// Call before any thread asks for [its own](Self::own).
    pub fn prepare(&mut self) {
        self.0.resize_with(threads(), Mutex::default);
    }

    pub fn own(&self) -> MutexGuard<'_, T> {
        let own = &self.0[rayon::current_thread_index().unwrap_or(0)];
        own.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
