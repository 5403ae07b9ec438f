//! The small turns of phrase that all text for people shares.

use std::fmt::Display;

/// A number for JSON, without the noise that widening an `f32` adds.
pub fn rounded(number: impl Into<f64>) -> f64 {
    to_places(number, 1e6)
}

/// The same to thousandths, for what is written down at every tick.
pub fn roughly(number: impl Into<f64>) -> f64 {
    to_places(number, 1e3)
}

fn to_places(number: impl Into<f64>, steps: f64) -> f64 {
    // Adding 0 turns −0 into 0.
    (number.into() * steps).round() / steps + 0.0
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `1 tick` or `2 ticks`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `be_hit` as `be hit`.
pub fn spaced(name: impl Display) -> String {
    name.to_string().replace('_', " ")
}

/// `be_hit` as `"be hit"`.
pub fn quoted(name: impl Display) -> String {
    format!("\"{}\"", spaced(name))
}

/// `happy_for` as `happy-for`, so that it reads as one noun.
pub fn hyphenated(name: impl Display) -> String {
    name.to_string().replace('_', "-")
}
