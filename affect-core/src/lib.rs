//! What a game character feels, and the few types that the other Affect crates share.

mod curve;
mod emotion;
mod format;
mod impact;
mod name;
mod place;
mod problem;
mod ranged;
mod table;
mod time;
mod view;

pub use curve::{Curve, CurveSpec};
pub use emotion::{Emotion, Vocabulary};
pub use format::Format;
pub use impact::{Impact, ImpactSpec};
pub use name::{Name, Tag, nearest_spelling};
pub use place::{ActorId, AreaId, Place};
pub use problem::{KeyPath, PathStep, Problem, Problems};
pub use ranged::{Intensity, OutOfRange, Valence};
pub use table::Table;
pub use time::{GameTime, seconds};
pub use view::{Calm, EmotionView, Levels};
