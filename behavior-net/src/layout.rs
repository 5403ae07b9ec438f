//! Where each goal's share of each behavior's activation is kept.
//!
//! Goals spread independently, so they are cut into blocks of one width. A block holds a row for each
//! behavior with a lane for each goal, and a row is a few whole vector registers.

pub(crate) const MOST_GOALS: usize = 1024;
pub(crate) const MOST_BEHAVIORS: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) goals: usize,
    pub(crate) behaviors: usize,
}

impl Layout {
    /// Lanes in a row: 4, 8, 12 or 16, the fewest that need no further block.
    #[inline]
    pub(crate) fn width(self) -> usize {
        let blocks = self.goals.div_ceil(16).max(1);
        self.goals.div_ceil(blocks).next_multiple_of(4).max(4)
    }

    /// Lanes in all blocks, with the spare ones, which hold 0.
    pub(crate) fn len(self) -> usize {
        self.goals.next_multiple_of(self.width()) * self.behaviors
    }

    pub(crate) fn position(self, behavior: usize, goal: usize) -> usize {
        let width = self.width();
        (goal / width * self.behaviors + behavior) * width + goal % width
    }

    /// Those of the lanes in use, behavior by behavior.
    pub(crate) fn positions(self) -> impl Iterator<Item = usize> {
        (0..self.behaviors).flat_map(move |behavior| {
            (0..self.goals).map(move |goal| self.position(behavior, goal))
        })
    }
}
