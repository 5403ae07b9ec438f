//! Collects a spec's problems, and bounds the work that a spec can ask for.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use affect_core::{KeyPath, Name, OutOfRange, Problems, Table};

use crate::trail::Trail;

/// In units of about a byte handled. The largest sound tree needs a small part of this, but subtrees
/// that use each other can multiply a long text or a fault by tens of thousands.
const BUDGET: usize = 50_000_000;

/// What a search for the nearest spelling counts as.
const ADVICE: usize = 5_000;

/// Each method that can note a fault gives `None` when it does.
#[derive(Default)]
pub(super) struct Faults {
    problems: Problems,
    spent: usize,
    has_given_up: bool,
}

impl Faults {
    pub(super) fn add<T>(&mut self, trail: &Trail, message: impl Display) -> Option<T> {
        let message = message.to_string();
        let path = self.locate(trail, message.len())?;
        self.problems.add(&path, message);
        None
    }

    pub(super) fn unknown<'a, T>(
        &mut self,
        trail: &Trail,
        kind: &str,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<T> {
        let path = self.locate(trail, written.len())?;
        self.problems.unknown(&path, kind, written, known);
        None
    }

    /// Runs a check whose paths start at `trail`.
    pub(super) fn under<T>(&mut self, trail: &Trail, check: impl FnOnce(&mut Problems) -> T) -> T {
        let mut problems = Problems::new();
        let value = check(&mut problems);
        self.nested(trail, problems.finish(()));
        value
    }

    pub(super) fn nested<T>(&mut self, trail: &Trail, result: Result<T, Problems>) -> Option<T> {
        let inner = match result {
            Ok(value) => return Some(value),
            Err(inner) => inner,
        };
        let path = self.locate(trail, 0)?;
        let each = inner
            .iter()
            .map(|problem| ADVICE + problem.message().len() + 10 * path.steps().len());
        self.spend(each.sum(), trail)?;
        self.problems.nested(&path, Err(inner))
    }

    /// The entries of a table, less those with blank or colliding names.
    pub(super) fn entries<'a, T>(
        &mut self,
        trail: &Trail,
        table: &'a Table<T>,
    ) -> Vec<(&'a Name, &'a T)> {
        let size = table.names().map(|name| 50 + name.as_str().len()).sum();
        if self.spend(size, trail).is_none() {
            return Vec::new();
        }
        let sound = self.under(trail, |problems| table.checked(&KeyPath::root(), problems));
        sound
            .into_iter()
            .map(|(name, value, _)| (name, value))
            .collect()
    }

    pub(super) fn within<T: PartialOrd + Display>(
        &mut self,
        trail: &Trail,
        number: T,
        range: RangeInclusive<T>,
    ) -> Option<T> {
        OutOfRange::check(number, range).map_or_else(|error| self.add(trail, error), Some)
    }

    /// The number under `key` if there is one, and otherwise `default`.
    pub(super) fn optional(
        &mut self,
        trail: &Trail,
        key: &'static str,
        number: Option<f32>,
        range: RangeInclusive<f32>,
        default: f32,
    ) -> Option<f32> {
        number.map_or(Some(default), |number| {
            self.within(&trail.key(key), number, range)
        })
    }

    pub(super) fn spend(&mut self, work: usize, trail: &Trail) -> Option<()> {
        self.spent = self.spent.saturating_add(work);
        if self.spent > BUDGET {
            self.give_up(
                trail,
                "the tree has too much text or too many faults once its subtrees are expanded; checking stopped here",
            );
        }
        (!self.has_given_up).then_some(())
    }

    /// Notes a limit that was passed. Nothing is checked after it.
    pub(super) fn give_up(&mut self, trail: &Trail, message: impl Display) {
        if !std::mem::replace(&mut self.has_given_up, true) {
            self.problems.add(&trail.path(), message);
        }
    }

    /// The problems, with those of a subtree given once however often it is used.
    pub(super) fn finish(self) -> Result<(), Problems> {
        let mut seen = BTreeSet::new();
        let mut distinct = Problems::new();
        for problem in self
            .problems
            .iter()
            .filter(|problem| seen.insert(problem.to_string()))
        {
            distinct.add(problem.path(), problem.message());
        }
        distinct.finish(())
    }

    fn locate(&mut self, trail: &Trail, work: usize) -> Option<KeyPath> {
        self.spend(work, trail)?;
        let path = trail.path();
        let steps = path.steps().len();
        self.spend(200 + 2 * steps * steps + path.to_string().len(), trail)?;
        Some(path)
    }
}
