//! What is counted of each fighter, for goals to reward and for tournaments to compare.

use std::ops::{AddAssign, Index};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    DamageDealt,
    DamageTaken,
    EnergySpent,
    Kills,
    Died,
    Escaped,
    Flags,
    Won,
    /// Choices of movement that ignored an order that he had taken.
    Disobeyed,
    /// On the field.
    Seconds,
    /// Those within two of a blow by or at him.
    SecondsFighting,
    /// Those that defending and being stunned added to his actions.
    SecondsDelayed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally(pub(crate) [f64; Measure::NAMES.len()]);

impl Measure {
    pub const NAMES: [&str; 12] = [
        "damage_dealt",
        "damage_taken",
        "energy_spent",
        "kills",
        "died",
        "escaped",
        "flags",
        "won",
        "disobeyed",
        "seconds",
        "seconds_fighting",
        "seconds_delayed",
    ];
}

impl Tally {
    pub(crate) fn add(&mut self, measure: Measure, amount: impl Into<f64>) {
        self.0[measure as usize] += amount.into();
    }

    pub(crate) fn since(self, earlier: Self) -> Self {
        Self(std::array::from_fn(|place| {
            self.0[place] - earlier.0[place]
        }))
    }

    pub fn named(self) -> impl Iterator<Item = (&'static str, f64)> {
        Measure::NAMES.into_iter().zip(self.0)
    }
}

impl Index<Measure> for Tally {
    type Output = f64;

    fn index(&self, measure: Measure) -> &f64 {
        &self.0[measure as usize]
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.0
            .iter_mut()
            .zip(other.0)
            .for_each(|(sum, amount)| *sum += amount);
    }
}
