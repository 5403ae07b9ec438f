//! Checking which keys a table has.

use affect_core::{KeyPath, Problems};

/// Notes a fault unless exactly one of `keys` is given.
pub fn exactly_one(keys: &[(&str, bool)], noun: &str, path: &KeyPath, problems: &mut Problems) {
    let given: Vec<&str> = keys
        .iter()
        .filter(|(_, is_given)| *is_given)
        .map(|&(key, _)| key)
        .collect();
    match given[..] {
        [_] => {}
        [] => {
            let all: Vec<&str> = keys.iter().map(|&(key, _)| key).collect();
            problems.add(
                path,
                format_args!("{noun} needs one of `{}`", all.join("`, `")),
            );
        }
        [first, second, ..] => problems.add(
            &path.key(second),
            format_args!("{noun} cannot have both `{first}` and `{second}`"),
        ),
    }
}
