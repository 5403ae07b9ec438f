//! One tile of a painted map: 16 bits a cell, in a unit that grows with the tile's peak.

use affect_core::AreaId;

use super::brush::Dab;
use super::tiles::{Block, TileId};

/// Which of the maps.
pub(super) type Channel = u8;

/// One tile of one map. Its cells count in units of 2^`exponent` seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stain {
    pub(super) area: AreaId,
    pub(super) tile: TileId,
    pub(super) slot: u32,
    pub(super) peak: u16,
    pub(super) exponent: i8,
    pub(super) channel: Channel,
}

pub(super) const TILE_BYTES: usize = size_of::<Stain>() + size_of::<Block<u16>>();

/// A tile that fades below these, to under a microsecond, is dropped.
pub(super) const EXPONENTS: std::ops::RangeInclusive<i8> = -36..=48;

impl Stain {
    #[inline]
    pub(super) fn key(&self) -> (AreaId, TileId, Channel) {
        (self.area, self.tile, self.channel)
    }

    #[inline]
    pub(super) fn unit(&self) -> f32 {
        f32::from_bits(((127 + i32::from(self.exponent)) as u32) << 23)
    }

    #[inline]
    pub(super) fn strength(&self) -> f32 {
        f32::from(self.peak) * self.unit()
    }

    pub(super) fn rank(&self) -> impl Ord + Copy + use<> {
        (self.strength().to_bits(), self.key())
    }

    /// Adds `dose` times `dab`, coarsening the unit until it fits.
    #[inline]
    pub(super) fn absorb(&mut self, block: &mut Block<u16>, dab: Dab<'_>, dose: f32, dither: u16) {
        let (needed, before) = (self.strength() + dose, self.exponent);
        if needed > 65_000.0 * self.unit() {
            let fitting = ((needed / 65_000.0).to_bits() >> 23) as i32 - 126;
            self.exponent = fitting.clamp(before.into(), (*EXPONENTS.end()).into()) as i8;
            let shift = u32::from(self.exponent.abs_diff(before)).min(17);
            let coarsen =
                |cell: &mut u16| *cell = ((u32::from(*cell) + (1 << shift >> 1)) >> shift) as u16;
            block.as_flattened_mut().iter_mut().for_each(coarsen);
        }
        // Adding 2²³ leaves the nearest whole number in the low bits, which vectorises where a cast does not.
        const SHIFT: f32 = (1 << 23) as f32;
        let (units, offset) = (
            dose / self.unit(),
            f32::from(dither) / 65_536.0 * 0.998 - 0.499,
        );
        for (row, shares) in dab.rows() {
            for (cell, share) in block[row].iter_mut().zip(shares) {
                *cell =
                    cell.saturating_add((share * units + offset + 1.5 * SHIFT).to_bits() as u16);
            }
        }
        self.peak = peak_of(block);
    }
}

#[inline]
pub(super) fn peak_of(block: &Block<u16>) -> u16 {
    // Every x86-64 has a vector maximum for signed numbers, but not for unsigned ones.
    let signed = block
        .as_flattened()
        .iter()
        .map(|&cell| (cell ^ 0x8000) as i16);
    signed.fold(i16::MIN, i16::max) as u16 ^ 0x8000
}
