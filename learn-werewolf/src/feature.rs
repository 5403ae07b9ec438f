//! One thing that a player notices, and how a reading of it becomes one of a few values.

use serde::{Deserialize, Serialize};

use crate::name;
use crate::problem::Problems;

/// One thing that a player notices, told apart into a few values.
///
/// A reading beyond either end counts as that end, and NaN as the first value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Feature {
    name: String,
    values: Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Values {
    Bins(Vec<f64>),
    Labels(Vec<String>),
    Count(u32),
}

impl Feature {
    /// A number, cut at rising `edges`. A reading on an edge belongs above it.
    pub fn bins(name: impl Into<String>, edges: impl IntoIterator<Item = f64>) -> Self {
        Self::new(name, Values::Bins(edges.into_iter().collect()))
    }

    /// One of several named things. The reading is its place in the list.
    pub fn labels(name: impl Into<String>, labels: impl IntoIterator<Item: Into<String>>) -> Self {
        Self::new(
            name,
            Values::Labels(labels.into_iter().map(Into::into).collect()),
        )
    }

    /// No or yes, read as 0 or 1.
    pub fn flag(name: impl Into<String>) -> Self {
        Self::labels(name, ["no", "yes"])
    }

    /// A whole number from 0 up to, but not, `count`.
    pub fn count(name: impl Into<String>, count: u32) -> Self {
        Self::new(name, Values::Count(count))
    }

    fn new(name: impl Into<String>, values: Values) -> Self {
        Self {
            name: name.into(),
            values,
        }
    }

    pub(crate) fn name(&self) -> &String {
        &self.name
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        match &self.values {
            Values::Bins(edges) => edges.len() + 1,
            Values::Labels(labels) => labels.len(),
            Values::Count(count) => *count as usize,
        }
    }

    #[inline]
    pub(crate) fn value(&self, reading: f64) -> usize {
        match &self.values {
            Values::Bins(edges) => edges.iter().filter(|&&edge| reading >= edge).count(),
            _ => (reading as u32 as usize).min(self.len() - 1),
        }
    }

    pub(crate) fn describe(&self, value: usize) -> String {
        let name = &self.name;
        match &self.values {
            Values::Labels(labels) => format!("{name} = {}", labels[value]),
            Values::Count(_) => format!("{name} = {value}"),
            Values::Bins(edges) => match (edges[..value].last(), edges.get(value)) {
                (Some(low), Some(high)) => format!("{low} <= {name} < {high}"),
                (Some(low), None) => format!("{name} >= {low}"),
                (None, Some(high)) => format!("{name} < {high}"),
                (None, None) => format!("any {name}"),
            },
        }
    }

    /// All that makes a strategy fit it, with names spelt by `spell`.
    pub(crate) fn summary(&self, spell: fn(&str) -> String) -> String {
        let name = spell(&self.name);
        match &self.values {
            Values::Bins(edges) => format!("{name} cut at {edges:?}"),
            Values::Count(count) => format!("{name} below {count}"),
            Values::Labels(labels) => {
                let labels: Vec<_> = labels.iter().map(|label| spell(label)).collect();
                format!("{name} of {labels:?}")
            }
        }
    }

    pub(crate) fn check(&self, problems: &mut Problems) {
        let path = ["features", &self.name];
        if self.len() == 0 {
            problems.add(&path, "needs at least one value");
        }
        match &self.values {
            Values::Labels(labels) => name::check_distinct(labels, &path, problems),
            Values::Bins(edges) => {
                if !(edges.iter().all(|edge| edge.is_finite()) && edges.is_sorted_by(|a, b| a < b))
                {
                    problems.add(&path, "edges must be finite numbers, each above the last");
                }
            }
            Values::Count(_) => {}
        }
    }
}
