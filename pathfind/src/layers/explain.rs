//! Why a route costs what it does.

use std::fmt;

use affect_core::Name;
use serde::Serialize;

use super::blend::Blend;
use crate::{Cell, Costs};

/// The cost of a walk in parts that add up to it. It prints as `length 12.00, exposure +3.50 = 15.50`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// What it would cost if every multiplier were 1.
    pub length: f64,
    /// What terrain adds.
    pub terrain: f64,
    /// What each layer adds; below 0 where it attracts.
    pub layers: Vec<(Name, f64)>,
    /// How much of the layers' attraction the floor takes back.
    pub floor: f64,
}

impl Blend<'_> {
    /// Takes apart the cost of walking through `cells`, be they a route found with this blend or any other.
    pub fn explain(&self, cells: &[Cell]) -> Explanation {
        let layers = self
            .terms
            .iter()
            .map(|term| (term.name.into(), 0.0))
            .collect();
        let mut parts = Explanation {
            layers,
            ..Explanation::default()
        };
        for step in cells.windows(2) {
            let half = self.grid.topology().distance(step[0], step[1]) / 2.0;
            for &cell in step {
                let over_terrain = half * f64::from(self.grid.ground(cell).multiplier());
                parts.length += half;
                parts.terrain += over_terrain - half;
                parts.floor += over_terrain
                    * f64::from(self.multiplier(cell) - self.unfloored::<1>(cell)[0][0]);
                for ((_, sum), (_, share)) in parts.layers.iter_mut().zip(self.shares(cell)) {
                    *sum += over_terrain * f64::from(share);
                }
            }
        }
        parts
    }
}

impl Explanation {
    /// The whole cost.
    pub fn total(&self) -> f64 {
        self.length
            + self.terrain
            + self.layers.iter().map(|(_, cost)| cost).sum::<f64>()
            + self.floor
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "length {:.2}", self.length)?;
        let layers = self
            .layers
            .iter()
            .map(|(name, cost)| (name.as_str(), *cost));
        let parts = [("terrain", self.terrain)]
            .into_iter()
            .chain(layers)
            .chain([("floor", self.floor)]);
        for (name, cost) in parts.filter(|(_, cost)| cost.abs() >= 0.005) {
            write!(f, ", {name} {cost:+.2}")?;
        }
        write!(f, " = {:.2}", self.total())
    }
}
