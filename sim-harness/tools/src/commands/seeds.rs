//! The seeds that a command runs over.

use std::str::FromStr;

const MOST_SEEDS: u64 = 1_000_000;

/// Never empty, and no seed twice.
#[derive(Clone, Debug)]
pub(crate) struct Seeds(Vec<u64>);

impl Seeds {
    pub(crate) fn all(&self) -> &[u64] {
        &self.0
    }
}

impl FromStr for Seeds {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let number = |text: &str| {
            text.trim()
                .parse::<u64>()
                .map_err(|_| "write seeds as 1..50, as 3,8,21, or as a count")
        };
        let mut seeds = Vec::new();
        for part in written.split(',') {
            let (first, last) = match ends(part) {
                Some((first, last)) => (number(first)?, number(last)?),
                None if part == written => (1, number(part)?),
                None => (number(part)?, number(part)?),
            };
            let further = last
                .checked_sub(first)
                .ok_or_else(|| format!("`{part}` holds no seed"))?;
            if further >= MOST_SEEDS - seeds.len() as u64 {
                return Err(format!("the limit is {MOST_SEEDS} seeds"));
            }
            seeds.extend(first..=last);
        }
        seeds.sort_unstable();
        seeds.dedup();
        Ok(Self(seeds))
    }
}

/// The two ends of `1..5`, or of `1..=5`.
pub(crate) fn ends(range: &str) -> Option<(&str, &str)> {
    let (first, last) = range.split_once("..")?;
    Some((first, last.strip_prefix('=').unwrap_or(last)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn senseless_or_endless_seeds_are_refused() {
        for seeds in [
            "0",
            "5..1",
            "0..18446744073709551615",
            "a",
            "1,",
            "1..1000000,7",
        ] {
            assert!(seeds.parse::<Seeds>().is_err(), "{seeds}");
        }
    }

    #[test]
    fn a_number_alone_counts_seeds_and_in_a_list_is_one() {
        let seeds = |written: &str| written.parse::<Seeds>().unwrap().0;
        assert_eq!(
            (seeds("3"), seeds("9,2..4,3")),
            (vec![1, 2, 3], vec![2, 3, 4, 9])
        );
    }
}
