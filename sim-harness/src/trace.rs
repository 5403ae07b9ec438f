//! A record of what characters felt, chose and did, and the answer to "why?" from it.
//!
//! A character tells [`Notes`] its reasons as it perceives and thinks. Once a tick, a [`Trace`] takes them
//! together with how the character stands. Recording changes nothing in the game.
//!
//! ```
//! # use std::time::Duration;
//! # use sim_harness::affect_core::{ActorId, Vocabulary};
//! # use sim_harness::appraisal::{Actor, Event, EventId, Profile, ProfileSpec, Subject};
//! # use sim_harness::{Archetype, Brain, Character};
//! use sim_harness::trace::{Notes, Trace};
//!
//! # let mut values = ProfileSpec::default();
//! # values.consequences.insert("be_hit", -0.8);
//! # let guard = Archetype::new(Profile::compile(&values, &Vocabulary::default())?, Brain::None)?;
//! # let mut otto = Character::new(&guard, Actor::new(ActorId(1)));
//! # let arrow = Event::new(EventId(1)).with_target(otto.actor()).with_consequence("be_hit", Subject::Target);
//! # let (tick, now) = (60, Duration::from_secs(1));
//! let mut trace = Trace::of_last(Duration::from_secs(30));
//! let mut notes = Notes::default();
//! trace.name(otto.actor().id(), "Otto");
//!
//! otto.perceive(&arrow, now, &mut notes);
//! trace.record(tick, now, &otto, &mut notes);
//!
//! let why = trace.explain(otto.actor().id(), tick).ok_or("never recorded")?;
//! assert!(why.to_string().contains(r#"It rates the outcome "be hit" -0.80"#));
//!
//! // For `sim-harness explain` and `sim-harness report`.
//! let mut file = Vec::new();
//! trace.write_to(&mut file)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use affect_trace::explain::{Sentence, Topic};
pub use affect_trace::{Explanation, Notes, Trace};
