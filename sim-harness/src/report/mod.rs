//! Telling people and programs what happened.

pub(crate) mod comparison;
pub(crate) mod curves;
pub(crate) mod duel;
pub(crate) mod epilogue;
pub(crate) mod feeling;
pub(crate) mod lines;
mod names;
mod news;
pub(crate) mod picture;
pub(crate) mod story;
mod stress;
pub(crate) mod surroundings;

/// A number for JSON, without the noise that widening an `f32` adds.
pub(crate) fn rounded(number: impl Into<f64>) -> f64 {
    // Adding 0 turns −0 into 0.
    (number.into() * 1e6).round() / 1e6 + 0.0
}

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn listed(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `1 tick` or `2 ticks`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
