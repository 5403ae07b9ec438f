//! The shared definition of how a kind of character feels, and the reading of one character.

use std::time::Duration;

use smallvec::SmallVec;

use crate::mood::MoodSpace;
use crate::signal::{Signal, Signals};
use crate::signal_rules::{SignalRules, Trigger};
use crate::tangent::Tangent;
use crate::{
    BigFive, Emotion, EmotionView, Envelope, Feelings, GameTime, HalfLife, Intensity, KeyPath,
    Mood, Pad, Problems, Strain, Stress, StressFactors, StressReading, Tag, TemperamentSpec,
    Valence, Vocabulary,
};

/// How a kind of character's emotions rise and fade, and how its mood moves.
///
/// Any number of characters share one, each with its own [`Feelings`]. Every `now` is the game
/// time since the game began, and should not run backwards.
#[derive(Clone, Debug)]
pub struct Temperament {
    vocabulary: Vocabulary,
    signals: SignalRules,
    space: MoodSpace,
    stress: Option<Box<Stress>>,
}

impl Temperament {
    /// Checks `spec`, which may name the emotions of `vocabulary` and those that it declares itself.
    pub fn compile(spec: &TemperamentSpec, vocabulary: &Vocabulary) -> Result<Self, Problems> {
        let mut problems = Problems::new();
        let mut vocabulary = vocabulary.clone();
        vocabulary.declare(
            &spec.emotions,
            &KeyPath::root().key("emotions"),
            &mut problems,
        );
        let space = MoodSpace::compile(spec, &vocabulary, &mut problems);
        let signals = SignalRules::compile(&spec.signals, &vocabulary, &mut problems);
        let stress = spec.stress.as_ref().map(|stress| {
            Box::new(Stress::compile(
                stress,
                spec.personality.neuroticism,
                &mut problems,
            ))
        });
        problems.finish(Self {
            vocabulary,
            signals,
            space,
            stress,
        })
    }

    /// The feelings of a character who is calm and at its resting mood.
    pub fn new_state(&self) -> Feelings {
        Feelings {
            signals: Signals::default(),
            held: Default::default(),
            mood: self.space.at_rest(),
            stress: None,
        }
    }

    /// Makes an individual of a character: it then feels as it would under a temperament with this `personality`.
    pub fn set_personality(
        &self,
        feelings: &mut Feelings,
        personality: BigFive,
    ) -> Result<(), Problems> {
        self.space.set_personality(&mut feelings.mood, personality)
    }

    /// A character's own personality, or else the temperament's.
    pub fn personality(&self, feelings: &Feelings) -> BigFive {
        self.space.individual(&feelings.mood).personality
    }

    /// Where that personality rests.
    #[doc(hidden)]
    pub fn resting_mood_of(&self, feelings: &Feelings) -> Pad {
        self.space.individual(&feelings.mood).resting_point()
    }

    /// How far a character is in the grip of `emotion`: what its everyday mood holds of it, or else the sum of its signals.
    /// What a mood sustains does not count, so this never rises by itself.
    #[doc(hidden)]
    pub fn depth(&self, feelings: &Feelings, emotion: Emotion, now: GameTime) -> f32 {
        match self.space.is_everyday {
            true => self.space.depth(&feelings.mood, emotion, now),
            false => feelings.signals.sum(emotion, now).max(0.0),
        }
    }

    /// Takes away a `share` of the signals of `emotion`, and of what it has done to the mood.
    #[doc(hidden)]
    pub fn soothe(
        &self,
        feelings: &mut Feelings,
        emotion: Emotion,
        share: Intensity,
        now: Duration,
    ) {
        feelings.signals.scale(emotion, 1.0 - share.get());
        self.space
            .soothe(&mut feelings.mood, emotion, share.get(), now.into());
    }

    /// Has a character feel the emotions of one event. Each starts a signal, and together they push the mood.
    #[inline]
    pub fn feel(
        &self,
        feelings: &mut Feelings,
        emotions: impl IntoIterator<Item = (Emotion, Intensity)>,
        now: Duration,
    ) {
        let emotions = emotions
            .into_iter()
            .map(|(emotion, intensity)| (emotion, intensity, intensity.get()));
        self.feel_at(feelings, emotions, now.into());
    }

