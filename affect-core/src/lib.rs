//! What a game character feels, and the few types that the other Affect crates share.
//!
//! An emotion does two things: it starts a *signal*, which rises and fades in seconds, and it pushes
//! the *mood*, which drifts back over minutes to where the personality rests. A [`Temperament`]
//! defines both for a kind of character, and each character keeps its own small [`Feelings`].
//!
//! ```
//! use std::time::Duration;
//! use affect_core::{Emotion, EmotionView, Intensity, Temperament, TemperamentSpec, Vocabulary};
//!
//! let mut spec = TemperamentSpec::default();
//! spec.mood.everyday = ["calm", "afraid"].map(|name| (name, Default::default())).into();
//! let villager = Temperament::compile(&spec, &Vocabulary::default())?;
//!
//! let mut ada = villager.new_state();
//! villager.feel(&mut ada, [(Emotion::FEAR, Intensity::new(0.9)?)], Duration::ZERO);
//!
//! let soon = villager.read(&ada, Duration::from_secs(1));
//! assert_eq!(soon.level(Emotion::FEAR).get(), 0.9);
//! assert_eq!(soon.mood().name(), "afraid");
//!
//! let later = villager.read(&ada, Duration::from_secs(600));
//! assert_eq!(later.mood().name(), "calm");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calendar;
mod curve;
mod emotion;
mod expression;
mod feelings;
mod format;
mod impact;
mod lanes;
mod mood;
mod name;
mod ontology;
mod pad;
mod personality;
mod place;
mod problem;
mod ranged;
mod shorthand;
mod signal;
mod signal_rules;
mod spec;
mod spellings;
mod stress;
mod table;
mod tangent;
mod temperament;
mod time;
mod view;
mod warnings;
#[doc(hidden)]
pub mod wide;

pub use calendar::{Calendar, Date, Hours};
pub use curve::{Curve, CurveSpec};
pub use emotion::{Emotion, Vocabulary};
pub use expression::{Expression, Face};
pub use feelings::Feelings;
pub use format::{Format, Grown, NewerFormat};
pub use impact::{Impact, ImpactSpec};
pub use mood::{EverydayMoodSpec, Mood, WrittenMoods};
pub use name::{Name, Tag, folded, nearest_spelling};
pub use ontology::Octant;
pub use pad::Pad;
pub use personality::{BigFive, Convention};
pub use place::{ActorId, AreaId, Place};
pub use problem::{KeyPath, PathStep, Problem, Problems};
pub use ranged::{Intensity, OutOfRange, Valence};
pub use shorthand::{NameOr, NumberOr, OneOrMany};
pub use signal::Envelope;
pub use spec::{EnvelopeSpec, FilterSpec, MoodSpec, SignalParameter, SignalSpec, TemperamentSpec};
pub use stress::{
    Combining, ConstrualSpec, EventStressSpec, Experience, Exposure, Pooling, Recovery,
    ReservoirSpec, Strain, Stress, StressFactors, StressReading, StressSpec, StressorSpec,
    time_pressure,
};
pub use table::Table;
pub use temperament::{Felt, Temperament};
pub use time::{GameTime, HalfLife, seconds};
pub use view::{Calm, EmotionView, Levels};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
