//! What a game supplies to a tree, and what its leaves are told.

use std::fmt;
use std::time::Duration;

use affect_core::{Calm, EmotionView, Tag};
use rand::Rng;

use crate::blackboard::Blackboard;
use crate::leaf::{Argument, Leaf};
use crate::status::Status;
use crate::value::Value;

/// The game, as one character's tree sees it. A closure from [`Call`] to [`Status`] is a host too.
///
/// Every action that starts either finishes or is halted, exactly once.
pub trait Host {
    /// Carries out an action for one tick, or checks a condition (`holds.into()`).
    fn tick(&mut self, call: Call<'_>) -> Status;

    /// Stops an action whose last answer was [`Status::Running`].
    fn halt(&mut self, _call: Call<'_>) {}

    /// The number behind a condition that an expression names, such as a distance. By default it is 1 if that holds, and else 0.
    fn measure(&mut self, call: Call<'_>) -> f64 {
        u8::from(self.tick(call) == Status::Success).into()
    }

    /// Lets a host that holds back changed answers do so for a whole expression. `call` is for the first measure in it.
    #[doc(hidden)]
    fn confirm(&mut self, _call: Call<'_>, holds: bool) -> bool {
        holds
    }

    /// What the character feels now.
    fn feelings(&self) -> &dyn EmotionView {
        &Calm
    }
}

impl<F: FnMut(Call<'_>) -> Status> Host for F {
    #[inline]
    fn tick(&mut self, call: Call<'_>) -> Status {
        self(call)
    }
}

/// A tree's request to one leaf.
pub struct Call<'a> {
    pub(crate) leaves: &'a [Leaf],
    pub(crate) index: u16,
    pub(crate) is_starting: bool,
    pub(crate) now: Duration,
    pub(crate) blackboard: &'a mut Blackboard,
    pub(crate) rng: &'a mut dyn Rng,
}

impl<'a> Call<'a> {
    /// The leaf's position in [`Tree::leaves`](crate::Tree::leaves): the fast way to tell which it is.
    #[inline]
    pub fn index(&self) -> usize {
        self.index.into()
    }

    /// The leaf's name, kind and arguments as written.
    #[inline]
    pub fn leaf(&self) -> &'a Leaf {
        &self.leaves[self.index()]
    }

    /// Whether the leaf starts now, as against going on or being halted. A condition always starts.
    #[inline]
    pub fn is_starting(&self) -> bool {
        self.is_starting
    }

    /// The game time of this tick.
    #[inline]
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The value of an argument; `None` if it is not given, or refers to a key that is not set.
    pub fn arg(&self, name: impl Into<Tag>) -> Option<&Value> {
        self.leaf().args().get(name)?.resolve(self.blackboard)
    }

    /// Writes to the key that an argument refers to, and says whether it refers to one.
    pub fn set_arg(&mut self, name: impl Into<Tag>, value: impl Into<Value>) -> bool {
        let Some(Argument::Key(key)) = self.leaf().args().get(name) else {
            return false;
        };
        self.blackboard.set(key, value);
        true
    }

    /// The character's blackboard.
    #[inline]
    pub fn blackboard(&self) -> &Blackboard {
        self.blackboard
    }

    /// The character's blackboard, to write to.
    #[inline]
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        self.blackboard
    }

    /// The generator that the tree was given.
    #[inline]
    pub fn rng(&mut self) -> &mut dyn Rng {
        self.rng
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call")
            .field("leaf", self.leaf())
            .field("is_starting", &self.is_starting)
            .field("now", &self.now)
            .finish_non_exhaustive()
    }
}
