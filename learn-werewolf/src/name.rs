//! Finding names in lists. As everywhere, case, `-`, `_` and spaces do not count.

use std::collections::BTreeSet;

use affect_core::folded;

use crate::problem::Problems;

pub(crate) fn same(one: &str, other: &str) -> bool {
    one == other || folded(one).eq(folded(other))
}

pub(crate) fn position(names: &[impl AsRef<str>], wanted: &str) -> Option<usize> {
    names.iter().position(|name| same(name.as_ref(), wanted))
}

/// Notes every name that is blank or repeats an earlier one.
pub(crate) fn check_distinct<'a>(
    names: impl IntoIterator<Item = &'a String>,
    path: &[&str],
    problems: &mut Problems,
) {
    let mut seen = BTreeSet::new();
    for name in names {
        let letters: String = folded(name).collect();
        if letters.is_empty() {
            problems.add(path, "a name cannot be blank");
        } else if !seen.insert(letters) {
            problems.add(
                path,
                format_args!("`{name}` is there twice: case, `-`, `_` and spaces do not count"),
            );
        }
    }
}
