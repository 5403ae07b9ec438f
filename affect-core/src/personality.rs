//! The Big Five, and the mood that they make a character rest at.

use serde::{Deserialize, Serialize};

use crate::{KeyPath, Pad, Problems, Valence};

/// The Big Five traits as written, each from −1 to 1. All default to 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct BigFive {
    /// Curious and inventive (O).
    pub openness: f32,
    /// Careful and orderly (C).
    pub conscientiousness: f32,
    /// Outgoing and energetic (E).
    pub extraversion: f32,
    /// Trusting and kind (A).
    pub agreeableness: f32,
    /// Prone to distress (N).
    pub neuroticism: f32,
}

/// The published ways of turning the Big Five into a mood. They differ only in what neuroticism does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Convention {
    /// Neuroticism lowers pleasure (−0.19) and raises arousal (+0.57).
    #[default]
    Mehrabian,
    /// It raises both, as in Peña's Table 4.4.
    Thesis,
    /// It raises pleasure and lowers arousal, as in Gebhard's ALMA.
    Alma,
}

impl BigFive {
    /// The traits' names, in the order of the fields.
    #[doc(hidden)]
    pub const TRAITS: [&str; 5] = [
        "openness",
        "conscientiousness",
        "extraversion",
        "agreeableness",
        "neuroticism",
    ];

    #[doc(hidden)]
    pub fn traits_mut(&mut self) -> [&mut f32; 5] {
        [
            &mut self.openness,
            &mut self.conscientiousness,
            &mut self.extraversion,
            &mut self.agreeableness,
            &mut self.neuroticism,
        ]
    }

    /// The mood that a character with these traits starts at and returns to.
    pub fn resting_mood(&self, convention: Convention) -> Result<Pad, Problems> {
        let Self {
            openness: o,
            conscientiousness: c,
            extraversion: e,
            agreeableness: a,
            neuroticism: n,
        } = *self;
        let mut problems = Problems::new();
        for (key, value) in Self::TRAITS.into_iter().zip([o, c, e, a, n]) {
            problems.check(&KeyPath::root().key(key), Valence::new(value));
        }
        let (n_pleasure, n_arousal) = match convention {
            Convention::Mehrabian => (-0.19, 0.57),
            Convention::Thesis => (0.19, 0.57),
            Convention::Alma => (0.19, -0.57),
        };
        problems.finish(Pad::clamped([
            0.21 * e + 0.59 * a + n_pleasure * n,
            0.15 * o + 0.30 * a + n_arousal * n,
            0.25 * o + 0.17 * c + 0.60 * e - 0.32 * a,
        ]))
    }
}
