//! Thresholds, and the bias of mood and personality.

use affect_core::{BigFive, Emotion, Intensity, KeyPath, Problems, Vocabulary};

use crate::ProfileSpec;

#[derive(Clone, Debug)]
pub(crate) struct Sensitivity {
    threshold: Intensity,
    thresholds: Vec<(Emotion, Intensity)>,
    /// The greatest threshold, above which none need be looked up.
    greatest: f32,
    pub(crate) mood_bias: f32,
    /// For pleasant and for unpleasant emotions.
    personality: [f32; 2],
    personality_bias: f32,
}

impl Sensitivity {
    pub(crate) fn compile(
        spec: &ProfileSpec,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) -> Self {
        let (settings, path) = (&spec.appraisal, KeyPath::root().key("appraisal"));
        let mut thresholds = Vec::new();
        for (emotion, &threshold, path) in settings
            .thresholds
            .checked(&path.key("thresholds"), problems)
        {
            thresholds.extend(
                vocabulary
                    .resolve(emotion, &path, problems)
                    .zip(problems.check(&path, Intensity::new(threshold))),
            );
        }
        let mut share = |key: &str, written| {
            problems
                .check(&path.key(key), Intensity::new(written))
                .unwrap_or_default()
        };
        let personality_bias = share("personality_bias", settings.personality_bias).get();
        let threshold = share("threshold", settings.threshold);
        Self {
            threshold,
            greatest: thresholds
                .iter()
                .fold(threshold.get(), |greatest, (_, own)| {
                    greatest.max(own.get())
                }),
            thresholds,
            mood_bias: share("mood_bias", settings.mood_bias).get(),
            personality: by_personality(&spec.personality, personality_bias),
            personality_bias,
        }
    }

    /// The factors on pleasant and on unpleasant emotions, in a mood of this `pleasure`, perhaps for one with its `own` personality.
    #[inline]
    pub(crate) fn bias(&self, pleasure: f32, own: Option<BigFive>) -> [f32; 2] {
        let personality = own.map_or(self.personality, |own| {
            by_personality(&own, self.personality_bias)
        });
        [
            personality[0] * (1.0 + self.mood_bias * pleasure),
            personality[1] * (1.0 - self.mood_bias * pleasure),
        ]
    }

    #[inline]
    pub(crate) fn feels(&self, emotion: Emotion, intensity: Intensity) -> bool {
        let threshold = || {
            let own = self.thresholds.iter().find(|(known, _)| *known == emotion);
            own.map_or(self.threshold, |&(_, own)| own)
        };
        intensity.get() > self.greatest || intensity > Intensity::ZERO && intensity >= threshold()
    }
}

fn by_personality(personality: &BigFive, bias: f32) -> [f32; 2] {
    [personality.extraversion, personality.neuroticism].map(|level| 1.0 + bias * level)
}
