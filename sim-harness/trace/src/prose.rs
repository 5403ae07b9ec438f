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

/// `text` with `{self}` and `{target}` filled in. A name is not searched for further placeholders.
pub fn filled(text: &str, source: &str, target: &str) -> String {
    Vec::from_iter(
        text.split("{self}")
            .map(|part| part.replace("{target}", target)),
    )
    .join(source)
}

/// The verb for a relation, after one name and after several.
pub fn regard(relation: f64) -> [&'static str; 2] {
    match relation {
        ..=-0.6 => ["hates", "hate"],
        ..=-0.15 => ["dislikes", "dislike"],
        0.15.. => ["likes", "like"],
        _ => ["is indifferent to", "are indifferent to"],
    }
}

/// The different values under each key, all in the order in which they first come.
pub fn grouped<K: PartialEq, V: PartialEq>(
    pairs: impl Iterator<Item = (K, V)>,
) -> Vec<(K, Vec<V>)> {
    let mut all = Vec::<(K, Vec<V>)>::new();
    for (key, value) in pairs {
        match all.iter_mut().find(|(known, _)| *known == key) {
            Some((_, values)) if values.contains(&value) => {}
            Some((_, values)) => values.push(value),
            None => all.push((key, vec![value])),
        }
    }
    all
}
