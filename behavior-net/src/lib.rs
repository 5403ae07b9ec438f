//! Emotional behavior networks that many characters share, and that explain their choices.
//!
//! Goals send activation to the behaviors that serve them, and those send it on to the behaviors that
//! would make them possible. Feelings bend the odds, the patience and the inertia on the way.
//!
//! A [`NetworkSpec`] is compiled once into a [`Network`]. Each character has a [`NetworkState`], and
//! each thread a [`Scratch`]. An [`Observer`], such as a [`Record`], hears the reasons.
//!
//! ```
//! use behavior_net::affect_core::{Emotion, Levels, Vocabulary};
//! use behavior_net::{Network, NetworkSpec, Scratch};
//!
//! let spec: NetworkSpec = toml::from_str(r#"
//!     params = { discount_rate = 0.05 }
//!
//!     [goals]
//!     pleasure = { wants = "satisfied" }
//!     health = { wants = "healthy" }
//!
//!     [behaviors]
//!     cookie = { effects = ["satisfied", { state = "!healthy", delay = 20 }] }
//!     carrot = { effects = [{ state = "satisfied", probability = 0.6 }] }
//! "#)?;
//! let network = Network::compile(&spec, &Vocabulary::default())?;
//! assert!(network.warnings().is_empty());
//!
//! let mut scratch = Scratch::new();
//! let truths = network.new_truths();
//! for (emotion, snack) in [(Emotion::DISTRESS, "cookie"), (Emotion::JOY, "carrot")] {
//!     let mut state = network.new_state();
//!     let feelings = Levels::default().with(emotion, 1.0);
//!     let decision = network.decide(&mut state, &mut scratch, &truths, &feelings, 20);
//!     assert_eq!(decision.selected(), [network.find_behavior(snack).unwrap().id()]);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod argument;
mod compile;
mod delay;
mod draw;
mod effect;
mod explanation;
mod layout;
mod model;
mod network;
mod observer;
mod parameters;
mod plain;
mod record;
mod run;
mod sigmoid;
mod spec;
mod standing;
mod state;
mod warnings;
mod wiring;

pub use affect_core;

pub use argument::Argument;
pub use delay::Delay;
pub use effect::ExpectedEffect;
pub use explanation::{Chain, ChainEnd, Explanation};
pub use model::{Behavior, BehaviorId, Condition, EffectId, Goal, GoalId, StateInfo};
pub use network::Network;
pub use observer::{Link, Observer, Source, Verdict, Weighing};
pub use parameters::Parameters;
pub use record::Record;
pub use run::{Decision, Scratch};
pub use spec::{
    BehaviorSpec, DelaySpec, EffectSpec, EmotionalSpec, GoalSpec, NetworkSpec, ParamsSpec,
    SigmoidShape,
};
pub use state::NetworkState;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
