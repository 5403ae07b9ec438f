//! Sharing out a tick's work among the game's threads.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::chunk::ThreadScratch;

/// The game's threads. No result depends on how many there are, and without an executor all work is done by the caller.
///
/// A closure will do, such as one that spawns `job` into a scope of the engine's task pool.
pub trait Executor: Send + Sync + 'static {
    /// Calls `job` once on each thread that is to help, and returns when all those calls have.
    fn run(&self, job: &(dyn Fn() + Sync));
}

impl<F: Fn(&(dyn Fn() + Sync)) + Send + Sync + 'static> Executor for F {
    fn run(&self, job: &(dyn Fn() + Sync)) {
        self(job);
    }
}

/// The threads of the `rayon` pool that the caller is in, or else of the global one.
#[cfg(feature = "rayon")]
#[derive(Clone, Copy, Debug, Default)]
pub struct Rayon;

#[cfg(feature = "rayon")]
impl Executor for Rayon {
    fn run(&self, job: &(dyn Fn() + Sync)) {
        // `rayon::broadcast` would allocate, and wait for threads that are busy with other work.
        fn on(threads: usize, job: &(dyn Fn() + Sync)) {
            if threads > 1 {
                rayon::join(|| on(threads / 2, job), || on(threads - threads / 2, job));
            } else {
                job();
            }
        }
        on(rayon::current_num_threads(), job);
    }
}

/// An executor, with working memory for each of its threads.
#[derive(Default)]
pub struct Workers {
    pub(crate) executor: Option<Box<dyn Executor>>,
    scratch: Mutex<Vec<ThreadScratch>>,
}

impl Workers {
    /// Does `work` on each of `items`, in any order.
    pub fn for_each<I: Iterator + Send>(
        &self,
        items: I,
        work: impl Fn(I::Item, &mut ThreadScratch) + Sync,
    ) {
        self.share_if(items.size_hint().0 > 1, items, work);
    }

    /// The same, but alone unless it `is_much`: a little is done sooner than another thread wakes.
    pub(crate) fn share_if<I: Iterator + Send>(
        &self,
        is_much: bool,
        items: I,
        work: impl Fn(I::Item, &mut ThreadScratch) + Sync,
    ) {
        let executor = self.executor.as_ref().filter(|_| is_much);
        let items = Mutex::new(items);
        let next = || lock(&items).next();
        let job = || {
            self.with_scratch(|scratch| {
                std::iter::from_fn(next).for_each(|item| work(item, scratch))
            })
        };
        if let Some(executor) = executor {
            executor.run(&job);
        }
        // An executor may have no thread to spare.
        job();
    }

    pub(crate) fn with_scratch<T>(&self, work: impl FnOnce(&mut ThreadScratch) -> T) -> T {
        let mut scratch = lock(&self.scratch).pop().unwrap_or_default();
        let result = work(&mut scratch);
        lock(&self.scratch).push(scratch);
        result
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for Workers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workers").finish_non_exhaustive()
    }
}
