//! How an action picks among those whom its target could mean.

use affect_core::{KeyPath, Problems};

use super::condition::Condition;
use super::scope::{self, Scope};
use super::spec::ActionSpec;

/// By default it takes the nearest, and keeps to that one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    pub(crate) filter: Option<Condition>,
    /// With 1 if more is better, and −1 if less is.
    pub(crate) score: Option<(Condition, f64)>,
    /// By how much another must be better for it to switch.
    pub(crate) margin: Option<f64>,
}

impl Choice {
    pub(crate) fn compile(
        spec: &ActionSpec,
        scope: &Scope,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let [filter, most, least] = [
            ("where", &spec.filter),
            ("most", &spec.most),
            ("least", &spec.least),
        ]
        .map(|(key, spec)| {
            Some(Condition::compile(
                spec.as_ref()?,
                scope,
                &path.key(key),
                problems,
            ))
        });
        if most.is_some() && least.is_some() {
            problems.add(
                &path.key("least"),
                "a target is chosen by `most` or by `least`, not both",
            );
        }
        Self {
            filter,
            score: most
                .map(|most| (most, 1.0))
                .or(least.map(|least| (least, -1.0))),
            margin: spec.margin.map(|margin| {
                problems.within(&path.key("margin"), margin, 0.0..=scope::AMOUNT_LIMIT)
            }),
        }
    }

    /// Each with its key.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = (&'static str, &Condition)> {
        let score = self
            .score
            .iter()
            .map(|(score, sign)| (if *sign > 0.0 { "most" } else { "least" }, score));
        self.filter
            .iter()
            .map(|filter| ("where", filter))
            .chain(score)
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.filter.is_none() && self.score.is_none() && self.margin.is_none()
    }
}
