//! Gathers the resources, and checks what behaviors claim of them.

use std::collections::BTreeMap;

use affect_core::{KeyPath, Name, OutOfRange, Problems, Table, Tag};

use crate::model::{Amount, Claim, Resource, UNIT};

#[derive(Default)]
pub(super) struct Resources {
    known: BTreeMap<Option<Tag>, usize>,
    resources: Vec<Resource>,
}

impl Resources {
    pub(super) fn declared(capacities: &Table<f64>, problems: &mut Problems) -> Self {
        let mut resources = Self::default();
        let path = KeyPath::root().key("resources");
        for (name, &units, path) in capacities.checked(&path, problems) {
            // A faulty capacity should not make every claim on it a fault too.
            let capacity = problems.check(&path, amount(units)).unwrap_or(Amount::MAX);
            resources.find_or_add(Some(name), capacity);
        }
        resources
    }

    pub(super) fn claims(
        &mut self,
        amounts: &Table<f64>,
        behavior: &KeyPath,
        problems: &mut Problems,
    ) -> Vec<Claim> {
        if amounts.is_empty() {
            return vec![Claim {
                resource: self.find_or_add(None, UNIT),
                amount: UNIT,
            }];
        }
        let entries = amounts.checked(&behavior.key("resources"), problems);
        let claim = |(name, &units, path): (&Name, &f64, KeyPath)| {
            let amount = problems.check(&path, amount(units))?;
            let resource = self.find_or_add(Some(name), UNIT);
            let capacity = self.resources[resource].capacity;
            if amount > capacity {
                let capacity = capacity as f64 / UNIT as f64;
                problems.add(&path, format_args!(
                    "this takes {units} of `{name}`, which has only {capacity}; raise that in the network's own `resources`"
                ));
            }
            Some(Claim { resource, amount })
        };
        entries.into_iter().filter_map(claim).collect()
    }

    pub(super) fn finish(self) -> Vec<Resource> {
        self.resources
    }

    fn find_or_add(&mut self, name: Option<&Name>, capacity: Amount) -> usize {
        *self.known.entry(name.map(Name::tag)).or_insert_with(|| {
            let name = name.cloned();
            self.resources.push(Resource { name, capacity });
            self.resources.len() - 1
        })
    }
}

fn amount(units: f64) -> Result<Amount, OutOfRange> {
    OutOfRange::check(units, 1e-6..=1e6).map(|units| (units * UNIT as f64).round() as Amount)
}
