//! Pools of threads.

use std::num::NonZero;

use affect_runtime::{Executor, Rayon};

use super::failure::Failure;

pub(crate) fn pool(threads: Option<NonZero<u8>>) -> Result<rayon::ThreadPool, Failure> {
    // To rayon, 0 means one for each core.
    let threads = threads.map_or(0, |threads| threads.get().into());
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(Failure::new)
}

/// How many threads the pool has that this one belongs to.
pub(crate) fn count() -> usize {
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}

/// An executor that uses the pool which it is called in, and starts none.
pub(crate) fn in_own_pool(job: &(dyn Fn() + Sync)) {
    if count() > 1 {
        Rayon.run(job);
    }
}
