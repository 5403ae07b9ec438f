//! Differential evolution over the values of some keys, which prefers small changes.

use affect_games::stream;
use learn_werewolf::EvolutionSpec;
use rand::RngExt;
use rayon::prelude::*;

use super::range::Range;

/// It stops after so many generations without a better best, or half as many once that meets every wish.
const PATIENCE: u32 = 8;

/// For each range a value, or `None` to leave the key as it is.
pub(crate) type Values = Vec<Option<f64>>;

/// Of two, the one that falls less short is better, and then the one that changes less.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Cost {
    pub(crate) shortfall: f64,
    change: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub(crate) values: Values,
    pub(crate) cost: Cost,
}

pub(crate) struct Search<'a> {
    pub(crate) ranges: &'a [Range],
    /// The summed shortfall of some values on all seeds. Once that is past the bound, any greater number will do.
    pub(crate) shortfall: &'a (dyn Fn(&Values, f64) -> f64 + Sync),
}

impl Search<'_> {
    /// The best that it finds, whatever the number of threads. `progress` hears of the best after each generation.
    pub(crate) fn run(
        &self,
        generations: u32,
        seed: u64,
        progress: impl Fn(&Candidate),
    ) -> Candidate {
        let (mut rng, keys) = (stream(seed, "tune"), self.ranges.len());
        let mut spec = EvolutionSpec::default();
        (spec.difference_weight, spec.crossover) = (0.7, 0.8);
        let unchanged = self.judged(vec![None; keys]);
        if unchanged.cost.shortfall == 0.0 {
            return unchanged;
        }
        // Every third starts with one key changed, since that is often enough.
        let mut draw = |place: usize| -> Values {
            let each = self.ranges.iter().enumerate().map(|(key, range)| {
                let value = range.nearest(range.least + range.width() * rng.random::<f64>());
                (!place.is_multiple_of(3) || key == place / 3 % keys).then_some(value)
            });
            each.collect()
        };
        let drawn = Vec::from_iter((1..(6 * keys).clamp(12, 48)).map(&mut draw));
        let mut members = vec![unchanged];
        members.par_extend(
            drawn
                .into_par_iter()
                .with_max_len(1)
                .map(|values| self.judged(values)),
        );

        let (mut best, mut idle) = (best_of(&members).clone(), 0);
        for _ in 0..generations {
            progress(&best);
            let vectors = Vec::from_iter(members.iter().map(|member| self.vector(&member.values)));
            let vectors = Vec::from_iter(vectors.iter().map(Vec::as_slice));
            let trials = (0..members.len()).map(|place| {
                let trial = spec.trial_vector(&vectors, place, &mut rng);
                let each = self.ranges.iter().zip(trial);
                each.map(|(range, value)| Some(range.nearest(value)))
                    .collect()
            });
            let trials: Vec<Values> = trials.collect();
            let pairs = members.par_iter_mut().zip(trials).with_max_len(1);
            pairs.for_each(|(member, trial)| _ = self.challenge(member, trial));
            let leader = best_of(&members);
            let has_gained = leader.cost.shortfall < best.cost.shortfall
                || leader.cost.change < 0.95 * best.cost.change;
            (best, idle) = (leader.clone(), if has_gained { 0 } else { idle + 1 });
            if idle >= PATIENCE / if best.cost.shortfall == 0.0 { 2 } else { 1 } {
                break;
            }
        }
        self.retreat(&mut best);
        best
    }

    /// Takes back each change that is not needed, and then as much of the others as it can.
    fn retreat(&self, best: &mut Candidate) {
        let with = |best: &Candidate, key: usize, value| {
            let mut values = best.values.clone();
            values[key] = value;
            values
        };
        for key in 0..self.ranges.len() {
            self.challenge(best, with(best, key, None));
        }
        for (key, range) in self.ranges.iter().enumerate() {
            let Some(mut too_little) = range.now else {
                continue;
            };
            for _ in 0..4 {
                let Some(halfway) =
                    best.values[key].map(|enough| range.nearest(enough.midpoint(too_little)))
                else {
                    break;
                };
                if !self.challenge(best, with(best, key, Some(halfway))) {
                    too_little = halfway;
                }
            }
        }
    }

    /// Puts `values` in the place of `holder` unless they are worse, and says whether it did. A tie moves it across a plateau.
    fn challenge(&self, holder: &mut Candidate, values: Values) -> bool {
        let change = self.change(&values);
        let bound = match change > holder.cost.change {
            true => holder.cost.shortfall.next_down(),
            false => holder.cost.shortfall,
        };
        if bound < 0.0 || values == holder.values {
            return false;
        }
        let shortfall = (self.shortfall)(&values, bound);
        if shortfall <= bound {
            let cost = Cost { shortfall, change };
            *holder = Candidate { values, cost };
        }
        shortfall <= bound
    }

    fn judged(&self, values: Values) -> Candidate {
        let cost = Cost {
            shortfall: (self.shortfall)(&values, f64::INFINITY),
            change: self.change(&values),
        };
        Candidate { values, cost }
    }

    fn change(&self, values: &Values) -> f64 {
        let each = self.ranges.iter().zip(values);
        each.filter_map(|(range, value)| Some(range.change((*value)?)))
            .sum()
    }

    fn vector(&self, values: &Values) -> Vec<f64> {
        let each = self.ranges.iter().zip(values);
        each.map(|(range, value)| {
            value
                .or(range.now)
                .unwrap_or(range.least.midpoint(range.most))
        })
        .collect()
    }
}

fn best_of(members: &[Candidate]) -> &Candidate {
    let better = |best, other| match Candidate::is_better(other, best) {
        true => other,
        false => best,
    };
    members.iter().fold(&members[0], better)
}

impl Candidate {
    fn is_better(&self, other: &Self) -> bool {
        self.cost < other.cost
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The nearest point with x + 2y ≥ 1 is (0, 0.5), and z has no part in it.
    #[test]
    fn it_finds_the_least_change_that_will_do() {
        let ranges = ["x", "y", "z"].map(|key| Range {
            now: Some(0.0),
            ..format!("{key}=0..1").parse().unwrap()
        });
        let shortfall = |values: &Values, _| {
            (1.0 - values[0].unwrap_or(0.0) - 2.0 * values[1].unwrap_or(0.0)).max(0.0)
        };
        let search = Search {
            ranges: &ranges,
            shortfall: &shortfall,
        };
        for seed in 1..=10 {
            let best = search.run(40, seed, |_| {});
            assert!(
                best.cost.shortfall == 0.0 && best.cost.change < 0.6 && best.values[2].is_none(),
                "{best:?}"
            );
        }
    }
}
