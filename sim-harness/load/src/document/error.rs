//! What serde finds wrong with a document, in a designer's words.

use std::fmt;

use affect_core::{Problems, nearest_spelling};
use serde::de::{self, Expected, Unexpected};
use thiserror::Error;

#[derive(Debug, Error)]
#[error("{message}")]
pub(crate) struct ShapeError {
    pub(crate) message: String,
    /// The way to the faulty node, as each one's position in its parent, innermost first.
    pub(crate) trail: Vec<usize>,
    /// For an unknown key, what was probably meant.
    pub(crate) meant: Option<&'static str>,
}

impl ShapeError {
    pub(crate) fn within(mut self, position: usize) -> Self {
        self.trail.push(position);
        self
    }

    fn unknown(kind: &str, written: &str, known: &'static [&'static str]) -> Self {
        de::Error::custom(Problems::of_unknown(kind, written, known.iter().copied()))
    }
}

impl de::Error for ShapeError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self {
            message: message.to_string(),
            trail: Vec::new(),
            meant: None,
        }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Bool(flag) => flag.to_string(),
            Unexpected::Unsigned(whole) => whole.to_string(),
            Unexpected::Signed(whole) => whole.to_string(),
            Unexpected::Float(number) => number.to_string(),
            Unexpected::Str(text) => {
                format!("the text \"{}\"", text.chars().take(40).collect::<String>())
            }
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "a table".to_owned(),
            other => other.to_string(),
        };
        let expected = plainly(expected);
        let is_bare_point = expected == "a list of 3" && found.parse::<f64>().is_ok();
        let advice = if is_bare_point {
            "; a list of points has two pairs of brackets, as in [[0.1, 0.2, 0.3]]"
        } else {
            ""
        };
        Self::custom(format_args!("expected {expected}, found {found}{advice}"))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::custom(format_args!(
            "expected {}, found a list of {length}",
            plainly(expected)
        ))
    }

    fn unknown_variant(written: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("choice", written, known)
    }

    fn unknown_field(written: &str, known: &'static [&'static str]) -> Self {
        Self {
            meant: nearest_spelling(written, known.iter().copied()),
            ..Self::unknown("key", written, known)
        }
    }

    fn missing_field(key: &'static str) -> Self {
        Self::custom(format_args!("the key `{key}` is missing"))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::custom(format_args!("the key `{key}` is given twice"))
    }
}

fn plainly(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    if let Some(length) = expected
        .strip_prefix("an array of length ")
        .or(expected.strip_prefix("a tuple of size "))
    {
        return format!("a list of {length}");
    }
    match expected.as_str() {
        "f32" | "f64" => "a number",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" => "a whole number from 0 to 4294967295",
        "u64" | "usize" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list",
        "a map" => "a table",
        rust if rust.starts_with("struct ") => "a table",
        rust if rust.starts_with("enum ") => "one of its choices",
        plain => plain,
    }
    .to_owned()
}
