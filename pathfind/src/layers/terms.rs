//! One weighted layer of a blend, ready to be read a tile at a time.

use affect_core::{Emotion, EmotionView, GameTime};
use smallvec::SmallVec;

use super::impressions::Impressions;
use super::routing::{EmotionMaps, Visited};
use super::shared::Layer;
use super::sightings::Knowledge;
use super::spot::Spot;
use super::stain::Channel;
use super::stains::Stains;
use super::tiles::{Block, TileId, add_cells, add_tile};
use super::timing::Forecast;
use super::watcher::{Sight, Watcher};
use crate::{Cell, Grid};

#[derive(Clone, Debug)]
pub(super) struct Term<'a> {
    pub(super) name: &'a str,
    pub(super) weight: f32,
    pub(super) source: Source<'a>,
}

/// A layer's values, which lie from −1 to 1. A scale brings stored numbers into that range.
#[derive(Clone, Debug)]
pub(super) enum Source<'a> {
    Feelings(&'a Stains, SmallVec<[Mixed; 4]>),
    Visits {
        stains: &'a Stains,
        scale: f32,
    },
    /// The blend holds them.
    Memories,
    Probability {
        knowledge: &'a Knowledge,
        scale: f32,
    },
    Exposure {
        knowledge: &'a Knowledge,
        scale: f32,
    },
    Watchers(Forecast<'a>),
    Shared(&'a Layer),
}

/// An emotion map that holds something, and its part in the mix.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mixed {
    emotion: Emotion,
    channel: Channel,
    /// The least and greatest stored value.
    range: [f32; 2],
    scale: f32,
    aversion: f32,
}

impl<'a> Source<'a> {
    pub(super) fn feelings(
        maps: &EmotionMaps,
        impressions: &'a Impressions,
        grid: &Grid,
        feelings: &dyn EmotionView,
        now: GameTime,
    ) -> Self {
        let stains = &impressions.feelings;
        let remaining = stains.remaining(&maps.staining, now);
        let mixed = maps.maps.iter().filter_map(|&(emotion, weight)| {
            let channel = impressions.channel(emotion)?;
            let peak = Some(stains.peak(grid.area(), channel)).filter(|&peak| peak > 0.0)?;
            let trough = stains.trough(grid, channel);
            let scale = remaining / ((peak - trough) * remaining).max(maps.staining.imprint);
            Some(Mixed {
                emotion,
                channel,
                range: [trough, peak],
                scale,
                aversion: maps.aversion((emotion, weight), feelings),
            })
        });
        Self::Feelings(stains, mixed.collect())
    }

    pub(super) fn visits(visited: &Visited, impressions: &'a Impressions, now: GameTime) -> Self {
        let stains = impressions.visits();
        Self::Visits {
            stains,
            scale: stains.remaining(&visited.staining, now) / visited.staining.imprint,
        }
    }

    /// Bounds on the values.
    pub(super) fn range(&self, grid: &Grid, memories: &[Spot]) -> [f32; 2] {
        match self {
            Self::Feelings(_, mixed) => span(
                mixed
                    .iter()
                    .map(|map| map.aversion * map.scale * (map.range[1] - map.range[0])),
            ),
            Self::Visits { stains, scale } => [0.0, (stains.peak(grid.area(), 0) * scale).min(1.0)],
            Self::Memories => {
                let here = memories.iter().filter(|spot| spot.area() == grid.area());
                span(here.map(Spot::aversion)).map(|end| end.clamp(-1.0, 1.0))
            }
            Self::Probability { knowledge, scale } => {
                [0.0, knowledge.peak_likelihood as f32 * scale]
            }
            Self::Exposure { knowledge, scale } => [0.0, knowledge.peak_exposure as f32 * scale],
            Self::Watchers(forecast) => [
                0.0,
                forecast
                    .watchers(Sight::Grid(grid))
                    .next()
                    .map_or(0.0, |_| 1.0),
            ],
            Self::Shared(layer) => layer.range,
        }
    }

    /// The value of a cell on the grid.
    pub(super) fn value(&self, grid: &Grid, memories: &[Spot], cell: Cell) -> f32 {
        let mut sum = [[0.0]];
        self.add_to(&mut sum, cell, grid, memories, 1.0);
        sum[0][0]
    }

    /// The normalised map of one emotion at a cell on the grid, if this is the mix of those.
    pub(super) fn emotion_map(&self, grid: &Grid, emotion: Emotion, cell: Cell) -> Option<f32> {
        let Self::Feelings(stains, mixed) = self else {
            return None;
        };
        let alone = Mixed {
            aversion: 1.0,
            ..*mixed.iter().find(|map| map.emotion == emotion)?
        };
        Some(Self::Feelings(stains, [alone].into_iter().collect()).value(grid, &[], cell))
    }

    /// Adds `weight` times the values from `corner` on, which make a whole tile or a single cell of the grid.
    #[inline]
    pub(super) fn add_to<const N: usize>(
        &self,
        sums: &mut Block<f32, N>,
        corner: Cell,
        grid: &Grid,
        memories: &[Spot],
        weight: f32,
    ) {
        let tile = TileId::holding(corner);
        match self {
            Self::Feelings(stains, mixed) => {
                for (channel, block, unit) in stains.tile(grid.area(), tile) {
                    if let Some(map) = mixed.iter().find(|map| map.channel == channel) {
                        let (gain, trough) = (weight * map.aversion * map.scale, map.range[0]);
                        add_tile(sums, corner, block, |stored| {
                            (f32::from(stored) * unit - trough).max(0.0) * gain
                        });
                    }
                }
            }
            Self::Visits { stains, scale } => {
                for (_, block, unit) in stains.tile(grid.area(), tile) {
                    add_tile(sums, corner, block, |stored| {
                        (f32::from(stored) * unit * scale).min(1.0) * weight
                    });
                }
            }
            Self::Memories => {
                let mut aversions = [[0.0; N]; N];
                memories
                    .iter()
                    .for_each(|spot| spot.add_to(&mut aversions, corner, grid));
                for (sum, aversion) in sums
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(aversions.as_flattened())
                {
                    *sum += aversion.clamp(-1.0, 1.0) * weight;
                }
            }
            Self::Probability { knowledge, scale } => {
                if let Some(haunt) = knowledge.haunts.get(tile) {
                    add_tile(sums, corner, &haunt.likelihood, |stored| {
                        stored as f32 * scale * weight
                    });
                }
            }
            Self::Exposure { knowledge, scale } => {
                if let Some(block) = knowledge.exposure.get(tile) {
                    add_tile(sums, corner, block, |stored| stored as f32 * scale * weight);
                }
            }
            Self::Watchers(forecast) => {
                let (sight, place) = (Sight::Grid(grid), |cell: Cell| cell.place(grid.area()));
                let is_near = |watcher: &Watcher| {
                    grid.topology().range(Cell::at(watcher.place), corner)
                        <= watcher.sight + 2.0 * N as f32
                };
                let near: SmallVec<[Watcher; 32]> =
                    forecast.watchers(sight).filter(is_near).collect();
                add_cells(sums, corner, |cell| {
                    f32::from(near.iter().any(|watcher| watcher.sees(place(cell), sight))) * weight
                });
            }
            Self::Shared(layer) => add_cells(sums, corner, |cell| layer.value(cell) * weight),
        }
    }
}

/// Bounds on a sum of shares of these `extremes`.
pub(super) fn span(extremes: impl Iterator<Item = f32>) -> [f32; 2] {
    extremes.fold([0.0; 2], |[low, high], extreme| {
        [low + extreme.min(0.0), high + extreme.max(0.0)]
    })
}
