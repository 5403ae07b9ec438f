//! Maps that a character paints by spending time in places, kept sparse and within a budget.

use std::time::Duration;

use affect_core::{AreaId, GameTime};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::brush::Brush;
use super::fade::{Fade, HalfLife};
use super::pages::{PAGE, Pages};
use super::stain::{Channel, EXPONENTS, Stain, peak_of};
use super::tiles::{Block, TileId};
use crate::costs::SIDE;
use crate::{Cell, Grid};

/// How a set of maps is painted and kept.
#[derive(Clone, Debug)]
pub(super) struct Staining {
    pub(super) brush: Brush,
    pub(super) imprint: f32,
    pub(super) half_life: HalfLife,
    pub(super) longest_gap: Duration,
    pub(super) most_tiles: usize,
    pub(super) most_marks: usize,
}

/// Several maps, in seconds at full strength, over any number of areas.
#[derive(Clone, Debug, Default)]
pub(super) struct Stains {
    /// Sorted, so the maps of one tile lie together and one search finds them all.
    entries: Vec<Stain>,
    blocks: Pages<Block<u16>>,
    /// The greatest stored value of each map in each area, sorted.
    peaks: SmallVec<[((AreaId, Channel), f32); 3]>,
    fade: Fade,
    /// Rounds doses up or down in turn, so that those too small to store still add up.
    dither: u16,
}

impl Stains {
    /// Fades the maps until `now`, and returns the time since the last update if that counts.
    pub(super) fn advance(&mut self, staining: &Staining, now: GameTime) -> Duration {
        let span = self
            .fade
            .elapsed(now)
            .filter(|&span| span <= staining.longest_gap)
            .unwrap_or_default();
        let halvings = self.fade.advance(staining.half_life, now);
        if halvings > 0 {
            self.entries.iter_mut().for_each(|entry| {
                entry.exponent = entry.exponent.saturating_sub_unsigned(halvings)
            });
            self.retain(|entry| EXPONENTS.contains(&entry.exponent));
        }
        self.dither = self.dither.wrapping_add(0x9e37);
        span
    }

    /// The stored value that a level of 1 earns over the `span` that ends at `now`.
    pub(super) fn dose(&self, staining: &Staining, span: Duration, now: GameTime) -> f32 {
        staining.half_life.accumulated(span) as f32 / self.remaining(staining, now)
    }

    /// Spreads each map's dose round `centre`, which is on the grid.
    pub(super) fn paint(
        &mut self,
        staining: &Staining,
        grid: &Grid,
        centre: Cell,
        doses: &[(Channel, f32)],
    ) {
        let (area, brush) = (grid.area(), &staining.brush);
        for tile in brush.tiles(grid, centre) {
            let dab = brush.dab(grid.topology(), centre, tile);
            if dab.is_blank() {
                continue;
            }
            for &(channel, dose) in doses.iter().filter(|&&(_, dose)| dose > 0.0) {
                // Sparing the tiles underfoot lets a new mark grow, however faint its first dose.
                let is_underfoot =
                    |entry: &Stain| entry.area == area && brush.touches(centre, entry.tile);
                if let Some(at) =
                    self.find_or_add((area, tile, channel), staining.most_tiles, is_underfoot)
                {
                    let entry = &mut self.entries[at];
                    let before = entry.strength();
                    entry.absorb(&mut self.blocks[entry.slot], dab, dose, self.dither);
                    let entry = *entry;
                    // Coarsening a tile's unit can round its peak down, and peaks must be those that a restore finds.
                    if entry.strength() < before {
                        self.measure_peaks();
                    } else {
                        self.note_peak(&entry);
                    }
                }
            }
        }
    }

    /// What a stored value must be multiplied by at `now`.
    pub(super) fn remaining(&self, staining: &Staining, now: GameTime) -> f32 {
        self.fade.remaining(staining.half_life, now)
    }

