//! A whole character: feelings, and the brain that its mood selects. `sim-harness` re-exports what is promised of this.

mod archetype;
mod body;
mod brains;
mod character;
mod context;
mod introspection;
mod leaf;
mod observer;
mod outlook;
mod running;
mod saved;

pub use archetype::Archetype;
pub use body::{Body, Call};
pub use brains::{
    BRAIN_FORMS, Brain, BrainForm, BrainScope, BrainSpec, CustomBrain, CustomBrains, Draw,
    InPlaySpec, LearnedBrain, LearnedSpec, Lesson, MoodGoalSpec, NetworkSettings, Scratch, Thought,
    tick_tree,
};
pub use character::Character;
pub use leaf::Leaf;
pub use observer::Observer;
pub use outlook::Outlook;
pub use saved::{Dropped, SavedCharacter};
