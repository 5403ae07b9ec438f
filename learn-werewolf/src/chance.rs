//! Draws from a generator, made here so that no change in `rand` can alter a replay.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::action::{Action, Actions};

/// What a generator within one training is for. Each has its own, so none has to be saved or shared.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    /// Playing the episode of this number.
    Episode(u64),
    /// Breeding the individual whose first episode has this number.
    Breeding(u64),
}

impl Stream {
    pub(crate) fn open(self, seed: u64) -> Xoshiro256PlusPlus {
        let number = match self {
            Self::Episode(number) => number << 1,
            Self::Breeding(number) => number << 1 | 1,
        };
        Xoshiro256PlusPlus::seed_from_u64(seed ^ number)
    }
}

/// A number from 0 up to, but not, 1.
#[inline]
pub(crate) fn uniform(rng: &mut (impl Rng + ?Sized)) -> f64 {
    (rng.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
}

/// A whole number below `count`, or 0.
#[inline]
pub(crate) fn below(count: usize, rng: &mut (impl Rng + ?Sized)) -> usize {
    ((u128::from(rng.next_u64()) * count as u128) >> 64) as usize
}

/// One of `actions`, all alike; the first action if there is none.
#[inline]
pub(crate) fn any(actions: Actions, rng: &mut (impl Rng + ?Sized)) -> Action {
    let is_alone = actions.0 & actions.0.wrapping_sub(1) == 0;
    let place = if is_alone {
        0
    } else {
        below(actions.len(), rng)
    };
    Action::new(actions.indices().nth(place).unwrap_or(0))
}

/// One of `actions` in proportion to `weight`, unless all weigh nothing.
#[inline]
pub(crate) fn weighted(
    actions: Actions,
    weight: impl Fn(usize) -> f64,
    rng: &mut (impl Rng + ?Sized),
) -> Option<Action> {
    let total: f64 = actions.indices().map(&weight).sum();
    let mark = uniform(rng) * total;
    // Counting the actions that end before the mark has no branch to mispredict.
    let (mut sum, mut passed) = (0.0, 0);
    for index in actions.indices() {
        sum += weight(index);
        passed |= u64::from(sum <= mark) << index;
    }
    let left = actions.except(Actions(passed));
    left.indices().next().map(Action::new)
}

/// Standard normal numbers, by Marsaglia's polar method, which makes them in pairs.
#[derive(Default)]
pub(crate) struct Normals {
    spare: Option<f64>,
}

impl Normals {
    pub(crate) fn draw(&mut self, rng: &mut impl Rng) -> f64 {
        if let Some(spare) = self.spare.take() {
            return spare;
        }
        loop {
            let (x, y) = (2.0 * uniform(rng) - 1.0, 2.0 * uniform(rng) - 1.0);
            let square = x * x + y * y;
            if square > 0.0 && square < 1.0 {
                let scale = (-2.0 * libm::log(square) / square).sqrt();
                self.spare = Some(y * scale);
                return x * scale;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normals_have_the_moments_and_tails_of_a_bell_curve() {
        let (mut rng, mut normals) = (Stream::Episode(0).open(1), Normals::default());
        let draws: Vec<f64> = (0..100_000).map(|_| normals.draw(&mut rng)).collect();
        let mean = |of: fn(f64) -> f64| draws.iter().map(|&x| of(x)).sum::<f64>() / 1e5;
        assert!(mean(|x| x).abs() < 0.01);
        assert!((mean(|x| x * x) - 1.0).abs() < 0.015);
        assert!((mean(|x| f64::from(x.abs() > 1.96)) - 0.05).abs() < 0.002);
    }
}
