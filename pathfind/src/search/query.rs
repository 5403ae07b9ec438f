//! What a search is asked.

use crate::Cell;

/// A number of nodes that a search may expand before it pauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Expansions(pub u64);

impl Expansions {
    /// As many as it takes.
    pub const UNLIMITED: Self = Self(u64::MAX);
}

/// A start, one goal or several, and how hard to look. They are cells of a grid, or [nodes](crate::Node) of a graph.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Query<'a, T = Cell> {
    pub(crate) start: T,
    goals: Goals<'a, T>,
    pub(crate) excess: Option<f32>,
    pub(crate) budget: Expansions,
    pub(crate) approaches: bool,
    pub(crate) fine_radius: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
enum Goals<'a, T> {
    One(T),
    Any(&'a [T]),
}

impl<'a, T: Copy> Query<'a, T> {
    /// Asks for the cheapest route from `start` to `goal`.
    pub fn new(start: T, goal: T) -> Self {
        Self {
            start,
            goals: Goals::One(goal),
            excess: None,
            budget: Expansions::UNLIMITED,
            approaches: true,
            fine_radius: None,
        }
    }

    /// Asks for the cheapest route from `start` to any of `goals`.
    pub fn nearest(start: T, goals: &'a [T]) -> Self {
        Self {
            goals: Goals::Any(goals),
            ..Self::new(start, start)
        }
    }

    /// Accepts a route that costs up to `1 + excess` times the cheapest, and finds it sooner. From 0 to 100.
    pub fn with_excess(self, excess: f32) -> Self {
        Self {
            excess: Some(excess),
            ..self
        }
    }

    /// Pauses the search after this many expansions.
    pub fn with_budget(self, budget: Expansions) -> Self {
        Self { budget, ..self }
    }

    /// Searches over blocks of up to 8 × 8 cells, and then cell by cell along the best chain of them. It reaches whatever an
    /// exact search does, by a route that may cost a little more, and pays on long routes. A graph ignores it.
    ///
    /// All cells within `fine_radius` of the start are searched too. Paused among the blocks, a route has only its start.
    pub fn multiresolution(self, fine_radius: u32) -> Self {
        Self {
            fine_radius: Some(fine_radius),
            ..self
        }
    }

    /// Answers at once if no goal can be reached, instead of finding a way to the nearest cell that can.
    pub fn all_or_nothing(self) -> Self {
        Self {
            approaches: false,
            ..self
        }
    }

    pub(crate) fn goals(&self) -> &[T] {
        match &self.goals {
            Goals::One(goal) => std::slice::from_ref(goal),
            Goals::Any(goals) => goals,
        }
    }
}
