//! An enemy's cone of sight.

use affect_core::{ActorId, OutOfRange, Place};

use crate::{Cell, Grid};

/// An enemy as he is seen at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Watcher {
    pub(super) actor: ActorId,
    pub(super) place: Place,
    /// Of length 1, or 0 if he looks all round.
    pub(super) facing: [f32; 2],
    /// The cosine of half his field of view.
    pub(super) cone: f32,
    pub(super) sight: f32,
}

impl Watcher {
    /// One who sees all round, as far as `sight`: from 0 to 100,000.
    pub fn new(actor: ActorId, place: Place, sight: f32) -> Result<Self, OutOfRange> {
        let sight = OutOfRange::check(sight, 0.0..=100_000.0)?;
        Ok(Self {
            actor,
            place,
            facing: [0.0; 2],
            cone: -1.0,
            sight,
        })
    }

    /// The same, looking along `[x, y]` with a field of view from 0 to 360 `degrees`.
    pub fn with_field_of_view(self, [x, y]: [f32; 2], degrees: f32) -> Result<Self, OutOfRange> {
        let length = OutOfRange::check((x * x + y * y).sqrt(), 1e-6..=1e9)?;
        let cone = libm::cosf(OutOfRange::check(degrees, 0.0..=360.0)?.to_radians() / 2.0);
        Ok(Self {
            facing: [x / length, y / length],
            cone,
            ..self
        })
    }

    pub(super) fn sees(&self, place: Place, sight: Sight<'_>) -> bool {
        let Some((distance, [x, y])) = sight.offset(self.place, place) else {
            return false;
        };
        let is_ahead = || {
            x * self.facing[0] + y * self.facing[1] >= (self.cone - 1e-5) * (x * x + y * y).sqrt()
        };
        distance <= self.sight && is_ahead() && sight.is_clear(self.place, place)
    }
}

/// What blocks a view.
#[derive(Clone, Copy)]
pub(super) enum Sight<'a> {
    Grid(&'a Grid),
    Own(&'a dyn Fn(Place, Place) -> bool),
}

impl Sight<'_> {
    pub(super) fn is_clear(self, from: Place, to: Place) -> bool {
        match self {
            Self::Grid(grid) => {
                from.area() == grid.area() && grid.sees(Cell::at(from), Cell::at(to))
            }
            Self::Own(sees) => sees(from, to),
        }
    }

    /// How far away `to` is, and which way along the ground.
    fn offset(self, from: Place, to: Place) -> Option<(f32, [f32; 2])> {
        let distance = from.distance(to)?;
        Some(match self {
            Self::Grid(grid) => {
                let (topology, from, to) = (grid.topology(), Cell::at(from), Cell::at(to));
                let (a, b) = (topology.centre(from), topology.centre(to));
                (topology.range(from, to), [b.0 - a.0, b.1 - a.1])
            }
            Self::Own(_) => (distance, [to.x() - from.x(), to.y() - from.y()]),
        })
    }
}
