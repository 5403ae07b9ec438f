//! Emotion as utility: options, what they would be felt as, and the best reply.

mod chain;
mod dilemma;
mod lookahead;
mod spec;
mod table;

pub(crate) use dilemma::{Choice, Outcome, Requirement};
pub use dilemma::{Dilemma, Mention};
pub use lookahead::Deliberation;
pub(crate) use lookahead::Style;
pub use spec::{DilemmaSpec, OptionSpec, OutcomeSpec, PanicSpec, StageSpec};
pub use table::{Criterion, Payoff, PayoffCell, PayoffRow, PayoffTable};
