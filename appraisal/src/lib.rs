//! Why a game character feels as it does: events are judged against its own values.
//!
//! A [`Profile`] says what a kind of character finds desirable, praiseworthy and appealing, and whom
//! it likes. Appraising an [`Event`] against it raises emotions, each with its cause, and those move
//! the character's mood. Its [`Mind`] also hopes and fears, tires of repetition, bears grudges and remembers.
//!
//! ```
//! use std::time::Duration;
//! use appraisal::affect_core::{ActorId, Emotion, Vocabulary};
//! use appraisal::{Actor, Event, EventId, Profile, ProfileSpec, Subject};
//!
//! let mut spec = ProfileSpec::default();
//! spec.consequences.insert("be_hit", -0.6);
//! spec.relations.insert("@humans", 0.5.into());
//! let archer = Profile::compile(&spec, &Vocabulary::default())?;
//! let mut robin = archer.new_state(Actor::new(ActorId(1)));
//!
//! let knight = Actor::new(ActorId(2)).in_group("humans");
//! let blow = Event::new(EventId(1)).with_target(&knight).with_consequence("be_hit", Subject::Target);
//! let mut felt = Vec::new();
//! archer.appraise(&mut robin, &blow, Duration::ZERO, &mut felt);
//!
//! assert_eq!((felt[0].emotion, felt[0].intensity.get()), (Emotion::PITY, 0.3));
//! assert!(archer.read(&robin, Duration::ZERO).pad().pleasure() < 0.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actor;
mod bounded;
mod builder;
mod cause;
mod choice;
mod concerns;
mod contagion;
mod coping;
mod dictionary;
mod eep;
mod event;
mod everyday;
mod expectations;
mod habits;
mod memory;
mod mind;
mod occ;
mod onlooker;
mod profile;
mod relations;
mod relationship;
mod response;
mod rules;
mod sensitivity;
mod shared;
mod social;
mod spec;
mod story;
mod tag_map;
mod taxonomy;
mod values;

pub use actor::Actor;
pub use affect_core;
pub use builder::{ConsequenceSpec, EventBuilder, EventSpec, Party, ProspectSpec};
pub use cause::{Appraised, Cause, Observer, Via};
pub use choice::{
    Criterion, Deliberation, Dilemma, DilemmaSpec, Mention, OptionSpec, OutcomeSpec, PanicSpec,
    Payoff, PayoffCell, PayoffRow, PayoffTable, StageSpec,
};
pub use concerns::{ConcernSpec, ConcernTree, ConcernsSpec, GoalKind};
pub use contagion::ContagionSpec;
pub use coping::{CopingMode, CopingSpec, Performance};
pub use dictionary::{Dictionaries, Dictionary};
pub use event::{Event, EventId, Prospect, Subject};
pub use expectations::{Expectation, Settlement};
pub use habits::HabituationSpec;
pub use memory::{BackstorySpec, EcphorySpec, Memory, MemorySpec, Query};
pub use mind::Mind;
pub use profile::{Adapted, Profile, Situation};
pub use relations::BondingSpec;
pub use relationship::{Relationship, RelationshipSpec, Whom};
pub use response::{Response, ResponseSpec, Stimulus};
pub use rules::{Affected, RuleSpec};
pub use spec::{AppraisalSpec, Judged, Preset, ProfileSpec};
pub use story::Story;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
