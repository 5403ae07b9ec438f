//! Tabular reinforcement learners, their evolutionary hybrids, and the strategies that they leave.
//!
//! A game names its states and actions in a [`Space`] and implements [`Environment`]: it plays one
//! episode in its own way, asking an [`Agent`] whenever there is a choice. A [`Trainer`] turns that
//! into a [`Strategy`], a small table to ship with the game. A [`Repository`] files strategies by
//! mood and goal, and a [`Learner`] can also go on learning inside a running game.
//!
//! ```
//! use learn_werewolf::{Actions, Agent, Environment, Feature, LearnerSpec, Seat, Space, Trainer};
//! use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
//!
//! /// An archer has ten turns. Each shot hits, if there is an arrow for it.
//! struct Range(Space);
//!
//! impl Environment for Range {
//!     fn space(&self) -> &Space {
//!         &self.0
//!     }
//!
//!     fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
//!         let (mut archer, mut arrows) = (Seat::new(), 0.0);
//!         for _ in 0..10 {
//!             let state = self.0.state([arrows]);
//!             match agent.choose(&mut archer, state, Actions::ALL, rng).index() {
//!                 0 if arrows > 0.0 => {
//!                     arrows -= 1.0;
//!                     agent.reward(&mut archer, 1.0);
//!                 }
//!                 0 => {}
//!                 _ => arrows = 4.0,
//!             }
//!         }
//!         agent.finish(&mut archer);
//!     }
//! }
//!
//! let space = Space::new("archery", [Feature::bins("arrows", [1.0])], ["shoot", "reload"])?;
//! let mut range = Range(space.clone());
//! let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
//!
//! let mut trainer = Trainer::new(&LearnerSpec::default(), &space, 2_000, &mut rng)?;
//! trainer.train(&mut range)?;
//!
//! let strategy = trainer.strategy();
//! let action = strategy.choose(space.state([0.0]), Actions::ALL, &mut rng);
//! assert_eq!(space.action_name(action), Some("reload"));
//! assert_eq!(strategy.score(&mut range, 10, &mut rng)?, 8.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
mod breeding;
mod chance;
mod climbing;
mod differential;
mod environment;
mod error;
mod feature;
mod goal;
mod knowledge;
mod learner;
mod name;
mod population;
mod preset;
mod problem;
mod rate;
mod repository;
mod rows;
mod space;
mod spec;
mod strategy;
mod trainer;

pub use action::{Action, Actions};
pub use environment::{Agent, Choice, Environment, Payoff, Seat};
pub use error::Error;
pub use feature::Feature;
pub use goal::{Goal, GoalSpec};
pub use learner::Learner;
pub use preset::Preset;
pub use problem::{Problem, Problems};
pub use rand;
pub use rate::{Rate, Shape};
pub use repository::Repository;
pub use space::{Space, State};
pub use spec::{Algorithm, EvolutionSpec, LearnerSpec, Recombination};
pub use strategy::Strategy;
pub use trainer::{Trainer, Trial};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
