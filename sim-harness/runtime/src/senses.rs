//! How a kind of character notices others.

use std::time::Duration;

use affect_core::OutOfRange;

use crate::facing::Facing;
use crate::kind::Class;

/// A cone of sight, and awareness that builds and fades (Johansson, 2012, section 3.5).
///
/// A character with senses turns as it walks or acts, and learns who did a deed only if it sees the doer. It remembers
/// where it last saw or heard each of 32 actors and 32 things, and misses a thing that is not where it was.
#[derive(Clone, Debug)]
pub struct Senses {
    pub(crate) facing: Facing,
    /// The cosine of half the field of view.
    pub(crate) cone: f32,
    pub(crate) notice: Duration,
    pub(crate) fade: Duration,
    /// Empty for everyone and everything.
    pub(crate) heeded: Vec<Class>,
}

impl Default for Senses {
    fn default() -> Self {
        Self {
            facing: Facing::NORTH,
            cone: -1.0,
            notice: Duration::from_secs(2),
            fade: Duration::from_secs(10),
            heeded: Vec::new(),
        }
    }
}

impl Senses {
    /// Which way it looks when it is spawned.
    #[must_use]
    pub fn with_facing(self, facing: Facing) -> Self {
        Self { facing, ..self }
    }

    /// The whole angle of its cone, from 0 to 360 degrees, which is the default. Up and down it is not limited.
    pub fn with_field_of_view(self, degrees: f32) -> Result<Self, OutOfRange> {
        let cone = libm::cosf(OutOfRange::check(degrees, 0.0..=360.0)?.to_radians() / 2.0);
        Ok(Self { cone, ..self })
    }

    /// How long it takes to become fully aware of someone at the edge of its sight; by default 2 s.
    /// At half the distance it takes half the time, down to a tenth.
    #[must_use]
    pub fn with_notice(self, notice: Duration) -> Self {
        Self { notice, ..self }
    }

    /// How long full awareness takes to fade once they are out of view; by default 10 s.
    #[must_use]
    pub fn with_fade(self, fade: Duration) -> Self {
        Self { fade, ..self }
    }

    /// Adds a kind, a `@group` or `anyone` to those whom it keeps track of. With none, that is everyone and everything.
    #[must_use]
    pub fn heeding(mut self, name: &str) -> Self {
        self.heeded.push(Class::called(name));
        self
    }

    /// Whether something that lies in this `direction` is in the cone of one who is `facing` so.
    pub(crate) fn covers(&self, facing: Facing, direction: Facing) -> bool {
        // A cell on the very edge, as a diagonal is at 90 degrees, is inside.
        facing.agreement(direction) >= self.cone - 1e-5
    }
}
