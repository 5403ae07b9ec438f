//! Numbers that are known to lie in a range.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use thiserror::Error;

/// A number that is outside its range, or no number at all.
#[derive(Clone, Debug, PartialEq, Error)]
#[error("{value} is out of range; use a number from {min} to {max}")]
pub struct OutOfRange {
    // As text, so that an `f32` prints as it was written.
    value: Box<str>,
    min: Box<str>,
    max: Box<str>,
}

impl OutOfRange {
    /// `value` if it lies in `range`, which NaN never does.
    #[doc(hidden)]
    #[inline]
    pub fn check<T: PartialOrd + fmt::Display>(
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<T, Self> {
        match range.contains(&value) {
            true => Ok(value),
            false => Err(Self::of([&value, range.start(), range.end()])),
        }
    }

    #[cold]
    fn of(numbers: [&dyn fmt::Display; 3]) -> Self {
        let [value, min, max] = numbers.map(|number| number.to_string().into());
        Self { value, min, max }
    }
}

macro_rules! ranged {
    ($(#[$doc:meta])* $name:ident, $min:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
        #[serde(try_from = "f32", into = "f32")]
        pub struct $name(f32);

        impl $name {
            /// Nothing at all.
            pub const ZERO: Self = Self(0.0);
            /// The top of the range, 1.
            pub const FULL: Self = Self(1.0);

            /// `value`, if it is in range.
            pub fn new(value: f32) -> Result<Self, OutOfRange> {
                OutOfRange::check(value, $min..=1.0).map(Self)
            }

            /// The number in range that is nearest to `value`; NaN gives 0.
            #[inline]
            pub const fn clamped(value: f32) -> Self {
                // Where the range starts at 0, the first comparison sends NaN there at no cost.
                let above = if value > $min { value } else { $min };
                let within = if above < 1.0 { above } else { 1.0 };
                Self(if $min < 0.0 && value.is_nan() { 0.0 } else { within })
            }

            /// The bare number.
            #[inline]
            pub const fn get(self) -> f32 {
                self.0
            }
        }

        impl TryFrom<f32> for $name {
            type Error = OutOfRange;

            fn try_from(value: f32) -> Result<Self, OutOfRange> {
                Self::new(value)
            }
        }

        impl From<$name> for f32 {
            fn from(value: $name) -> f32 {
                value.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

ranged!(
    /// How strong something is, from 0 to 1.
    Intensity,
    0.0
);

ranged!(
    /// How good or bad something is, from −1 to 1.
    Valence,
    -1.0
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_numbers_stop_at_the_door() {
        for bad in [f32::NAN, f32::INFINITY, -0.1, 1.1] {
            assert!(Intensity::new(bad).is_err());
        }
        assert_eq!(
            Valence::new(1.1).unwrap_err().to_string(),
            "1.1 is out of range; use a number from -1 to 1"
        );
        assert!(serde_json::from_str::<Intensity>("2").is_err());
        assert_eq!(Valence::clamped(f32::NAN), Valence::ZERO);
    }
}
