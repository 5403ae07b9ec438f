//! What a game supplies to a character's brain, and what its leaves are told.

use std::fmt;
use std::sync::Arc;

use affect_core::{Intensity, Name, Tag};
use appraisal::Actor;
use behavior_tree::{Blackboard, Status, Value};
use rand::Rng;

use crate::brains::Lesson;
use crate::leaf::Leaf;
use crate::outlook::Outlook;

/// The game, as one character's brain sees it. Every action that starts either finishes or is halted, exactly once.
///
/// A closure from [`Call`] to [`Status`] is a body too. A condition holds if the closure succeeds.
pub trait Body {
    /// Carries out an action for one tick. A leaf that may be either an action or a condition comes here too.
    fn act(&mut self, call: Call<'_>) -> Status;

    /// Whether a condition holds.
    fn check(&mut self, call: Call<'_>) -> bool;

    /// How far a condition holds, for a network. By default it holds wholly or not at all.
    fn truth(&mut self, call: Call<'_>) -> Intensity {
        if self.check(call) {
            Intensity::FULL
        } else {
            Intensity::ZERO
        }
    }

    /// The number behind a condition, such as a distance, for expressions and learned brains. By default its truth.
    fn measure(&mut self, call: Call<'_>) -> f64 {
        self.truth(call).get().into()
    }

    /// Lets a body that holds back changed answers do so for a whole expression. `call` is for the first measure in it.
    #[doc(hidden)]
    fn confirm(&mut self, _call: Call<'_>, holds: bool) -> bool {
        holds
    }

    /// Stops an action whose last answer was [`Status::Running`].
    fn halt(&mut self, _call: Call<'_>) {}

    /// Who a dilemma's `party` is just now. By default they are known by that name or group alone.
    fn identify(&mut self, _party: &Name, _outlook: &Outlook<'_>) -> Option<Actor> {
        None
    }

    /// The training that this episode is a part of.
    #[doc(hidden)]
    fn lesson(&self) -> Option<Arc<Lesson>> {
        None
    }
}

impl<F: FnMut(Call<'_>) -> Status> Body for F {
    fn act(&mut self, call: Call<'_>) -> Status {
        self(call)
    }

    fn check(&mut self, call: Call<'_>) -> bool {
        self(call) == Status::Success
    }
}

/// The blackboard and the generator, which a tree lends only one at a time.
pub(crate) trait Tools {
    fn blackboard(&self) -> &Blackboard;
    fn blackboard_mut(&mut self) -> &mut Blackboard;
    fn rng(&mut self) -> &mut dyn Rng;
}

impl Tools for behavior_tree::Call<'_> {
    fn blackboard(&self) -> &Blackboard {
        self.blackboard()
    }

    fn blackboard_mut(&mut self) -> &mut Blackboard {
        self.blackboard_mut()
    }

    fn rng(&mut self) -> &mut dyn Rng {
        self.rng()
    }
}

pub(crate) struct Borrowed<'a, R> {
    pub(crate) blackboard: &'a mut Blackboard,
    pub(crate) rng: &'a mut R,
}

impl<R: Rng> Tools for Borrowed<'_, R> {
    fn blackboard(&self) -> &Blackboard {
        self.blackboard
    }

    fn blackboard_mut(&mut self) -> &mut Blackboard {
        self.blackboard
    }

    fn rng(&mut self) -> &mut dyn Rng {
        self.rng
    }
}

/// A brain's request to one leaf.
pub struct Call<'a> {
    leaf: &'a Leaf,
    is_starting: bool,
    outlook: &'a Outlook<'a>,
    tools: &'a mut dyn Tools,
}

impl<'a> Call<'a> {
    pub(crate) fn new(
        leaf: &'a Leaf,
        is_starting: bool,
        outlook: &'a Outlook<'a>,
        tools: &'a mut dyn Tools,
    ) -> Self {
        Self {
            leaf,
            is_starting,
            outlook,
            tools,
        }
    }

    /// Which leaf is asked for.
    pub fn leaf(&self) -> &'a Leaf {
        self.leaf
    }

    /// Whether the leaf starts now, as against going on or being halted. A condition always starts.
    pub fn is_starting(&self) -> bool {
        self.is_starting
    }

    /// The time, and what the character feels and thinks of others.
    pub fn outlook(&self) -> &'a Outlook<'a> {
        self.outlook
    }

    /// The value of an argument; `None` if it is not given, or refers to a key that is not set.
    pub fn arg(&self, name: impl Into<Tag>) -> Option<&Value> {
        self.leaf.args().get(name)?.resolve(self.tools.blackboard())
    }

    /// The character's blackboard.
    pub fn blackboard(&self) -> &Blackboard {
        self.tools.blackboard()
    }

    /// The same, to write to.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        self.tools.blackboard_mut()
    }

    /// The generator that the character was given to think with.
    pub fn rng(&mut self) -> &mut dyn Rng {
        self.tools.rng()
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call")
            .field("leaf", self.leaf.name())
            .field("is_starting", &self.is_starting)
            .finish_non_exhaustive()
    }
}
