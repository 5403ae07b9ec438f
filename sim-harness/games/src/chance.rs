//! Chance that no change in `rand` can alter, so that replays and trainings repeat.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use xxhash_rust::xxh3::xxh3_64;

/// A generator for one `purpose`, unrelated to that of any other.
pub fn stream(seed: u64, purpose: &str) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(xxh3_64(format!("{seed} {purpose}").as_bytes()))
}

/// A number from 0 up to, but not, 1.
pub(crate) fn uniform(rng: &mut impl rand::Rng) -> f64 {
    (rng.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
}
