//! What is wrong with a spec, and where.

use std::fmt;
use std::ops::RangeInclusive;

use affect_core::KeyPath;
use thiserror::Error;

/// One fault in a spec.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{}{}{message}", path.join("."), if path.is_empty() { "" } else { ": " })]
pub struct Problem {
    path: Vec<String>,
    message: String,
}

impl Problem {
    /// The keys that lead to the fault, outermost first.
    pub fn path(&self) -> impl Iterator<Item = &str> {
        self.path.iter().map(String::as_str)
    }

    /// What is wrong and, where known, how to mend it.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Every fault found in a spec, in the order found. It prints one to a line.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// The faults in the order found.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Problem> {
        self.0.iter()
    }

    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn add(&mut self, path: &[&str], message: impl fmt::Display) {
        self.0.push(Problem {
            path: path.iter().map(|&key| key.to_owned()).collect(),
            message: message.to_string(),
        });
    }

    pub(crate) fn check_range<T>(&mut self, path: &[&str], value: T, range: RangeInclusive<T>)
    where
        T: PartialOrd + fmt::Display,
    {
        if !range.contains(&value) {
            let (least, most) = range.into_inner();
            self.add(
                path,
                format_args!("must be from {least} to {most}, not {value}"),
            );
        }
    }

    pub(crate) fn finish<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() {
            Ok(value)
        } else {
            Err(self)
        }
    }
}

/// To report them with the faults of a larger spec.
impl From<Problems> for affect_core::Problems {
    fn from(found: Problems) -> Self {
        let mut problems = Self::new();
        for problem in found.iter() {
            let path = problem
                .path()
                .fold(KeyPath::root(), |path, key| path.key(key));
            problems.add(&path, problem.message());
        }
        problems
    }
}
