//! Catching emotions from others.

use std::time::Duration;

use affect_core::{Emotion, KeyPath, OutOfRange, Problems, Table, Vocabulary, seconds};
use serde::{Deserialize, Serialize};

/// Which emotions a character catches from those whom it sees.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ContagionSpec {
    /// For an emotion, the share of another's that it comes to feel, from 0 to 0.95.
    pub catches: Table<f32>,
    /// How near they must be. The default is 4.
    pub within: Option<f32>,
    /// Seconds between one catch and the next, from 0.5. The default is 1.
    pub every: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Contagion {
    pub(crate) catches: Vec<(Emotion, f32)>,
    pub(crate) within: f32,
    pub(crate) every: Duration,
}

impl Contagion {
    pub(crate) fn compile(
        spec: &ContagionSpec,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) -> Self {
        let (path, mut catches) = (KeyPath::root().key("contagion"), Vec::new());
        for (name, &share, path) in spec.catches.checked(&path.key("catches"), problems) {
            // Below 1, so that each passing on is weaker and none feeds on itself.
            let share = problems.within(&path, share, 0.0..=0.95);
            catches.extend(
                vocabulary
                    .resolve(name, &path, problems)
                    .map(|emotion| (emotion, share)),
            );
        }
        let every = OutOfRange::check(spec.every.unwrap_or(1.0), 0.5..=1e6).and_then(seconds);
        Self {
            catches,
            within: problems.within(
                &path.key("within"),
                spec.within.unwrap_or(4.0),
                0.0..=100_000.0,
            ),
            every: problems
                .check(&path.key("every"), every)
                .unwrap_or(Duration::from_secs(1)),
        }
    }
}
