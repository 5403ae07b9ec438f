//! Actions, and sets of them.

use serde::{Deserialize, Serialize};

/// One of a [`Space`](crate::Space)'s actions, by its place in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Action(u8);

impl Action {
    /// The action at `index`, counting from 0.
    #[inline]
    pub fn new(index: usize) -> Self {
        // No space has so many actions, so one that is too large stays unknown.
        Self(index.try_into().unwrap_or(u8::MAX))
    }

    /// Its place in the list.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    fn bit(self) -> u64 {
        1_u64.checked_shl(self.0.into()).unwrap_or(0)
    }
}

/// A set of actions: the mask of those that are allowed now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Actions(pub(crate) u64);

impl Actions {
    /// Every action that the space has.
    pub const ALL: Self = Self(u64::MAX);
    /// No action.
    pub const NONE: Self = Self(0);
    pub(crate) const MOST: usize = u64::BITS as usize;

    /// This set and `action`.
    #[inline]
    #[must_use]
    pub fn with(self, action: Action) -> Self {
        Self(self.0 | action.bit())
    }

    /// This set less `action`.
    #[inline]
    #[must_use]
    pub fn without(self, action: Action) -> Self {
        Self(self.0 & !action.bit())
    }

    /// Whether `action` is in the set.
    #[inline]
    pub fn contains(self, action: Action) -> bool {
        self.0 & action.bit() != 0
    }

    pub(crate) fn first(count: usize) -> Self {
        (0..count).map(Action::new).collect()
    }

    #[inline]
    pub(crate) fn among(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }

    #[inline]
    pub(crate) fn or(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    #[inline]
    pub(crate) fn except(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub(crate) fn indices(self) -> impl Iterator<Item = usize> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let lowest = (left != 0).then(|| left.trailing_zeros() as usize);
            left &= left.wrapping_sub(1);
            lowest
        })
    }
}

impl FromIterator<Action> for Actions {
    fn from_iter<I: IntoIterator<Item = Action>>(actions: I) -> Self {
        actions.into_iter().fold(Self::NONE, Self::with)
    }
}
