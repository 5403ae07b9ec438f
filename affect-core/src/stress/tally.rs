//! A count of events within a window of time, in bounded memory.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::GameTime;

/// When they happened and how many, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tally(Vec<(GameTime, u32)>);

impl Tally {
    const CAPACITY: usize = 32;

    /// When it is full, the two entries nearest in time become one, at the later time.
    pub(super) fn add(&mut self, window: Duration, now: GameTime) {
        self.0.retain(|&(at, _)| now.since(at) < window);
        self.0
            .reserve_exact(Self::CAPACITY.saturating_sub(self.0.len()));
        let nearest =
            || (1..self.0.len()).min_by_key(|&later| self.0[later].0.since(self.0[later - 1].0));
        if let Some(later) = (self.0.len() >= Self::CAPACITY).then(nearest).flatten() {
            self.0[later].1 = self.0[later].1.saturating_add(self.0[later - 1].1);
            self.0.remove(later - 1);
        }
        self.0.push((now, 1));
    }

    pub(super) fn count(&self, window: Duration, now: GameTime) -> f32 {
        let recent = self.0.iter().filter(|&&(at, _)| now.since(at) < window);
        recent.fold(0.0, |sum, &(_, count)| sum + count as f32)
    }
}
