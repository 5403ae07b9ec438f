//! Janis and Mann's five ways of coping, and what each does to performance.

use affect_core::{Experience, Intensity, KeyPath, Name, OutOfRange, Problems, Table, Temperament};
use serde::{Deserialize, Serialize};

use crate::Criterion;

/// How a character copes, from the least stressed to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CopingMode {
    /// Unconflicted adherence: it goes on with what it was doing.
    Adherence,
    /// Unconflicted change: it takes up the next thing uncritically.
    Change,
    /// It weighs every option with care.
    Vigilance,
    /// A novice avoids the facts, and an expert recognises the best option at a glance.
    NearPanic,
    /// Hypervigilance: it cowers or runs.
    Panic,
}

impl CopingMode {
    /// The modes in order.
    pub const ALL: [Self; 5] = [
        Self::Adherence,
        Self::Change,
        Self::Vigilance,
        Self::NearPanic,
        Self::Panic,
    ];

    /// How files spell it.
    pub fn name(self) -> &'static str {
        ["adherence", "change", "vigilance", "near_panic", "panic"][self as usize]
    }
}

/// What stress does to the carrying out of an action (equation 4.0). Each is a factor on the ideal, so 1 is best.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Performance {
    /// On the time before it starts.
    pub reaction_time: f32,
    /// On the odds that it goes wrong.
    pub error_rate: f32,
    /// On the time that it takes.
    pub duration: f32,
}

impl Performance {
    /// That of a character whom stress does not touch.
    pub const IDEAL: Self = Self {
        reaction_time: 1.0,
        error_rate: 1.0,
        duration: 1.0,
    };

    /// The odds of success at an action that succeeds with the odds `ideal` at best.
    pub fn chance(&self, ideal: Intensity) -> Intensity {
        Intensity::clamped(ideal.get() - (1.0 - ideal.get()) * (self.error_rate - 1.0))
    }
}

/// How stress and mood bear on choosing and acting.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CopingSpec {
    /// The levels of stress up to which each of the first four modes holds (Ω).
    /// The default is 0.15, 0.4, 0.7 and 0.85 for a novice, and 0.075, 0.2, 0.85 and 0.925 for an expert.
    pub thresholds: Option<[f32; 4]>,
    /// The factor on reaction time in each mode, from 0.01 to 100.
    /// The default is 2, 1.5, 1, 1.5 and 2, with 1 for an expert near panic.
    pub reaction_time: Option<[f32; 5]>,
    /// The same for the error rate.
    pub error_rate: Option<[f32; 5]>,
    /// The same for duration.
    pub duration: Option<[f32; 5]>,
    /// What it chooses by when it is vigilant, rested and in no bad mood.
    pub criterion: Criterion,
    /// For a mood, the criterion that it chooses by when vigilant.
    pub moods: Table<Criterion>,
    /// Whether a novice near panic disbelieves bad outcomes. The default is true.
    pub denial: Option<bool>,
}

#[derive(Clone, Debug)]
pub(crate) struct Coping {
    thresholds: [f32; 4],
    performance: [Performance; 5],
    pub(crate) criterion: Criterion,
    pub(crate) moods: Table<Criterion>,
    pub(crate) denies: bool,
    pub(crate) is_expert: bool,
}

impl Coping {
    pub(crate) fn compile(
        settings: &CopingSpec,
        temperament: &Temperament,
        problems: &mut Problems,
    ) -> Self {
        let path = KeyPath::root().key("coping");
        let is_expert = temperament
            .stress()
            .is_some_and(|stress| stress.experience() == Experience::Expert);
        let (thresholds, inverted_u) = match is_expert {
            true => ([0.075, 0.2, 0.85, 0.925], [2.0, 1.5, 1.0, 1.0, 2.0]),
            false => ([0.15, 0.4, 0.7, 0.85], [2.0, 1.5, 1.0, 1.5, 2.0]),
        };
        let thresholds = settings.thresholds.unwrap_or(thresholds);
        if !thresholds.is_sorted()
            || thresholds
                .iter()
                .any(|&level| Intensity::new(level).is_err())
        {
            problems.add(
                &path.key("thresholds"),
                "these must be four rising numbers from 0 to 1",
            );
        }
        let written = [
            ("reaction_time", settings.reaction_time),
            ("error_rate", settings.error_rate),
            ("duration", settings.duration),
        ];
        if temperament.stress().is_none()
            && (settings.thresholds.is_some()
                || written.iter().any(|(_, factors)| factors.is_some()))
        {
            problems.add(
                &path,
                "thresholds and factors need a `stress` table; an empty one will do",
            );
        }
        let [reaction_time, error_rate, duration] = written.map(|(key, factors)| {
            let factors = factors.unwrap_or(inverted_u);
            for (index, &factor) in factors.iter().enumerate() {
                problems.check(
                    &path.key(key).index(index),
                    OutOfRange::check(factor, 0.01..=100.0),
                );
            }
            factors
        });
        for (mood, _, path) in settings.moods.checked(&path.key("moods"), problems) {
            check_mood(mood, temperament, &path, problems);
        }
        Self {
            thresholds,
            performance: std::array::from_fn(|mode| Performance {
                reaction_time: reaction_time[mode],
                error_rate: error_rate[mode],
                duration: duration[mode],
            }),
            criterion: settings.criterion,
            moods: settings.moods.clone(),
            denies: settings.denial.unwrap_or(true),
            is_expert,
        }
    }

    pub(crate) fn mode(&self, stress: Intensity) -> CopingMode {
        CopingMode::ALL[self
            .thresholds
            .iter()
            .filter(|&&bound| stress.get() > bound)
            .count()]
    }

    pub(crate) fn performance(&self, mode: CopingMode) -> Performance {
        self.performance[mode as usize]
    }
}

pub(crate) fn check_mood(
    name: &Name,
    temperament: &Temperament,
    path: &KeyPath,
    problems: &mut Problems,
) {
    let moods = temperament.moods();
    if !moods.iter().any(|mood| mood.is_a(name)) {
        problems.unknown(
            path,
            "mood",
            name.as_str(),
            moods.iter().map(|mood| mood.name().as_str()),
        );
    }
}
