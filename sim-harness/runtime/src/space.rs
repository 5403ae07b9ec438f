//! What the game knows of its level: what blocks sight and sound, and how to get about.

use std::any::Any;
use std::sync::Arc;

use affect_core::Place;
use pathfind::{Cell, Grid, PlaceCosts};

/// A level, as far as characters perceive it. It is asked from the [executor's](crate::Executor) threads, and only about
/// places that are within range of each other. By default nothing is in the way.
///
/// A [`Grid`] is one, and so is [`OpenSpace`].
pub trait Space: Any + Send + Sync {
    /// Whether nothing blocks the view between two places.
    fn sees(&self, _from: Place, _to: Place) -> bool {
        true
    }

    /// Clears the flag of each listener whom a sound at `source` does not reach, if it carries as far as `range`.
    fn hears(&self, _source: Place, _range: f32, _listeners: &[Place], _is_heard: &mut [bool]) {}

    /// The ground that characters find routes on, and lay their emotion maps over.
    fn grid(&self) -> Option<&Grid> {
        None
    }

    /// What finds routes if there is no grid. Without either, the game does all walking.
    fn navigator(&self) -> Option<&dyn Navigator> {
        None
    }

    /// Whether one place can lie above another, as it can by default. What a place costs is then asked of continuous maps, and not of the grid's.
    fn has_heights(&self) -> bool {
        true
    }
}

/// Routes on a level that is no grid: a navigation mesh, or a graph under a [`GraphSearch`](pathfind::GraphSearch).
pub trait Navigator {
    /// The places to walk straight between from `from`, which is not among them, to `to`, as cheaply as can be under `costs`.
    /// If there is no way, it is empty or ends short.
    fn route(&self, from: Place, to: Place, costs: &dyn PlaceCosts) -> Vec<Place>;
}

/// Continuous space with nothing in it.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenSpace;

impl Space for OpenSpace {}

/// Opaque cells block sight, and those that are solid as well block sound. Heights do not matter to it.
/// Other areas than its own are open.
impl Space for Grid {
    #[inline]
    fn sees(&self, from: Place, to: Place) -> bool {
        from.area() != self.area() || Grid::sees(self, Cell::at(from), Cell::at(to))
    }

    fn hears(&self, source: Place, range: f32, listeners: &[Place], is_heard: &mut [bool]) {
        if source.area() == self.area() {
            crate::hearing::hear(self, Cell::at(source), range, listeners, is_heard);
        }
    }

    fn grid(&self) -> Option<&Grid> {
        Some(self)
    }

    fn has_heights(&self) -> bool {
        false
    }
}

impl<S: Space> Space for Arc<S> {
    fn sees(&self, from: Place, to: Place) -> bool {
        S::sees(self, from, to)
    }

    fn hears(&self, source: Place, range: f32, listeners: &[Place], is_heard: &mut [bool]) {
        S::hears(self, source, range, listeners, is_heard);
    }

    fn grid(&self) -> Option<&Grid> {
        S::grid(self)
    }

    fn navigator(&self) -> Option<&dyn Navigator> {
        S::navigator(self)
    }

    fn has_heights(&self) -> bool {
        S::has_heights(self)
    }
}

impl std::fmt::Debug for dyn Space {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Space")
    }
}
