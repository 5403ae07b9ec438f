//! Emotion signals: each rises, holds and fades, and an emotion's level is their sum.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Emotion, GameTime};

/// The lengths of a signal's four phases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Envelope {
    /// Before anything is felt.
    pub delay: Duration,
    /// From nothing to the peak.
    pub attack: Duration,
    /// At the peak.
    pub sustain: Duration,
    /// From the peak to nothing.
    pub decay: Duration,
}

impl Default for Envelope {
    fn default() -> Self {
        Self {
            delay: Duration::ZERO,
            attack: Duration::from_millis(250),
            sustain: Duration::from_secs(2),
            decay: Duration::from_secs(8),
        }
    }
}

/// An [`Envelope`] in nanoseconds.
pub(crate) type Phases = [u64; 4];

impl Envelope {
    pub(crate) fn phases(self) -> Phases {
        [self.delay, self.attack, self.sustain, self.decay]
            .map(|phase| GameTime::from(phase).as_nanos())
    }
}

/// The shape of the attack and the decay: the sigmoid with h = 0.5 and s = 0.1, rescaled to run
/// from 0 to 1 because the printed one jumps at both ends.
#[inline]
fn ramp(progress: f32) -> f32 {
    /// The printed sigmoid at 0, which is 1 / (1 + e⁵).
    const FOOT: f32 = 0.006_692_851;
    let printed = 1.0 / (1.0 + libm::expf(5.0 - 10.0 * progress));
    ((printed - FOOT) / (1.0 - 2.0 * FOOT)).clamp(0.0, 1.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signal {
    pub(crate) emotion: Emotion,
    /// The value that the attack starts from: 0, unless signals were merged.
    from: f32,
    peak: f32,
    /// When the attack, the sustain and the decay begin, and when the signal is over, in nanoseconds.
    times: [u64; 4],
}

impl Signal {
    /// Far beyond what a level shows, and far below where sums overflow.
    const TALLEST: f32 = 1e6;

    #[inline]
    fn new(emotion: Emotion, peak: f32, times: [u64; 4]) -> Self {
        Self {
            emotion,
            from: 0.0,
            peak,
            times,
        }
    }

    /// When each of `phases` ends, for a signal that starts at `now`.
    #[inline]
    pub(crate) fn times([delay, attack, sustain, decay]: Phases, now: GameTime) -> [u64; 4] {
        let rising = now.as_nanos().saturating_add(delay);
        let holding = rising.saturating_add(attack);
        let fading = holding.saturating_add(sustain);
        [rising, holding, fading, fading.saturating_add(decay)]
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.times.is_sorted()
            && self.from.abs() <= Self::TALLEST
            && self.peak.abs() <= Self::TALLEST
    }

    #[inline]
    fn value(&self, now: u64) -> f32 {
        let [attack, sustain, decay, over] = self.times;
        let ramp = |begin: u64, end: u64| ramp((now - begin) as f32 / (end - begin) as f32);
        match now {
            _ if now < attack || now >= over => 0.0,
            _ if now == attack && now < sustain => self.from,
            _ if now < sustain => self.from + (self.peak - self.from) * ramp(attack, sustain),
            _ if now <= decay => self.peak,
            _ => self.peak * (1.0 - ramp(decay, over)),
        }
    }

    #[inline]
    fn can_merge(&self, other: &Self) -> bool {
        self.emotion == other.emotion && (self.peak < 0.0) == (other.peak < 0.0)
    }

    /// One signal that has the value of both at `now`, and about the same area from then on.
    fn merged(&self, other: &Self, now: u64) -> Self {
        let values = [self.value(now), other.value(now)];
        let to_come = |signal: &Self, value| {
            if now < signal.times[1] {
                signal.peak
            } else {
                value
            }
        };
        let (mine, theirs) = (to_come(self, values[0]), to_come(other, values[1]));
        let their_share = if mine + theirs == 0.0 {
            0.0
        } else {
            f64::from(theirs / (mine + theirs))
        };
        let mut times = [self.times[0].min(other.times[0]).max(now); 4];
        for phase in 1..4 {
            let [a, b] = [self, other].map(|signal| signal.times[phase].saturating_sub(now) as f64);
            let mean = now.saturating_add((a + (b - a) * their_share) as u64);
            times[phase] = mean.max(times[phase - 1]);
        }
        let bounded = |height: f32| height.clamp(-Self::TALLEST, Self::TALLEST);
        Self {
            emotion: self.emotion,
            from: bounded(values[0] + values[1]),
            peak: bounded(mine + theirs),
            times,
        }
    }
}

/// A character's signals, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Signals {
    pub(crate) list: Vec<Signal>,
    /// None of them lasts until this. Most readings of a calm character need not fetch the list.
    over: u64,
}

impl PartialEq for Signals {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}

impl Signals {
    pub(crate) fn new(list: Vec<Signal>) -> Self {
        let over = list.iter().map(|signal| signal.times[3]).max();
        Self {
            list,
            over: over.unwrap_or(0),
        }
    }

    /// The sum of the signals of `emotion`, not yet clamped.
    #[inline]
    pub(crate) fn sum(&self, emotion: Emotion, now: GameTime) -> f32 {
        if now.as_nanos() >= self.over {
            return 0.0;
        }
        let signals = self.list.iter().filter(|signal| signal.emotion == emotion);
        signals.fold(0.0, |sum, signal| sum + signal.value(now.as_nanos()))
    }

    pub(crate) fn scale(&mut self, emotion: Emotion, factor: f32) {
        for signal in self
            .list
            .iter_mut()
            .filter(|signal| signal.emotion == emotion)
        {
            (signal.from, signal.peak) = (signal.from * factor, signal.peak * factor);
        }
    }

    /// Adds a signal. At `limit` two signals of one emotion and sign become one; when no two are alike
    /// the list grows, which the size of the vocabulary bounds.
    #[inline]
    pub(crate) fn add(
        &mut self,
        emotion: Emotion,
        peak: f32,
        times: &[u64; 4],
        limit: usize,
        now: GameTime,
    ) {
        // Made where it is needed, or it goes through the stack.
        let new = || Signal::new(emotion, peak, *times);
        self.over = self.over.max(times[3]);
        // A crowd's screams come together, and their sum has the shape of each.
        if let Some(last) = self.list.last_mut()
            && last.can_merge(&new())
            && last.times == *times
        {
            last.peak = (last.peak + peak).clamp(-Signal::TALLEST, Signal::TALLEST);
            return;
        }
        // Room is sought where the list would grow. Its real capacity must not decide, since a save loses that.
        let length = self.list.len();
        if length < limit && (length < 4 || !length.is_power_of_two()) {
            self.list.push(new())
        } else {
            self.make_room_for(new(), limit, now)
        }
    }

    /// Finished signals count for nothing, so they stay until their room is needed.
    #[inline(never)]
    fn make_room_for(&mut self, new: Signal, limit: usize, now: GameTime) {
        let is_live = |signal: &Signal| signal.times[3] > now.as_nanos();
        // Most often the oldest are the finished ones.
        match self
            .list
            .iter()
            .position(is_live)
            .unwrap_or(self.list.len())
        {
            0 => self.list.retain(is_live),
            finished => drop(self.list.drain(..finished)),
        }
        if self.list.len() < limit {
            // All at once, so that no later tick allocates.
            self.list.reserve_exact(limit - self.list.len());
        } else if let Some(latest) = self.list.iter_mut().rfind(|old| old.can_merge(&new)) {
            *latest = latest.merged(&new, now.as_nanos());
            self.over = self.over.max(latest.times[3]);
            return;
        } else if let Some((first, second)) = self.oldest_alike() {
            self.list[first] = self.list[first].merged(&self.list[second], now.as_nanos());
            self.over = self.over.max(self.list[first].times[3]);
            self.list.remove(second);
        }
        self.list.push(new);
    }

    fn oldest_alike(&self) -> Option<(usize, usize)> {
        self.list.iter().enumerate().find_map(|(second, signal)| {
            self.list[..second]
                .iter()
                .position(|first| first.can_merge(signal))
                .map(|first| (first, second))
        })
    }
}
