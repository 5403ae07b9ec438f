//! Users' text, made safe to print.

use std::fmt::{self, Display, Write};

/// Prints its content with control characters escaped, so that no name can drive a terminal.
pub(crate) struct Plain<T>(pub(crate) T);

impl<T: Display> Display for Plain<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|letter| {
            if letter.is_control() {
                letter.escape_default().fmt(f)
            } else {
                f.write_char(letter)
            }
        })
    }
}