    /// [`feel`](Self::feel), for a caller that knows how much the cause of each emotion matters, from 0 to 1.
    #[doc(hidden)]
    #[inline]
    pub fn feel_at(
        &self,
        feelings: &mut Feelings,
        emotions: impl IntoIterator<Item = (Emotion, Intensity, f32)>,
        now: GameTime,
    ) {
        if self.space.is_everyday {
            return self.feel_everyday(feelings, &mut emotions.into_iter(), now);
        }
        let plain_times = self
            .signals
            .plain_phases()
            .map(|phases| Signal::times(phases, now));
        let (mut push, mut is_stirred) = (Tangent::default(), false);
        for (emotion, intensity, _) in emotions {
            push.compose(self.space.pushes.get(emotion), intensity.get());
            is_stirred = true;
            match &plain_times {
                Some(times) => {
                    feelings
                        .signals
                        .add(emotion, intensity.get(), times, self.signals.limit, now)
                }
                None => self.start(
                    feelings,
                    Trigger {
                        emotion,
                        intensity: Valence::clamped(intensity.get()),
                        phases: self.signals.phases_of(emotion),
                    },
                    now,
                ),
            }
        }
        if is_stirred {
            self.space.push(&mut feelings.mood, push, now);
        }
    }

    fn feel_everyday(
        &self,
        feelings: &mut Feelings,
        emotions: &mut dyn Iterator<Item = (Emotion, Intensity, f32)>,
        now: GameTime,
    ) {
        let mut amounts = SmallVec::<[_; 12]>::new();
        for (emotion, intensity, importance) in emotions {
            amounts.push((emotion, intensity.get(), importance));
            self.signal(
                feelings,
                emotion,
                Valence::clamped(intensity.get()),
                None,
                now.into(),
            );
        }
        if !amounts.is_empty() {
            self.space
                .contribute(&mut feelings.mood, Tangent::default(), &amounts, now);
        }
    }

    /// Starts a signal without touching the mood. A negative one lowers the emotion.
    /// Without an `envelope` it takes the emotion's own.
    pub fn signal(
        &self,
        feelings: &mut Feelings,
        emotion: Emotion,
        intensity: Valence,
        envelope: Option<Envelope>,
        now: Duration,
    ) {
        let phases = envelope.map_or(self.signals.phases_of(emotion), Envelope::phases);
        self.start(
            feelings,
            Trigger {
                emotion,
                intensity,
                phases,
            },
            now.into(),
        );
    }

    /// Pushes the mood without starting a signal. Towards everyday moods it counts as the emotion whose push is most like it.
    pub fn push_mood(&self, feelings: &mut Feelings, push: Pad, now: Duration) {
        self.space
            .push_blindly(&mut feelings.mood, push.tangent(), now.into());
    }

    /// Pushes the mood as `emotion` does, without starting a signal.
    #[doc(hidden)]
    pub fn push_mood_as(
        &self,
        feelings: &mut Feelings,
        emotion: Emotion,
        intensity: Intensity,
        now: GameTime,
    ) {
        match self.space.is_everyday {
            true => self.space.contribute(
                &mut feelings.mood,
                Tangent::default(),
                &[(emotion, intensity.get(), 0.0)],
                now,
            ),
            false => self.space.push(
                &mut feelings.mood,
                self.push_of(emotion).scaled(intensity).tangent(),
                now,
            ),
        }
    }

    /// How a character feels at `now`.
    #[inline]
    pub fn read<'a>(&'a self, feelings: &'a Feelings, now: Duration) -> Felt<'a> {
        self.read_at(feelings, now.into())
    }

    /// Changes what strains a character from `now` on: stressors, setbacks, deadlines and loads.
    pub fn strain<'a>(&'a self, feelings: &'a mut Feelings, now: Duration) -> Strain<'a> {
        Strain::new(self.stress(), &mut feelings.stress, now.into())
    }