    /// The maps that have anything in a tile, each with its cells and the stored value of their unit.
    #[inline]
    pub(super) fn tile(
        &self,
        area: AreaId,
        tile: TileId,
    ) -> impl Iterator<Item = (Channel, &Block<u16>, f32)> {
        let here = self.entries[self.first_from(area, tile)..]
            .iter()
            .take_while(move |entry| (entry.area, entry.tile) == (area, tile));
        here.map(|entry| (entry.channel, &self.blocks[entry.slot], entry.unit()))
    }

    pub(super) fn peak(&self, area: AreaId, channel: Channel) -> f32 {
        self.peaks
            .binary_search_by_key(&(area, channel), |peak| peak.0)
            .map_or(0.0, |at| self.peaks[at].1)
    }

    /// The strongest cell of each tile in an area.
    pub(super) fn summits(&self, area: AreaId) -> impl Iterator<Item = Cell> {
        self.entries
            .iter()
            .filter(move |entry| entry.area == area)
            .filter_map(|entry| {
                let mut cells = entry
                    .tile
                    .cells()
                    .zip(self.blocks[entry.slot].as_flattened());
                cells.find_map(|(cell, &stored)| (stored == entry.peak).then_some(cell))
            })
    }

    /// The least stored value of a map in any open cell. It stops at the first that was never painted.
    pub(super) fn trough(&self, grid: &Grid, channel: Channel) -> f32 {
        let (mut least, last) = (self.peak(grid.area(), channel), grid.width() as i32 - 1);
        for y in grid.open_rows() {
            let mut x = grid.solid.rows.find(y, 0, last, false);
            while x <= last {
                let painted = self
                    .tile(grid.area(), TileId::holding(Cell::new(x, y)))
                    .find(|map| map.0 == channel);
                let Some((_, block, unit)) = painted else {
                    return 0.0;
                };
                least = least.min(f32::from(block[y as usize % SIDE][x as usize % SIDE]) * unit);
                if least == 0.0 {
                    return 0.0;
                }
                x = grid.solid.rows.find(y, x + 1, last, false);
            }
        }
        least
    }

    /// Gives the maps new channels, in the same order, and drops those that get none.
    pub(super) fn renumber(&mut self, new: impl Fn(Channel) -> Option<Channel>) {
        self.retain(|entry| {
            new(entry.channel)
                .map(|channel| entry.channel = channel)
                .is_some()
        });
    }

    /// Drops the faintest tiles beyond the budget, and says how many.
    pub(super) fn trim(&mut self, most_tiles: usize) -> usize {
        let excess = self.entries.len().saturating_sub(most_tiles);
        if excess > 0 {
            let mut ranks: Vec<_> = self.entries.iter().map(Stain::rank).collect();
            let last_dropped = *ranks.select_nth_unstable(excess - 1).1;
            self.retain(|entry| entry.rank() > last_dropped);
            self.entries.shrink_to_fit();
        }
        excess
    }

    pub(super) fn forget_area(&mut self, area: AreaId) {
        self.retain(|entry| entry.area != area);
    }

