//! Runs every library, and hashes every bit that comes out. `cargo xtask wasm` compares two platforms by it.

mod brains;
mod digest;
mod feelings;
mod learning;
mod routes;

use std::error::Error;
use std::ffi::{CString, c_char};

use digest::Digest;
use sim_harness::rand::{SeedableRng, rngs::Xoshiro256PlusPlus as Dice};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;
type Part = fn(&mut Digest, &mut Dice) -> Outcome;

const PARTS: [(&str, Part); 6] = [
    ("feelings", feelings::run),
    ("trees", brains::tree),
    ("networks", brains::network),
    ("dilemmas", brains::dilemma),
    ("routes", routes::run),
    ("learning", learning::run),
];

/// A line for each part: its name, and then its digest or `FAILED` and why.
pub fn digests() -> String {
    let line = |(name, run): (&str, Part)| {
        let mut digest = Digest::new();
        match run(&mut digest, &mut Dice::seed_from_u64(1)) {
            Ok(()) => format!("{name:9} {digest}\n"),
            Err(error) => format!("{name:9} FAILED: {error}\n"),
        }
    };
    PARTS.map(line).concat()
}

/// The [`digests`] as a C string, which is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn report() -> *const c_char {
    CString::new(digests()).unwrap_or_default().into_raw()
}
