//! A running FNV-1a hash of serialised values.

use std::fmt;

use serde::Serialize;

use crate::Outcome;

pub struct Digest {
    hash: u64,
    bytes: usize,
}

impl Digest {
    pub fn new() -> Self {
        Self {
            hash: 0xcbf2_9ce4_8422_2325,
            bytes: 0,
        }
    }

    /// postcard keeps every bit of a float, and writes a `usize` alike at any width.
    pub fn add(&mut self, value: impl Serialize) -> Outcome {
        for byte in postcard::to_stdvec(&value)? {
            self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            self.bytes += 1;
        }
        Ok(())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x} over {} bytes", self.hash, self.bytes)
    }
}