    /// What strains its characters, if its spec says.
    #[inline]
    pub fn stress(&self) -> Option<&Stress> {
        self.stress.as_deref()
    }

    /// This temperament with the game's own rule for integrated stress, if it has [`stress`](Self::stress) at all.
    #[must_use]
    pub fn with_stress_rule(
        mut self,
        rule: impl Fn(StressFactors) -> Intensity + Send + Sync + 'static,
    ) -> Self {
        if let Some(stress) = &mut self.stress {
            stress.set_rule(rule);
        }
        self
    }

    /// The mood tags in the order declared, with everyday moods first.
    pub fn moods(&self) -> &[Mood] {
        self.space.moods()
    }

    /// The tag whose reference point is nearest to `point`, or the everyday mood of one who was pushed there from rest.
    pub fn nearest_mood(&self, point: Pad) -> &Mood {
        self.space.nearest(point)
    }

    /// The mood that the personality starts at and returns to.
    pub fn resting_mood(&self) -> Pad {
        self.space.resting_point()
    }

    /// How fast the mood returns to rest.
    #[doc(hidden)]
    pub fn mood_half_life(&self) -> HalfLife {
        self.space.half_life()
    }

    /// Each emotion that brings another with it, that other, and its share.
    #[doc(hidden)]
    pub fn correlations(&self) -> impl Iterator<Item = (Emotion, Emotion, f32)> {
        self.signals
            .correlations()
            .filter(|&(.., share)| share > 0.0)
    }

    /// The push that `emotion` gives the mood at full intensity.
    #[inline]
    pub fn push_of(&self, emotion: Emotion) -> Pad {
        Pad::from_lanes(self.space.pushes.of(emotion))
    }

    /// The emotions that this temperament can name.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    #[inline]
    fn read_at<'a>(&'a self, feelings: &'a Feelings, now: GameTime) -> Felt<'a> {
        let (pad, mood) = self.space.read(&feelings.mood, now);
        Felt {
            feelings,
            now,
            pad,
            mood,
            stress: self.stress(),
        }
    }

    fn start(&self, feelings: &mut Feelings, mut trigger: Trigger, now: GameTime) {
        if self.signals.has_filter_on(trigger.emotion) {
            self.signals
                .filter(&mut trigger, &self.read_at(feelings, now));
        }
        self.signals.start(&mut feelings.signals, trigger, now);
    }
}

/// How one character feels at one moment. Its [`EmotionView`] gives the levels.
#[derive(Clone, Copy, Debug)]
pub struct Felt<'a> {
    feelings: &'a Feelings,
    now: GameTime,
    pad: Pad,
    mood: &'a Mood,
    stress: Option<&'a Stress>,
}

impl<'a> Felt<'a> {
    /// The mood as a point.
    pub fn pad(&self) -> Pad {
        self.pad
    }

    /// The mood as a tag.
    #[inline]
    pub fn mood(&self) -> &'a Mood {
        self.mood
    }

    pub(crate) fn now(&self) -> GameTime {
        self.now
    }

    /// Every emotion that may be above 0, some more than once.
    pub(crate) fn live_emotions(&self) -> impl Iterator<Item = Emotion> + 'a {
        self.feelings
            .emotions()
            .chain(self.mood.sustained_emotions())
    }

    /// Why it is as stressed as it is, if its temperament has [`Stress`].
    pub fn stress(&self) -> Option<StressReading> {
        Some(self.stress?.read(self.feelings, self.now))
    }

    /// What one reservoir adds to its fatigue.
    pub fn spent(&self, reservoir: impl Into<Tag>) -> Intensity {
        let spent = |stress: &Stress| stress.spent(self.feelings, Some(reservoir.into()), self.now);
        Intensity::clamped(self.stress.map_or(0.0, spent))
    }
}

impl EmotionView for Felt<'_> {
    #[inline]
    fn level(&self, emotion: Emotion) -> Intensity {
        let mut sum = self.feelings.sum(emotion, self.now);
        if let Some(stress) = self.stress {
            sum += stress.level(emotion, self.feelings, self.now);
        }
        Intensity::clamped(sum.max(self.mood.sustained(emotion).get()))
    }
}
