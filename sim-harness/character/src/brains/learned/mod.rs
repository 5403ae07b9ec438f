//! Learned strategies as a brain: the mood picks a goal, and the goal's strategy an action (Peña, 2013).

mod account;
mod definition;
mod lesson;
mod spec;
mod thinking;

pub use definition::LearnedBrain;
pub use lesson::Lesson;
pub use spec::{InPlaySpec, LearnedSpec, MoodGoalSpec};
pub use thinking::Draw;
