//! How DE and UMDA make one learner's tables out of several others'.
//!
//! Both mix the values and the policy. A state that no ancestor has met is the same in all of them,
//! and is passed over.

use rand::Rng;

use crate::action::Actions;
use crate::chance::{self, Normals};
use crate::knowledge::{GREATEST_VALUE, Knowledge};
use crate::rows::Rows;
use crate::spec::EvolutionSpec;

/// DE/rand/1/bin: `child` is crossed with a base and the difference of two others.
pub(crate) fn cross(
    child: &mut Knowledge,
    donors: [&Knowledge; 3],
    spec: &EvolutionSpec,
    rng: &mut impl Rng,
) {
    inherit_offers(child, donors.into_iter());
    let met = child.offered.iter().filter(|offered| !offered.is_empty());
    // One value always comes from the donors, so that a trial is never just its parent.
    let forced = chance::below(met.count() * child.actions.len(), rng);
    let mut place = 0;
    recombine(child, |table, state, row| {
        let rows = donors.map(|donor| table.of(donor).row(state));
        let forced = forced.checked_sub(place).filter(|_| table == Table::Values);
        spec.cross(row, rows, forced, rng);
        place += if table == Table::Values { row.len() } else { 0 };
    });
}

/// UMDA's model of a population: a bell curve for each entry.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// Its other tables are the fittest individual's.
    means: Knowledge,
    deviations: Knowledge,
}

impl Model {
    pub(crate) fn shaped_like(knowledge: &Knowledge) -> Self {
        Self {
            means: knowledge.clone(),
            deviations: knowledge.clone(),
        }
    }

    /// Fits the curves to the `selected`, who come fittest first.
    pub(crate) fn fit<'a>(
        &mut self,
        selected: impl ExactSizeIterator<Item = &'a Knowledge> + Clone,
    ) {
        let Some(fittest) = selected.clone().next() else {
            return;
        };
        self.means.copy_from(fittest);
        inherit_offers(&mut self.means, selected.clone());
        let count = selected.len() as f64;
        for state in 0..fittest.offered.len() {
            if self.means.offered[state].is_empty() {
                continue;
            }
            for &table in Table::all_of(fittest) {
                let rows = selected.clone().map(|one| table.of(one).row(state));
                let means = table.of_mut(&mut self.means).row_mut(state);
                let deviations = table.of_mut(&mut self.deviations).row_mut(state);
                for (action, (mean, deviation)) in means.iter_mut().zip(deviations).enumerate() {
                    // Measured from the fittest's entry, equal entries have no deviation at all.
                    let offsets = rows.clone().map(|row| row[action] - *mean);
                    let shift = offsets.clone().sum::<f64>() / count;
                    let squares = offsets.map(|offset| (offset - shift) * (offset - shift));
                    *deviation = (squares.sum::<f64>() / count).sqrt();
                    *mean += shift;
                }
            }
        }
    }

    pub(crate) fn sample(&self, child: &mut Knowledge, rng: &mut impl Rng) {
        child.copy_from(&self.means);
        let mut normals = Normals::default();
        recombine(child, |table, state, row| {
            for (entry, &deviation) in row.iter_mut().zip(table.of(&self.deviations).row(state)) {
                if deviation > 0.0 {
                    *entry += deviation * normals.draw(rng);
                }
            }
        });
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Table {
    Values,
    Policy,
}

impl Table {
    fn all_of(knowledge: &Knowledge) -> &'static [Self] {
        if knowledge.has_policy() {
            &[Self::Values, Self::Policy]
        } else {
            &[Self::Values]
        }
    }

    fn of(self, knowledge: &Knowledge) -> &Rows {
        match self {
            Self::Values => &knowledge.values,
            Self::Policy => &knowledge.policy,
        }
    }

    fn of_mut(self, knowledge: &mut Knowledge) -> &mut Rows {
        match self {
            Self::Values => &mut knowledge.values,
            Self::Policy => &mut knowledge.policy,
        }
    }

    /// Makes a mixed row a row of this table again.
    fn repair(self, row: &mut [f64]) {
        let least = if self == Self::Values {
            -GREATEST_VALUE
        } else {
            0.0
        };
        for entry in row.iter_mut() {
            *entry = entry.clamp(least, GREATEST_VALUE);
        }
        if self == Self::Policy {
            let total: f64 = row.iter().sum();
            if total > f64::EPSILON {
                row.iter_mut().for_each(|odds| *odds /= total);
            } else {
                row.fill(1.0 / row.len() as f64);
            }
        }
    }
}

