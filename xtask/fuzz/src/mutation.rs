//! Edits that leave a text well-formed, so that they reach past the syntax. libFuzzer's own edits seldom do.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const EDGES: [&str; 28] = [
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "-0.0",
    "0.001",
    "1e-9",
    "1e-38",
    "1e-320",
    "16",
    "64",
    "255",
    "256",
    "65535",
    "65536",
    "1000000",
    "1000000000",
    "2147483647",
    "-2147483648",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "18446744073709551615",
    "3e38",
    "-3e38",
    "1e308",
    "nan",
];

/// The words and lines of the seeds.
pub(crate) struct Mutator {
    words: Vec<String>,
    lines: Vec<String>,
}

impl Mutator {
    pub(crate) fn new(seeds: &[Vec<u8>]) -> Self {
        let texts = || {
            seeds
                .iter()
                .filter_map(|seed| str::from_utf8(&seed[1..]).ok())
        };
        let lines = || {
            texts()
                .flat_map(str::lines)
                .filter(|line| !line.starts_with("# "))
        };
        let words = lines().flat_map(|line| line.split(|letter| !is_in_word(letter)));
        let distinct = |all: BTreeSet<&str>| all.into_iter().map(str::to_owned).collect();
        Self {
            words: distinct(
                words
                    .filter(|word| word.starts_with(char::is_alphabetic))
                    .collect(),
            ),
            lines: distinct(lines().collect()),
        }
    }

    /// `None` leaves the turn to libFuzzer.
    pub(crate) fn mutate(&self, input: &[u8], seed: u32) -> Option<Vec<u8>> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed.into());
        let mut below = |count: usize| (count > 0).then(|| rng.random_range(..count));
        let (&reader, text) = input.split_first()?;
        let text = str::from_utf8(text).ok()?;
        let at = text.floor_char_boundary(below(text.len())?);
        let word = |starts: fn(char) -> bool| {
            let inside = at + text[at..].find(starts)?;
            let start = text[..inside].trim_end_matches(is_in_word).len();
            Some(start..text.len() - text[inside..].trim_start_matches(is_in_word).len())
        };
        let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
        let line = start..text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
        let (place, new) = match below(10)? {
            0..3 => (
                word(|letter| letter.is_ascii_digit())?,
                EDGES[below(EDGES.len())?].to_owned(),
            ),
            3 => (
                word(char::is_alphabetic)?,
                self.words[below(self.words.len())?].clone(),
            ),
            4 => (
                start..start,
                format!("{}\n", self.lines[below(self.lines.len())?]),
            ),
            5 => (line.clone(), text[line].repeat(2 * below(2)?)),
            _ => return None,
        };
        let parts = [&text[..place.start], &new, &text[place.end..]];
        Some([&[reader], parts.concat().as_bytes()].concat())
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.')
}
