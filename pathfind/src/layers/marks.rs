//! Maps without a grid: marks wherever something was felt or seen, each spread over a disc of its own floor.

use std::time::Duration;

use affect_core::{AreaId, GameTime, Place};
use serde::{Deserialize, Serialize};

use super::brush::Brush;
use super::fade::{Fade, HalfLife};
use super::stain::Channel;

/// Several maps over any number of areas.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Marks {
    pub(super) fade: Fade,
    /// Sorted by their keys.
    marks: Vec<Mark>,
    /// For each map in each area, the greatest sum at a mark, and where that is. Sorted.
    peaks: Vec<((AreaId, Channel), f32, Place)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Mark {
    pub(super) place: Place,
    pub(super) channel: Channel,
    pub(super) strength: f32,
}

pub(super) const MARK_BYTES: usize = size_of::<Mark>();
/// A mark that fades below this is dropped.
const FAINTEST: f32 = 1e-6;
const STRONGEST: f32 = 1e20;

fn band(y: f32) -> i32 {
    libm::floorf(y / 8.0) as i32
}

impl Mark {
    /// Marks lie in bands from west to east, so those near a place are in a few short runs.
    fn key(&self) -> (AreaId, i32, f32) {
        (self.place.area(), band(self.place.y()), self.place.x())
    }
}

impl Marks {
    /// Fades the maps until `now`, and returns the time since the last call.
    pub(super) fn advance(&mut self, half_life: HalfLife, now: GameTime) -> Option<Duration> {
        let (span, halvings) = (self.fade.elapsed(now), self.fade.advance(half_life, now));
        if halvings > 0 {
            let share = libm::exp2f(-f32::from(halvings));
            self.peaks.iter_mut().for_each(|peak| peak.1 *= share);
            self.retain(|mark| {
                mark.strength *= share;
                mark.strength >= FAINTEST
            });
        }
        span
    }

    /// Adds `dose` to a mark close by, or makes one. If there are `most` already, that replaces the faintest.
    pub(super) fn paint(
        &mut self,
        brush: &Brush,
        most: usize,
        place: Place,
        channel: Channel,
        dose: f32,
    ) {
        if dose < FAINTEST {
            return;
        }
        let spacing = brush.radius() / 4.0;
        let close = self.near(place, spacing).filter(|&(at, _)| {
            let mark = &self.marks[at];
            mark.channel == channel && (mark.place.z() - place.z()).abs() <= spacing
        });
        let nearest = close.min_by_key(|(_, distance)| distance.to_bits());
        let at = nearest.map_or_else(
            || {
                self.insert(
                    Mark {
                        place,
                        channel,
                        strength: 0.0,
                    },
                    most,
                )
            },
            |(at, _)| at,
        );
        let mark = &mut self.marks[at];
        mark.strength = (mark.strength + dose).min(STRONGEST);
        let place = mark.place;
        let here = (
            (place.area(), channel),
            self.sum(brush, place, channel),
            place,
        );
        match self.peaks.binary_search_by_key(&here.0, |peak| peak.0) {
            Ok(at) => {
                let peak = &mut self.peaks[at];
                peak.1 += peak
                    .2
                    .distance_on_floor(place)
                    .map_or(0.0, |distance| dose * brush.at(distance));
                if here.1 > peak.1 {
                    *peak = here;
                }
            }
            Err(at) => self.peaks.insert(at, here),
        }
    }

    /// The stored value of one map at `place`.
    pub(super) fn sum(&self, brush: &Brush, place: Place, channel: Channel) -> f32 {
        let near = self
            .near(place, brush.radius())
            .map(|(at, distance)| (&self.marks[at], distance));
        near.filter(|(mark, _)| mark.channel == channel)
            .map(|(mark, distance)| mark.strength * brush.at(distance))
            .sum()
    }

    pub(super) fn peak(&self, area: AreaId, channel: Channel) -> f32 {
        let at = self
            .peaks
            .binary_search_by_key(&(area, channel), |peak| peak.0);
        at.map_or(0.0, |at| self.peaks[at].1)
    }

