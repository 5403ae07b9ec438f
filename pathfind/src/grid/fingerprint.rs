//! Hashes of a grid's contents, by which whatever was worked out for another grid is noticed.

use super::Ground;
use crate::{Cell, Topology};

/// Equal for grids with equal contents, however they came by them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint(u64);

#[derive(Clone, Copy)]
pub(crate) struct Fingerprints {
    /// Of all that decides a route.
    pub(crate) movement: Fingerprint,
    /// Of all that decides a view. Saves hold it.
    pub(crate) sight: u32,
}

/// Changed with them, so that saved views which were cast by other rules are cast again.
const RULES_OF_SIGHT: u32 = 1;

impl Fingerprints {
    pub(super) fn new(width: u32, height: u32, topology: Topology) -> Self {
        let shape = mix(u64::from(width) << 32 | u64::from(height) << 8 | topology as u64);
        Self {
            movement: Fingerprint(shape),
            sight: (shape >> 32) as u32 ^ RULES_OF_SIGHT,
        }
    }

    /// Counts a cell in, or out again.
    #[inline]
    pub(super) fn toggle(&mut self, cell: Cell, ground: Ground) {
        let hash = |detail: u32| mix(u64::from(cell.pack()) << 32 | u64::from(detail));
        if !ground.solid {
            self.movement.0 ^= hash(ground.multiplier.to_bits());
        }
        if ground.opaque {
            self.sight ^= (hash(1) >> 32) as u32;
        }
    }
}

#[inline]
fn mix(bits: u64) -> u64 {
    (0..3).fold(bits, |bits, _| {
        (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}
