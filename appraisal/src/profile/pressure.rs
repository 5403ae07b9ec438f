//! Stress in a mind: what events add to it, how it responds, and how it copes.

use std::time::Duration;

use affect_core::{
    ActorId, Emotion, EmotionView, Exposure, Felt, GameTime, Intensity, Strain, Stress,
    StressFactors, Tag,
};

use super::Profile;
use super::judgement::Circumstances;
use crate::{Appraised, CopingMode, Event, Mind, Observer, Performance, Response, Stimulus, Via};

/// How unpleasant or pleasant an event must be, on balance, to count as a setback or a success.
const NOTABLE: f32 = 0.1;

impl Profile {
    /// Changes what strains a character from `now` on: its deadline, its loads and its rest.
    pub fn strain<'a>(&'a self, mind: &'a mut Mind, now: Duration) -> Strain<'a> {
        self.temperament.strain(&mut mind.feelings, now)
    }

    /// Has a character meet one of its stressors with no event behind it, and respond.
    pub fn startle(
        &self,
        mind: &mut Mind,
        stressor: impl Into<Tag>,
        strength: Intensity,
        source: Option<ActorId>,
        now: Duration,
        observer: &mut impl Observer,
    ) {
        let stimulus = Stimulus {
            stressor: stressor.into(),
            source,
            at: now.into(),
        };
        let before = self.read(mind, now).stress();
        let exposure = self.strain(mind, now).expose(stimulus.stressor, strength);
        let (Some(before), Some(exposure), Some(after)) =
            (before, exposure, self.read(mind, now).stress())
        else {
            return;
        };
        if exposure != Exposure::Eustress {
            let alarm = mind.alarm.get_or_insert_default();
            if self
                .responding
                .alert(alarm, stimulus, exposure, [before, after], now.into())
            {
                observer.startled(stimulus);
            }
        }
    }

    /// Where a character is in responding to its last [stimulus](Self::stimulus).
    pub fn response(&self, mind: &Mind, now: Duration) -> Response {
        let respond = |alarm| {
            Some(
                self.responding
                    .response(alarm, &self.read(mind, now).stress()?, now.into()),
            )
        };
        mind.alarm.as_deref().and_then(respond).unwrap_or_default()
    }

    /// What a character is responding to, unless it is calm.
    pub fn stimulus(&self, mind: &Mind, now: Duration) -> Option<Stimulus> {
        mind.alarm
            .as_ref()?
            .stimulus
            .filter(|_| self.response(mind, now) != Response::Calm)
    }

    /// Says whether a character has no way out, which turns its flight into a fight.
    pub fn set_cornered(&self, mind: &mut Mind, is_cornered: bool) {
        if is_cornered || mind.alarm.is_some() {
            mind.alarm.get_or_insert_default().is_cornered = is_cornered;
        }
    }

    /// How a character who feels so copes. If the profile has no `stress`, it is always vigilant.
    pub fn coping(&self, felt: &Felt<'_>) -> CopingMode {
        match self.temperament.stress() {
            Some(_) => self.coping.mode(felt.level(Emotion::STRESS)),
            None => CopingMode::Vigilance,
        }
    }

    /// How well a character who feels so carries out its actions.
    pub fn performance(&self, felt: &Felt<'_>) -> Performance {
        match self.temperament.stress() {
            Some(_) => self.coping.performance(self.coping(felt)),
            None => Performance::IDEAL,
        }
    }

    /// This profile with the game's own rule for integrated stress, if it has `stress` at all.
    #[must_use]
    pub fn with_stress_rule(
        mut self,
        rule: impl Fn(StressFactors) -> Intensity + Send + Sync + 'static,
    ) -> Self {
        self.temperament = self.temperament.with_stress_rule(rule);
        self
    }

    /// Counts `event` as a setback or a success by what it `raised`, and lets the stressors that it names act.
    #[expect(clippy::too_many_arguments, reason = "all of one appraisal")]
    #[inline(never)]
    pub(super) fn take_strain(
        &self,
        stress: &Stress,
        mind: &mut Mind,
        event: &Event,
        raised: &[Appraised],
        circumstances: &Circumstances,
        now: GameTime,
        observer: &mut impl Observer,
    ) {
        let balance: f32 = raised.iter().map(|felt| self.signed(felt)).sum();
        if balance <= -NOTABLE {
            self.strain(mind, now.into()).count_setback();
        } else if balance >= NOTABLE {
            self.strain(mind, now.into()).count_success();
        }
        // A story may trouble, but it does not startle.
        if circumstances.via != Via::Senses {
            return;
        }
        let me = mind.actor.id();
        let source = event.details.source.as_ref().map(|source| source.id());
        for stressor in stress.stressors().map(|name| name.tag()) {
            let is_it = |tag: &Tag| self.values.taxonomy.is_a(*tag, stressor);
            let befalls_me = |(tag, subject): &(Tag, _)| {
                is_it(tag)
                    && event
                        .actor(subject, &mind.actor)
                        .is_some_and(|actor| actor.id() == me)
            };
            if event.details.action.iter().any(is_it) && source != Some(me)
                || event.details.objects.iter().any(is_it)
                || event.details.consequences.iter().any(befalls_me)
            {
                self.startle(
                    mind,
                    stressor,
                    Intensity::clamped(circumstances.scale),
                    source,
                    now.into(),
                    observer,
                );
            }
        }
    }

    /// An emotion's intensity, below 0 if it is unpleasant.
    pub(crate) fn signed(&self, felt: &Appraised) -> f32 {
        match self.pleasure_of(felt.emotion) {
            0.0 => 0.0,
            pleasure => felt.intensity.get().copysign(pleasure),
        }
    }
}
