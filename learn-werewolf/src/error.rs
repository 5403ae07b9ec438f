//! What can go wrong in play.

use thiserror::Error;

use crate::action::Action;
use crate::space::State;

/// A fault in a game, or in the pairing of a game with what was learned elsewhere.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum Error {
    /// The game's space is not the one that was learned in. The text gives the first difference.
    #[error("this was learned for another game: {0}")]
    Misfit(String),
    /// The game gave a state that its space does not have.
    #[error("the game's space has no state {}", .0.index())]
    UnknownState(State),
    /// The game allowed none of its actions.
    #[error("the game allowed no action in state {}", .0.index())]
    NothingAllowed(State),
    /// A recorded choice took an action that was not allowed, or that the space does not have.
    #[error("action {} was not among those allowed", .0.index())]
    ForbiddenAction(Action),
    /// A reward or fitness was not a number, or beyond ±10¹².
    #[error("a payoff must be a number within ±1e12, not {0}")]
    WildPayoff(f64),
    /// A trial of the round was dropped without being run.
    #[error("a trial was not run, so its round does not count")]
    SkippedTrial,
    /// The repository has no goal for this mood.
    #[error("the mood `{0}` has no goal")]
    NoGoal(String),
    /// The repository has no strategy for a goal in a space.
    #[error("the goal `{goal}` has no strategy for `{space}`")]
    #[non_exhaustive]
    NoStrategy {
        /// The goal's name.
        goal: String,
        /// The space's name.
        space: String,
    },
}
