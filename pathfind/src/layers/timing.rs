//! Keeping out of the view of watchers: where not to go now, and when to set out.

use std::time::Duration;

use affect_core::{ActorId, GameTime, Place};
use smallvec::SmallVec;

use super::routing::Watchers;
use super::tracks::{INTERVAL, Tracks, seconds};
use super::watcher::{Sight, Watcher};

pub(super) const LONGEST_WAIT: f32 = 120.0;
const DELAYS: usize = (LONGEST_WAIT as f64 / INTERVAL) as usize + 1;
/// How many intervals of a walk are looked at.
const STRIDES: usize = 36;

/// Why and how long to stand before going on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wait {
    /// Who would see it most if it went now.
    pub watcher: ActorId,
    /// When the way is expected to be clearest.
    pub delay: Duration,
}

/// What a character expects of watchers from one moment on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast<'a> {
    tracks: &'a Tracks,
    now: f64,
    patience: f32,
}

impl<'a> Forecast<'a> {
    pub(super) fn new(tracks: &'a Tracks, settings: &Watchers, now: GameTime) -> Self {
        Self {
            tracks,
            now: seconds(now),
            patience: settings.patience,
        }
    }

    /// Each watcher as he is now, and as he will be in a moment.
    pub(super) fn watchers<'s>(
        self,
        sight: Sight<'s>,
    ) -> impl Iterator<Item = Watcher> + use<'a, 's> {
        self.tracks.0.iter().flat_map(move |track| {
            [0.0, 2.0]
                .into_iter()
                .filter_map(move |ahead| track.expected(self.now + ahead, self.patience, sight))
        })
    }

    /// Of all times to set out along `way`, finds the first at which it would be seen least, standing and walking.
    pub(super) fn wait(
        self,
        way: impl Iterator<Item = Place>,
        speed: f32,
        sight: Sight<'_>,
    ) -> Option<Wait> {
        let strides = strides(way, speed * INTERVAL as f32);
        let expected = |track: usize, interval: usize| {
            self.tracks.0[track].expected(
                self.now + interval as f64 * INTERVAL,
                self.patience,
                sight,
            )
        };
        let seen_at_once = |track| {
            let walk = strides.iter().enumerate();
            walk.filter(|&(interval, &place)| {
                expected(track, interval).is_some_and(|watcher| watcher.sees(place, sight))
            })
            .count()
        };
        let (_, culprit) = (0..self.tracks.0.len())
            .map(|track| (seen_at_once(track), track))
            .max()
            .filter(|&(seen, _)| seen > 0)?;
        let longest = (f64::from(self.patience) / INTERVAL) as usize;
        let mut seen = [0_u32; DELAYS];
        for track in 0..self.tracks.0.len() {
            for interval in 0..longest + strides.len() {
                let Some(watcher) = expected(track, interval) else {
                    continue;
                };
                let is_seen_standing = watcher.sees(strides[0], sight);
                for (delay, seen) in seen[..=longest].iter_mut().enumerate() {
                    *seen += u32::from(match interval.checked_sub(delay) {
                        None => is_seen_standing,
                        Some(stride) => strides
                            .get(stride)
                            .is_some_and(|&place| watcher.sees(place, sight)),
                    });
                }
            }
        }
        let best = (0..=longest)
            .min_by_key(|&delay| seen[delay])
            .filter(|&best| best > 0)?;
        Some(Wait {
            watcher: self.tracks.0[culprit].actor,
            delay: Duration::from_secs_f64(best as f64 * INTERVAL),
        })
    }
}

/// Where a walk along `way` is at its start, and after each `stride`.
fn strides(mut way: impl Iterator<Item = Place>, stride: f32) -> SmallVec<[Place; STRIDES]> {
    let (mut strides, mut left) = (SmallVec::new(), stride);
    let Some(mut here) = way.next() else {
        return strides;
    };
    strides.push(here);
    for next in way {
        while let Some(gap) = here.distance(next) {
            if strides.len() == STRIDES {
                return strides;
            }
            if gap < left {
                left -= gap;
                break;
            }
            (here, left) = (here.towards(next, left), stride);
            strides.push(here);
        }
        here = next;
    }
    strides
}