fn inherit_offers<'a>(child: &mut Knowledge, ancestors: impl Iterator<Item = &'a Knowledge>) {
    for ancestor in ancestors {
        for (offered, &more) in child.offered.iter_mut().zip(&ancestor.offered) {
            *offered = Actions::or(*offered, more);
        }
    }
}

/// Lets `mix` rewrite the rows of each state that has been met.
fn recombine(child: &mut Knowledge, mut mix: impl FnMut(Table, usize, &mut [f64])) {
    for &table in Table::all_of(child) {
        for state in 0..child.offered.len() {
            if !child.offered[state].is_empty() {
                let row = table.of_mut(child).row_mut(state);
                mix(table, state, row);
                table.repair(row);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Stream;
    use crate::{Preset, Space};

    fn individual(values: [f64; 3], policy: [f64; 3]) -> Knowledge {
        let space = Space::new("test", [], ["a", "b", "c"]).unwrap();
        let mut knowledge = Knowledge::blank(&Preset::Wolf.spec(), &space);
        knowledge.values.row_mut(0).copy_from_slice(&values);
        knowledge.policy.row_mut(0).copy_from_slice(&policy);
        knowledge.offered[0] = knowledge.actions;
        knowledge
    }

    fn crossed(crossover: f64) -> Knowledge {
        let mut child = individual([9.0; 3], [0.0, 1.0, 0.0]);
        let base = individual([1.0, 2.0, 3.0], [0.5, 0.25, 0.25]);
        let plus = individual([4.0, 4.0, 4.0], [1.0, 0.0, 0.0]);
        let minus = individual([0.0, 2.0, 8.0], [0.0, 0.0, 1.0]);
        let spec = EvolutionSpec {
            crossover,
            ..EvolutionSpec::default()
        };
        cross(
            &mut child,
            [&base, &plus, &minus],
            &spec,
            &mut Stream::Breeding(0).open(1),
        );
        child
    }

    #[test]
    fn full_crossover_gives_the_donor_vector_with_its_policy_on_the_simplex() {
        let child = crossed(1.0);
        assert_eq!(child.values.row(0), [3.0, 3.0, 1.0]);
        // From (1, 0.25, −0.25).
        assert_eq!(child.policy.row(0), [0.8, 0.2, 0.0]);
    }

    #[test]
    fn without_crossover_just_one_value_changes() {
        let child = crossed(0.0);
        assert_eq!(
            child
                .values
                .row(0)
                .iter()
                .filter(|&&value| value != 9.0)
                .count(),
            1
        );
        assert_eq!(child.policy.row(0), [0.0, 1.0, 0.0]);
    }

    #[test]
    fn umda_samples_have_the_mean_and_spread_of_the_selected() {
        let selected = [
            individual([1.0, 0.1, -10.0], [1.0, 0.0, 0.0]),
            individual([5.0, 0.1, -10.0], [0.0, 1.0, 0.0]),
        ];
        let (mut model, mut child) = (Model::shaped_like(&selected[0]), selected[0].clone());
        model.fit(selected.iter());
        let mut rng = Stream::Breeding(0).open(1);
        let (mut sum, mut squares) = (0.0, 0.0);
        for _ in 0..10_000 {
            model.sample(&mut child, &mut rng);
            let (values, policy) = (child.values.row(0), child.policy.row(0));
            assert_eq!(values[1..], [0.1, -10.0]);
            assert!(policy.iter().all(|&odds| odds >= 0.0));
            assert!((policy.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            sum += values[0];
            squares += (values[0] - 3.0) * (values[0] - 3.0);
        }
        assert!((sum / 1e4 - 3.0).abs() < 0.06);
        assert!(((squares / 1e4).sqrt() - 2.0).abs() < 0.05);
    }
}
