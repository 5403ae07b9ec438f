//! What is wrong with a spec, and where.
//!
//! Every key of every spec goes through these, so the generic functions only pass their work on. That shortens the build.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use thiserror::Error;

use crate::name::nearest_spelling;
use crate::ranged::OutOfRange;

/// The way from the top of a spec to one value in it, such as `moods.angry[1]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyPath(Arc<[PathStep]>);

/// One step of a [`KeyPath`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathStep {
    /// Into a table, by the key as it was written.
    Key(String),
    /// Into a list, counting from 0.
    Index(usize),
}

impl KeyPath {
    /// The spec as a whole.
    pub fn root() -> Self {
        Self::default()
    }

    /// The value under `key` in the table at this path.
    #[must_use]
    pub fn key(&self, key: impl fmt::Display) -> Self {
        self.then_key(&key)
    }

    /// The item at `index` in the list at this path.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.then([PathStep::Index(index)])
    }

    /// The value at `inner` within the spec at this path.
    #[must_use]
    pub fn join(&self, inner: &Self) -> Self {
        self.then(inner.0.iter().cloned())
    }

    /// The steps, outermost first.
    pub fn steps(&self) -> &[PathStep] {
        &self.0
    }

    #[inline(never)]
    fn then_key(&self, key: &dyn fmt::Display) -> Self {
        self.then([PathStep::Key(key.to_string())])
    }

    fn then(&self, steps: impl IntoIterator<Item = PathStep>) -> Self {
        Self(self.0.iter().cloned().chain(steps).collect())
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                PathStep::Key(key) if position == 0 => write!(f, "{key}")?,
                PathStep::Key(key) => write!(f, ".{key}")?,
                PathStep::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

/// One fault in a spec.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{path}{}{message}", if path.0.is_empty() { "" } else { ": " })]
pub struct Problem {
    path: KeyPath,
    message: String,
}

impl Problem {
    /// Where the fault is.
    pub fn path(&self) -> &KeyPath {
        &self.path
    }

    /// What is wrong and, where known, how to mend it.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Every fault found in a spec, in the order found. It prints one to a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Error)]
#[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// No faults yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes a fault.
    pub fn add(&mut self, path: &KeyPath, message: impl fmt::Display) {
        self.add_message(path, &message);
    }

    #[inline(never)]
    fn add_message(&mut self, path: &KeyPath, message: &dyn fmt::Display) {
        self.0.push(Problem {
            path: path.clone(),
            message: message.to_string(),
        });
    }

    /// Notes that `written` is no known `kind` of thing, with the nearest of the `known` spellings,
    /// or all of them when they are few and none is close.
    #[doc(hidden)]
    pub fn unknown<'a>(
        &mut self,
        path: &KeyPath,
        kind: &str,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        self.unknown_among(path, kind, written, &mut known.into_iter());
    }

    /// Not generic, since it has some fifty callers.
    fn unknown_among(
        &mut self,
        path: &KeyPath,
        kind: &str,
        written: &str,
        known: &mut dyn Iterator<Item = &str>,
    ) {
        const WORTH_LISTING: usize = 12;
        // Suggestions cost faults × names, and nobody reads this far.
        const WORTH_ADVISING: usize = 200;
        let known: Vec<&str> = if self.0.len() < WORTH_ADVISING {
            known.collect()
        } else {
            Vec::new()
        };
        let advice = match nearest_spelling(written, known.iter().copied()) {
            Some(nearest) => format!("; did you mean `{nearest}`?"),
            None if (1..=WORTH_LISTING).contains(&known.len()) => {
                format!("; known: `{}`", known.join("`, `"))
            }
            None => String::new(),
        };
        self.add(path, format_args!("unknown {kind} `{written}`{advice}"));
    }

    /// [`unknown`](Self::unknown) as the only fault.
    #[doc(hidden)]
    pub fn of_unknown<'a>(
        kind: &str,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut problems = Self::new();
        problems.unknown(&KeyPath::root(), kind, written, known);
        problems
    }

    /// The value of `result`, or `None` after noting its error.
    #[doc(hidden)]
    pub fn check<T>(&mut self, path: &KeyPath, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|error| self.add(path, error)).ok()
    }

    /// `value` if it lies in `range`. Otherwise the fault is noted, and the nearer end stands in so
    /// that checking can go on.
    #[doc(hidden)]
    #[inline(never)]
    pub fn within<T: Copy + PartialOrd + fmt::Display>(
        &mut self,
        path: &KeyPath,
        value: T,
        range: RangeInclusive<T>,
    ) -> T {
        let stand_in = *if value > *range.end() {
            range.end()
        } else {
            range.start()
        };
        self.check(path, OutOfRange::check(value, range))
            .unwrap_or(stand_in)
    }

    /// The value of `result`, or `None` after noting its faults as lying under `path`.
    #[doc(hidden)]
    pub fn nested<T>(&mut self, path: &KeyPath, result: Result<T, Problems>) -> Option<T> {
        result.map_err(|inner| self.add_under(path, inner)).ok()
    }

    #[inline(never)]
    fn add_under(&mut self, path: &KeyPath, inner: Self) {
        self.0.extend(inner.0.into_iter().map(|problem| Problem {
            path: path.join(&problem.path),
            ..problem
        }));
    }

    /// `value` if nothing was noted, and otherwise the faults.
    #[doc(hidden)]
    pub fn finish<T>(self, value: T) -> Result<T, Problems> {
        if self.is_empty() {
            Ok(value)
        } else {
            Err(self)
        }
    }

    /// Whether nothing was noted.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The faults in the order found.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Problem> {
        self.0.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearer_end_stands_in_for_a_number_out_of_range() {
        let mut problems = Problems::new();
        let taken = [0.5, -3.0, 7.0, f32::NAN]
            .map(|number| problems.within(&KeyPath::root(), number, 0.25..=1.0));
        assert_eq!((taken, problems.iter().len()), ([0.5, 0.25, 1.0, 0.25], 3));
    }

    #[test]
    fn nested_faults_keep_their_whole_path() {
        let mut inner = Problems::new();
        inner.unknown(
            &KeyPath::root().key("up").index(1),
            "emotion",
            "angre",
            ["anger", "joy"],
        );
        let mut outer = Problems::new();
        assert_eq!(
            outer.nested(&KeyPath::root().key("risk"), inner.finish(())),
            None
        );
        assert_eq!(
            outer.to_string(),
            "risk.up[1]: unknown emotion `angre`; did you mean `anger`?"
        );
    }
}
