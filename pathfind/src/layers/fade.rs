//! Fading that is worked out on reading, so that the size of time steps cannot matter.

use std::f64::consts::LN_2;
use std::time::Duration;

use affect_core::GameTime;
use serde::{Deserialize, Serialize};

/// Seconds in which a map fades by half, if it does.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfLife(pub(super) Option<f64>);

impl HalfLife {
    fn halvings(self, span: Duration) -> f64 {
        self.0
            .map_or(0.0, |half_life| span.as_secs_f64() / half_life)
    }

    /// What is left at the end of `span` of one unit a second laid down throughout it.
    pub(super) fn accumulated(self, span: Duration) -> f64 {
        self.0.map_or(span.as_secs_f64(), |half_life| {
            -libm::expm1(-self.halvings(span) * LN_2) * half_life / LN_2
        })
    }
}

/// How far a map's stored values have faded. They are halved once a half-life, and this keeps the fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Fade {
    updated: Option<GameTime>,
    halvings: f64,
}

impl Fade {
    /// The time since the last update, if there was one.
    pub(super) fn elapsed(&self, now: GameTime) -> Option<Duration> {
        self.updated.map(|updated| now.since(updated))
    }

    /// What a stored value must be multiplied by at `now`.
    pub(super) fn remaining(&self, half_life: HalfLife, now: GameTime) -> f32 {
        let halvings = self.halvings_by(half_life, now);
        if halvings == 0.0 {
            1.0
        } else {
            libm::exp2f(-halvings as f32)
        }
    }

    /// Moves on to `now`, and says how many times the stored values must be halved.
    pub(super) fn advance(&mut self, half_life: HalfLife, now: GameTime) -> u8 {
        let halvings = self.halvings_by(half_life, now);
        let whole = halvings as u64;
        *self = Self {
            updated: self.updated.max(Some(now)),
            halvings: halvings - whole as f64,
        };
        u8::try_from(whole).unwrap_or(u8::MAX)
    }

    pub(super) fn is_sound(&self) -> bool {
        (0.0..1.0).contains(&self.halvings)
    }

    fn halvings_by(&self, half_life: HalfLife, now: GameTime) -> f64 {
        self.halvings + half_life.halvings(self.elapsed(now).unwrap_or_default())
    }
}