    pub(super) fn tiles(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    fn first_from(&self, area: AreaId, tile: TileId) -> usize {
        self.entries
            .partition_point(|entry| (entry.area, entry.tile) < (area, tile))
    }

    /// Where a tile is in `entries`. If the budget is spent, a new one replaces the faintest that is not `spared`.
    fn find_or_add(
        &mut self,
        key: (AreaId, TileId, Channel),
        most_tiles: usize,
        spared: impl Fn(&Stain) -> bool,
    ) -> Option<usize> {
        let mut at = match self.entries.binary_search_by_key(&key, Stain::key) {
            Ok(at) => return Some(at),
            Err(at) => at,
        };
        let count = self.entries.len();
        let slot = if count < most_tiles {
            if count == self.entries.capacity() {
                // Doubling would overshoot the budget.
                self.entries
                    .reserve_exact((count / 2).max(PAGE).min(most_tiles - count));
            }
            self.blocks.push(Block::default(), most_tiles);
            count as u32
        } else {
            let candidates = self
                .entries
                .iter()
                .enumerate()
                .filter(|(_, entry)| !spared(entry));
            let (faintest, _) = candidates.min_by_key(|(_, entry)| entry.strength().to_bits())?;
            let evicted = self.entries.remove(faintest);
            at -= usize::from(faintest < at);
            if evicted.strength() >= self.peak(evicted.area, evicted.channel) {
                self.measure_peaks();
            }
            self.blocks[evicted.slot] = Block::default();
            evicted.slot
        };
        let (area, tile, channel) = key;
        self.entries.insert(
            at,
            Stain {
                area,
                tile,
                slot,
                peak: 0,
                exponent: *EXPONENTS.start(),
                channel,
            },
        );
        Some(at)
    }

    fn retain(&mut self, keep: impl FnMut(&mut Stain) -> bool) {
        self.entries.retain_mut(keep);
        if self.entries.len() < self.blocks.len() {
            self.entries.sort_unstable_by_key(|entry| entry.slot);
            for (slot, entry) in self.entries.iter_mut().enumerate() {
                self.blocks[slot as u32] = self.blocks[entry.slot];
                entry.slot = slot as u32;
            }
            self.blocks.truncate(self.entries.len());
            self.entries.sort_unstable_by_key(Stain::key);
        }
        self.measure_peaks();
    }

    fn measure_peaks(&mut self) {
        self.peaks.clear();
        for at in 0..self.entries.len() {
            let entry = self.entries[at];
            self.note_peak(&entry);
        }
    }

    #[inline]
    fn note_peak(&mut self, entry: &Stain) {
        let map = (entry.area, entry.channel);
        match self.peaks.binary_search_by_key(&map, |peak| peak.0) {
            Ok(at) => self.peaks[at].1 = self.peaks[at].1.max(entry.strength()),
            Err(at) => self.peaks.insert(at, (map, entry.strength())),
        }
    }
}

/// [`Stains`] as saved.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredStains {
    fade: Fade,
    dither: u16,
    tiles: Vec<(AreaId, TileId, Channel, i8, Block<u16>)>,
}

impl Stains {
    pub(super) fn stored(&self) -> StoredStains {
        let tile = |entry: &Stain| {
            (
                entry.area,
                entry.tile,
                entry.channel,
                entry.exponent,
                self.blocks[entry.slot],
            )
        };
        StoredStains {
            fade: self.fade,
            dither: self.dither,
            tiles: self.entries.iter().map(tile).collect(),
        }
    }

    /// `None` if what was stored is not sound for this many maps.
    pub(super) fn restore(
        StoredStains {
            fade,
            dither,
            tiles,
        }: StoredStains,
        channels: usize,
    ) -> Option<Self> {
        let entries =
            tiles
                .iter()
                .enumerate()
                .map(|(slot, &(area, tile, channel, exponent, ref block))| {
                    let peak = peak_of(block);
                    Stain {
                        area,
                        tile,
                        slot: slot as u32,
                        peak,
                        exponent,
                        channel,
                    }
                });
        let mut blocks = Pages::default();
        tiles
            .iter()
            .for_each(|tile| blocks.push(tile.4, tiles.len()));
        let mut stains = Self {
            entries: entries.collect(),
            blocks,
            peaks: SmallVec::new(),
            fade,
            dither,
        };
        let fits = |entry: &Stain| {
            usize::from(entry.channel) < channels && EXPONENTS.contains(&entry.exponent)
        };
        let is_sound = fade.is_sound()
            && stains.entries.iter().all(fits)
            && stains.entries.is_sorted_by(|a, b| a.key() < b.key());
        is_sound.then(|| {
            stains.measure_peaks();
            stains
        })
    }
}
