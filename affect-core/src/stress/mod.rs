//! Stress and fatigue: the shared definition, and the reading of one character.

mod factors;
mod pool;
mod reservoirs;
mod spec;
mod strain;
mod tally;

use std::sync::Arc;
use std::time::Duration;

use factors::CustomRule;
pub use factors::{StressFactors, time_pressure};
pub use pool::Exposure;
use pool::Pool;
use reservoirs::Reservoir;
pub use spec::{
    Combining, ConstrualSpec, EventStressSpec, Experience, Pooling, Recovery, ReservoirSpec,
    StressSpec, StressorSpec,
};
pub use strain::Strain;
pub(crate) use strain::StressState;

use crate::{
    Curve, CurveSpec, Emotion, Feelings, GameTime, Intensity, KeyPath, Name, Problems, Tag,
    Valence, seconds,
};

/// What strains a kind of character. It is part of a [`Temperament`](crate::Temperament), and
/// gives the levels of [`Emotion::STRESS`] and [`Emotion::FATIGUE`].
#[derive(Clone, Debug)]
pub struct Stress {
    experience: Experience,
    pool: Pool,
    reservoirs: Vec<Reservoir>,
    start: f32,
    step: f32,
    window: Duration,
    /// For events, time and fatigue.
    /// `None` where neuroticism decides.
    construal: [Option<Curve>; 3],
    by_nature: Curve,
    rule: Combining,
    custom_rule: Option<CustomRule>,
}

/// Why a character is as stressed as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StressReading {
    /// The level of the stressor pool.
    pub pool: Intensity,
    /// What that level is easing towards.
    pub pool_target: Intensity,
    /// The time until its deadline, if it has one.
    pub time_left: Option<Duration>,
    /// The factors as they are.
    pub factors: StressFactors,
    /// The factors as its temperament takes them.
    pub construed: StressFactors,
    /// What the rule makes of those (iSTRESS). Signals of `stress` add to it.
    pub integrated: Intensity,
}

impl Stress {
    pub(crate) fn compile(spec: &StressSpec, neuroticism: f32, problems: &mut Problems) -> Self {
        let path = KeyPath::root().key("stress");
        let events = path.key("events");
        let mut level = |key: &str, value| {
            let checked = problems.check(&events.key(key), Intensity::new(value));
            checked.unwrap_or_default().get()
        };
        let unease = match spec.experience {
            Experience::Novice => 0.5,
            Experience::Expert => 0.1,
        };
        let start = level("start", spec.events.start.unwrap_or(unease));
        let step = level("step", spec.events.step.unwrap_or(0.1));
        let window = problems.check(
            &events.key("window"),
            seconds(spec.events.window.unwrap_or(60.0)),
        );

        let ConstrualSpec {
            events,
            time,
            fatigue,
        } = spec.construal;
        let construal =
            [("events", events), ("time", time), ("fatigue", fatigue)].map(|(key, curve)| {
                problems.nested(&path.key("construal").key(key), Curve::compile(&curve?))
            });
        Self {
            experience: spec.experience,
            pool: Pool::compile(spec, &path, problems),
            reservoirs: Reservoir::compile_all(&spec.reservoirs, &path.key("reservoirs"), problems),
            start,
            step,
            window: window.unwrap_or_default(),
            construal,
            by_nature: by_nature(neuroticism),
            rule: spec.rule,
            custom_rule: None,
        }
    }

    /// How used its characters are to what they meet.
    pub fn experience(&self) -> Experience {
        self.experience
    }

    /// The names of its stressors, in the order declared.
    pub fn stressors(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.pool.stressors.iter().map(|stressor| &stressor.name)
    }

    /// The names of its reservoirs, in the order declared.
    pub fn reservoirs(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.reservoirs.iter().map(|reservoir| &reservoir.name)
    }

    pub(crate) fn set_rule(
        &mut self,
        rule: impl Fn(StressFactors) -> Intensity + Send + Sync + 'static,
    ) {
        self.custom_rule = Some(CustomRule(Arc::new(rule)));
    }

    /// What it adds to the level of `emotion`.
    #[inline]
    pub(crate) fn level(&self, emotion: Emotion, feelings: &Feelings, now: GameTime) -> f32 {
        match emotion {
            Emotion::STRESS => self.read(feelings, now).integrated.get(),
            Emotion::FATIGUE => self.spent(feelings, None, now),
            _ => 0.0,
        }
    }

    /// The fatigue of `only` one reservoir, or of all.
    pub(crate) fn spent(&self, feelings: &Feelings, only: Option<Tag>, now: GameTime) -> f32 {
        let Some(state) = &feelings.stress else {
            return 0.0;
        };
        let drains = state
            .drains
            .iter()
            .filter(|drain| only.is_none_or(|tag| tag == drain.reservoir));
        let shares = drains.filter_map(|drain| {
            Some(
                self.reservoir(drain.reservoir)?
                    .spent(drain, state.is_resting, now),
            )
        });
        shares.fold(0.0, |sum, share| sum + share).min(1.0) as f32
    }

    pub(crate) fn read(&self, feelings: &Feelings, now: GameTime) -> StressReading {
        let untouched = StressState::default();
        let state = feelings.stress.as_deref().unwrap_or(&untouched);
        let [pool, pool_target] = self.pool.read(&state.doses, now);
        let balance =
            state.setbacks.count(self.window, now) - state.successes.count(self.window, now);
        let counted = (self.start + self.step * balance).clamp(0.0, 1.0);
        let task = state
            .deadline
            .map(|(takes, due)| (takes.into(), due.since(now)));
        let factors = StressFactors {
            events: Intensity::clamped(counted + (1.0 - counted) * pool.get()),
            time: task.map_or(Intensity::ZERO, |(takes, left)| time_pressure(takes, left)),
            fatigue: Intensity::clamped(
                self.spent(feelings, None, now) + feelings.sum(Emotion::FATIGUE, now),
            ),
        };
        let own = feelings.personality().map(|own| by_nature(own.neuroticism));
        let by_nature = own.as_ref().unwrap_or(&self.by_nature);
        let [events, time, fatigue] = self
            .construal
            .each_ref()
            .map(|curve| curve.as_ref().unwrap_or(by_nature));
        let construed = StressFactors {
            events: events.at(factors.events),
            time: time.at(factors.time),
            fatigue: fatigue.at(factors.fatigue),
        };
        StressReading {
            pool,
            pool_target,
            time_left: task.map(|(_, left)| left),
            factors,
            construed,
            integrated: match &self.custom_rule {
                Some(CustomRule(rule)) => rule(construed),
                None => self.rule.combine(construed),
            },
        }
    }

    fn reservoir(&self, tag: Tag) -> Option<&Reservoir> {
        self.reservoirs.iter().find(|known| known.name.tag() == tag)
    }
}

fn by_nature(neuroticism: f32) -> Curve {
    let curve = match Valence::clamped(neuroticism).get() {
        0.0 => CurveSpec::Linear,
        nerves => CurveSpec::Gamma(libm::exp2f(-nerves)),
    };
    Curve::compile(&curve).unwrap_or_default()
}