    pub(super) fn has(&self, channel: Channel) -> bool {
        self.peaks.iter().any(|peak| peak.0.1 == channel)
    }

    pub(super) fn all(&self) -> &[Mark] {
        &self.marks
    }

    /// Where in [`all`](Self::all) the marks of this floor within `radius` are, each with its distance.
    fn near(&self, place: Place, radius: f32) -> impl Iterator<Item = (usize, f32)> {
        let around = self.around(place, radius);
        around.filter_map(move |at| {
            Some((
                at,
                self.marks[at]
                    .place
                    .distance_on_floor(place)
                    .filter(|&distance| distance <= radius)?,
            ))
        })
    }

    /// The same for a box round `place`, at any height.
    pub(super) fn around(&self, place: Place, radius: f32) -> impl Iterator<Item = usize> {
        (band(place.y() - radius)..=band(place.y() + radius)).flat_map(move |band| {
            let [west, east] =
                [-radius, radius].map(|reach| (place.area(), band, place.x() + reach));
            (self.marks.partition_point(|mark| mark.key() < west)..self.marks.len())
                .take_while(move |&at| self.marks[at].key() <= east)
        })
    }

    fn insert(&mut self, mark: Mark, most: usize) -> usize {
        self.trim(most - 1);
        let count = self.marks.len();
        if count == self.marks.capacity() {
            // Doubling would overshoot the budget.
            self.marks
                .reserve_exact((count / 2).max(8).min(most - count));
        }
        let at = self
            .marks
            .partition_point(|known| known.key() <= mark.key());
        self.marks.insert(at, mark);
        at
    }

    /// Drops the faintest marks beyond `most`, and says how many.
    pub(super) fn trim(&mut self, most: usize) -> usize {
        let excess = self.marks.len().saturating_sub(most);
        let ranks = self
            .marks
            .iter()
            .map(|mark| mark.strength.to_bits())
            .zip(0_usize..);
        let last_dropped = match excess {
            0 => return 0,
            1 => ranks.min(),
            _ => Some(*ranks.collect::<Vec<_>>().select_nth_unstable(excess - 1).1),
        };
        let mut positions = 0..;
        self.retain(|mark| positions.next().map(|at| (mark.strength.to_bits(), at)) > last_dropped);
        excess
    }

    /// Gives the maps new channels, in the same order, and drops those that get none.
    pub(super) fn renumber(&mut self, new: impl Fn(Channel) -> Option<Channel>) {
        let renumber = |channel: &mut Channel| new(*channel).map(|new| *channel = new).is_some();
        self.marks.retain_mut(|mark| renumber(&mut mark.channel));
        self.peaks.retain_mut(|peak| renumber(&mut peak.0.1));
    }

    pub(super) fn forget_area(&mut self, area: AreaId) {
        self.retain(|mark| mark.place.area() != area);
    }

    /// A map that loses its last mark in an area loses its peak there.
    fn retain(&mut self, keep: impl FnMut(&mut Mark) -> bool) {
        self.marks.retain_mut(keep);
        self.peaks.retain(|&((area, channel), ..)| {
            let marks = &self.marks[self.marks.partition_point(|mark| mark.place.area() < area)..];
            marks
                .iter()
                .take_while(|mark| mark.place.area() == area)
                .any(|mark| mark.channel == channel)
        });
    }

    pub(super) fn is_sound(&self, channels: usize) -> bool {
        let fits = |channel: Channel, strength: f32| {
            usize::from(channel) < channels && (0.0..=1e30).contains(&strength)
        };
        self.fade.is_sound()
            && self
                .marks
                .iter()
                .all(|mark| fits(mark.channel, mark.strength))
            && self.peaks.iter().all(|peak| fits(peak.0.1, peak.1))
            && self.marks.is_sorted_by(|a, b| a.key() <= b.key())
            && self.peaks.is_sorted_by(|a, b| a.0 < b.0)
    }
}
