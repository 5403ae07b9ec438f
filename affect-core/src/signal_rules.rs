//! What happens to a signal on its way in: its envelope, the filters and the correlations.

use crate::signal::{Phases, Signal, Signals};
use crate::{
    Curve, Emotion, EmotionView, Envelope, EnvelopeSpec, FilterSpec, GameTime, KeyPath, OutOfRange,
    Problems, SignalParameter, SignalSpec, Valence, Vocabulary, seconds,
};

#[derive(Clone, Debug)]
pub(crate) struct SignalRules {
    phases: Phases,
    own_phases: Vec<(Emotion, Phases)>,
    correlations: Vec<Correlation>,
    filters: Vec<Filter>,
    pub(crate) limit: usize,
}

#[derive(Clone, Debug)]
struct Correlation {
    trigger: Emotion,
    follower: Emotion,
    share: Valence,
}

#[derive(Clone, Debug)]
struct Filter {
    emotion: Emotion,
    by: Emotion,
    changes: SignalParameter,
    factor: f32,
    curve: Curve,
}

/// A signal that has not started yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trigger {
    pub(crate) emotion: Emotion,
    pub(crate) intensity: Valence,
    pub(crate) phases: Phases,
}

impl SignalRules {
    pub(crate) fn compile(
        settings: &SignalSpec,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) -> Self {
        let path = KeyPath::root().key("signals");
        let general = envelope(
            &settings.envelope,
            Envelope::default(),
            &path.key("envelope"),
            problems,
        );
        let mut own_phases = Vec::new();
        for (name, spec, path) in settings.envelopes.checked(&path.key("envelopes"), problems) {
            let phases = envelope(spec, general, &path, problems).phases();
            own_phases.extend(
                vocabulary
                    .resolve(name, &path, problems)
                    .map(|emotion| (emotion, phases)),
            );
        }
        let mut correlations = Vec::new();
        for (name, followers, path) in settings
            .correlations
            .checked(&path.key("correlations"), problems)
        {
            let trigger = vocabulary.resolve(name, &path, problems);
            for (name, &share, path) in followers.checked(&path, problems) {
                let follower = vocabulary.resolve(name, &path, problems);
                if let (Some(trigger), Some(follower), Some(share)) = (
                    trigger,
                    follower,
                    problems.check(&path, Valence::new(share)),
                ) {
                    correlations.push(Correlation {
                        trigger,
                        follower,
                        share,
                    });
                }
            }
        }
        let filters = settings.filters.iter().enumerate();
        let filters = filters
            .filter_map(|(index, spec)| {
                filter(
                    spec,
                    vocabulary,
                    &path.key("filters").index(index),
                    problems,
                )
            })
            .collect();
        let limit = problems.within(&path.key("limit"), settings.limit.unwrap_or(32), 1..=1024);
        Self {
            phases: general.phases(),
            own_phases,
            correlations,
            filters,
            limit,
        }
    }

    pub(crate) fn correlations(&self) -> impl Iterator<Item = (Emotion, Emotion, f32)> {
        self.correlations.iter().map(|correlation| {
            (
                correlation.trigger,
                correlation.follower,
                correlation.share.get(),
            )
        })
    }

    /// The phases of every signal, if no emotion has an envelope, a filter or a correlation of its own.
    #[inline]
    pub(crate) fn plain_phases(&self) -> Option<Phases> {
        (self.own_phases.is_empty() && self.filters.is_empty() && self.correlations.is_empty())
            .then_some(self.phases)
    }

    #[inline]
    pub(crate) fn phases_of(&self, emotion: Emotion) -> Phases {
        self.own_phases
            .iter()
            .find(|(known, _)| *known == emotion)
            .map_or(self.phases, |&(_, phases)| phases)
    }

    #[inline]
    pub(crate) fn has_filter_on(&self, emotion: Emotion) -> bool {
        self.filters.iter().any(|filter| filter.emotion == emotion)
    }

    pub(crate) fn filter(&self, trigger: &mut Trigger, present: &impl EmotionView) {
        for filter in self
            .filters
            .iter()
            .filter(|filter| filter.emotion == trigger.emotion)
        {
            let factor =
                1.0 + (filter.factor - 1.0) * filter.curve.at(present.level(filter.by)).get();
            let mut stretch = |phase: usize| {
                trigger.phases[phase] = (trigger.phases[phase] as f64 * f64::from(factor)) as u64
            };
            match filter.changes {
                SignalParameter::Intensity => {
                    trigger.intensity = Valence::clamped(trigger.intensity.get() * factor)
                }
                SignalParameter::Delay => stretch(0),
                SignalParameter::Attack => stretch(1),
                SignalParameter::Sustain => stretch(2),
                SignalParameter::Decay => stretch(3),
            }
        }
    }

    /// Starts the signal and those that follow it. These start none of their own, so nothing loops.
    #[inline]
    pub(crate) fn start(&self, signals: &mut Signals, trigger: Trigger, now: GameTime) {
        let mut add = |emotion, peak: f32| {
            if peak != 0.0 {
                let times = Signal::times(trigger.phases, now);
                signals.add(emotion, peak, &times, self.limit, now);
            }
        };
        add(trigger.emotion, trigger.intensity.get());
        for correlation in self
            .correlations
            .iter()
            .filter(|correlation| correlation.trigger == trigger.emotion)
        {
            add(
                correlation.follower,
                correlation.share.get() * trigger.intensity.get(),
            );
        }
    }
}

fn envelope(
    spec: &EnvelopeSpec,
    base: Envelope,
    path: &KeyPath,
    problems: &mut Problems,
) -> Envelope {
    let mut phase =
        |key: &str, written: Option<f64>| problems.check(&path.key(key), seconds(written?));
    Envelope {
        delay: phase("delay", spec.delay).unwrap_or(base.delay),
        attack: phase("attack", spec.attack).unwrap_or(base.attack),
        sustain: phase("sustain", spec.sustain).unwrap_or(base.sustain),
        decay: phase("decay", spec.decay).unwrap_or(base.decay),
    }
}

fn filter(
    spec: &FilterSpec,
    vocabulary: &Vocabulary,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<Filter> {
    let emotion = vocabulary.resolve(&spec.emotion, &path.key("emotion"), problems);
    let by = vocabulary.resolve(&spec.by, &path.key("by"), problems);
    let factor = problems.check(
        &path.key("factor"),
        OutOfRange::check(spec.factor, 0.0..=100.0),
    );
    let curve = problems.nested(&path.key("curve"), Curve::compile(&spec.curve));
    Some(Filter {
        emotion: emotion?,
        by: by?,
        changes: spec.changes,
        factor: factor?,
        curve: curve?,
    })
}
