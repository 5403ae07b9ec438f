//! Pools of threads.

use std::num::NonZero;

use super::failure::Failure;

pub(crate) fn pool(threads: Option<NonZero<u8>>) -> Result<rayon::ThreadPool, Failure> {
    // To rayon, 0 means one for each core.
    let threads = threads.map_or(0, |threads| threads.get().into());
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(Failure::new)
}
