//! The response to a stressor: instinct, the appraisal of threat, and then freeze, flight or fight.

use std::time::Duration;

use affect_core::{
    ActorId, Exposure, GameTime, Intensity, KeyPath, Problems, StressReading, Tag, seconds,
};
use serde::{Deserialize, Serialize};

/// Where a character is in responding to a stressor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Response {
    /// Nothing troubles it.
    #[default]
    Calm,
    /// It reacts before it has thought.
    Instinct,
    /// It has found the stimulus to be no threat.
    Annoyed,
    /// It has found a threat, and stands still to take it in.
    Freeze,
    /// It wants to get away.
    Flight,
    /// It would flee, but is cornered.
    Fight,
}

impl Response {
    /// Every response.
    pub const ALL: &[Self] = &[
        Self::Calm,
        Self::Instinct,
        Self::Annoyed,
        Self::Freeze,
        Self::Flight,
        Self::Fight,
    ];

    /// How files spell it.
    pub fn name(self) -> &'static str {
        ["calm", "instinct", "annoyed", "freeze", "flight", "fight"][self as usize]
    }
}

/// A distress that a character responds to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stimulus {
    /// The stressor.
    pub stressor: Tag,
    /// Who caused it, if that is known.
    pub source: Option<ActorId>,
    pub(crate) at: GameTime,
}

impl Stimulus {
    /// When instinct reacted.
    pub fn at(&self) -> Duration {
        self.at.into()
    }
}

/// How a character responds to stressors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ResponseSpec {
    /// The seconds that an instinctive reaction takes. The default is 0.5.
    pub instinct: Option<f64>,
    /// The target of the stressor pool from which a stimulus is a threat, from 0 to 1. The default is 0.4.
    pub threat: Option<f32>,
    /// The level of the pool below which the threat is over, from 0 to `threat`. The default is half of that.
    pub safe: Option<f32>,
    /// The seconds for which it is annoyed by what was no threat. The default is 2.
    pub annoyance: Option<f64>,
    /// The seconds for which it freezes at the least threat. The default is 1.
    pub freeze: Option<f64>,
    /// The seconds that fright adds to those at the greatest. The default is 2.
    pub fright: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Responding {
    instinct: Duration,
    threat: f32,
    safe: f32,
    annoyance: Duration,
    freeze: Duration,
    fright: Duration,
}

/// The last stimulus and what was made of it. The response at any time follows from this and the pool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Alarm {
    pub(crate) stimulus: Option<Stimulus>,
    /// Only a threat has one.
    frozen_until: Option<GameTime>,
    pub(crate) is_cornered: bool,
}

impl Alarm {
    fn startled(&self) -> GameTime {
        self.stimulus
            .map_or(GameTime::START, |stimulus| stimulus.at)
    }

    pub(crate) fn forget(&mut self, actor: ActorId) {
        if let Some(stimulus) = &mut self.stimulus {
            stimulus.source.take_if(|source| *source == actor);
        }
    }
}

impl Responding {
    pub(crate) fn compile(settings: &ResponseSpec, problems: &mut Problems) -> Self {
        let path = KeyPath::root().key("response");
        let threat = problems.check(
            &path.key("threat"),
            Intensity::new(settings.threat.unwrap_or(0.4)),
        );
        let threat = threat.unwrap_or(Intensity::FULL).get();
        let safe = problems.within(
            &path.key("safe"),
            settings.safe.unwrap_or(threat / 2.0),
            0.0..=threat,
        );
        let mut time = |key: &str, written: Option<f64>, default| {
            problems
                .check(&path.key(key), seconds(written.unwrap_or(default)))
                .unwrap_or_default()
        };
        Self {
            threat,
            safe,
            instinct: time("instinct", settings.instinct, 0.5),
            annoyance: time("annoyance", settings.annoyance, 2.0),
            freeze: time("freeze", settings.freeze, 1.0),
            fright: time("fright", settings.fright, 2.0),
        }
    }

    /// Takes in a distress, given the pool before and after it, and says whether instinct reacts to it.
    pub(crate) fn alert(
        &self,
        alarm: &mut Alarm,
        stimulus: Stimulus,
        exposure: Exposure,
        [before, after]: [StressReading; 2],
        now: GameTime,
    ) -> bool {
        alarm
            .frozen_until
            .take_if(|until| now >= *until && self.is_over(&before));
        // A hail of one stressor would otherwise leave no time for anything but flinching.
        let is_repeat = alarm
            .stimulus
            .is_some_and(|last| last.stressor == stimulus.stressor)
            && now < alarm.startled() + self.instinct * 2;
        let is_startling = exposure == Exposure::Distress && !is_repeat;
        if is_startling {
            alarm.stimulus = Some(stimulus);
        }
        let target = after.pool_target.get();
        if alarm.frozen_until.is_none() && target >= self.threat {
            let fright = Intensity::clamped((target - self.threat) / (1.0 - self.threat));
            let appraised = now.max(alarm.startled() + self.instinct);
            alarm.frozen_until = Some(appraised + self.freeze + self.fright.mul_f32(fright.get()));
            alarm.stimulus = Some(Stimulus {
                at: alarm.startled(),
                ..stimulus
            });
        }
        is_startling
    }

    pub(crate) fn response(&self, alarm: &Alarm, pool: &StressReading, now: GameTime) -> Response {
        let appraised = alarm.startled() + self.instinct;
        match alarm.frozen_until {
            _ if alarm.stimulus.is_none() => Response::Calm,
            _ if now < appraised => Response::Instinct,
            None if now < appraised + self.annoyance => Response::Annoyed,
            None => Response::Calm,
            Some(until) if now < until => Response::Freeze,
            Some(_) if self.is_over(pool) => Response::Calm,
            Some(_) if alarm.is_cornered => Response::Fight,
            Some(_) => Response::Flight,
        }
    }

    fn is_over(&self, reading: &StressReading) -> bool {
        reading.pool.get().max(reading.pool_target.get()) <= self.safe
    }
}
