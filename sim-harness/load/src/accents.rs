//! Words that look the same and are not: an accent can be part of its letter, or a mark after it.
//!
//! Such words cannot be made to match, as saves hold the hashes of names as they were written.

use unicode_normalization::{UnicodeNormalization, is_nfc};

pub fn differ_in_accents(one: &str, other: &str) -> bool {
    one != other && one.nfc().eq(other.nfc())
}

/// Adds the cause to a message that quotes both spellings of a word.
pub fn with_accent_advice(message: String) -> String {
    let quoted = || message.split('`').skip(1).step_by(2).take(100);
    let has_twin = |word: &&str| {
        !is_nfc(word)
            && quoted().any(|other| differ_in_accents(&word.to_lowercase(), &other.to_lowercase()))
    };
    match quoted().find(has_twin).filter(|_| !message.contains(CAUSE)) {
        Some(word) => format!("{message} (one `{word}` {CAUSE}; copy one over the other)"),
        None => message,
    }
}

const CAUSE: &str =
    "has its accents as separate marks (decomposed Unicode), and the other has them composed";
