//! The game's answer to a condition.

use affect_core::Intensity;

/// How far a condition holds: from `true` or `false`, an [`Intensity`], or `None` to take the game's answer back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Truth(pub(crate) Option<Intensity>);

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        Self(Some(if holds {
            Intensity::FULL
        } else {
            Intensity::ZERO
        }))
    }
}

impl From<Intensity> for Truth {
    fn from(truth: Intensity) -> Self {
        Self(Some(truth))
    }
}

impl From<Option<Intensity>> for Truth {
    fn from(truth: Option<Intensity>) -> Self {
        Self(truth)
    }
}
