//! What a sweep runs over: the values of keys.

use std::str::FromStr;

use affect_load::Setting;

use crate::commands::seeds::ends;
use crate::io::failure::Failure;

const MOST_COMBINATIONS: usize = 10_000;

/// One `--vary`.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub(crate) key: String,
    /// Never empty.
    values: Vec<AxisValue>,
}

#[derive(Clone, Debug)]
pub(crate) struct AxisValue {
    pub(crate) written: String,
    pub(crate) setting: Setting,
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let (key, list) = written
            .split_once('=')
            .ok_or("write it as KEY=a,b,c or KEY=FROM..TO:STEP")?;
        let (key, mut values) = (key.trim().to_owned(), Vec::new());
        if key == "seed" {
            return Err("`--seeds` gives the seeds".to_owned());
        }
        for item in items(list) {
            for written in steps(item)?.unwrap_or_else(|| vec![item.to_owned()]) {
                let setting = Setting::new("--vary", &key, &written)?;
                values.push(AxisValue { written, setting });
            }
            if values.len() > MOST_COMBINATIONS {
                return Err(too_many());
            }
        }
        Ok(Self { key, values })
    }
}

/// For each axis, the position of its value.
#[derive(Clone, Debug)]
pub(crate) struct Combination(Vec<usize>);

impl Combination {
    /// The last axis changes fastest.
    pub(crate) fn all(axes: &[Axis]) -> Result<Vec<Self>, Failure> {
        let mut all = vec![Self(Vec::new())];
        for (position, axis) in axes.iter().enumerate() {
            if axes[..position].iter().any(|earlier| {
                earlier.values[0]
                    .setting
                    .has_key_of(&axis.values[0].setting)
            }) {
                return Err(Failure::new(format_args!(
                    "`{}` is varied twice; give all its values at once",
                    axis.key
                )));
            } else if all.len() * axis.values.len() > MOST_COMBINATIONS {
                return Err(Failure::new(too_many()));
            }
            let longer = |Self(start): &Self| {
                (0..axis.values.len())
                    .map(|value| Self([start, &[value][..]].concat()))
                    .collect::<Vec<_>>()
            };
            all = all.iter().flat_map(longer).collect();
        }
        Ok(all)
    }

    pub(crate) fn values<'a>(&'a self, axes: &'a [Axis]) -> impl Iterator<Item = &'a AxisValue> {
        axes.iter()
            .zip(&self.0)
            .map(|(axis, &position)| &axis.values[position])
    }
}

fn too_many() -> String {
    format!("the limit is {MOST_COMBINATIONS} combinations of values")
}

/// `list` split at the commas that are outside brackets and quotes.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    let is_separator = move |letter: char| {
        match (letter, quote) {
            _ if is_escaped => is_escaped = false,
            ('\\', Some('"')) => is_escaped = true,
            (_, Some(open)) => quote = Some(open).filter(|&open| open != letter),
            ('"' | '\'', None) => quote = Some(letter),
            ('[' | '{', None) => depth += 1,
            (']' | '}', None) => depth = depth.saturating_sub(1),
            _ => return letter == ',' && depth == 0,
        }
        false
    };
    list.split(is_separator).map(str::trim)
}

/// The numbers of `FROM..TO` or `FROM..TO:STEP`, or `None` if `item` is no range. They are counted in whole
/// units of the last decimal place, so that three steps of 0.1 are 0.3.
fn steps(item: &str) -> Result<Option<Vec<String>>, String> {
    let Some((first, rest)) = ends(item).filter(|(first, _)| first.parse::<f64>().is_ok()) else {
        return Ok(None);
    };
    let (last, step) = rest
        .split_once(':')
        .map_or((rest, None), |(last, step)| (last, Some(step)));
    let numbers = [first, last, step.unwrap_or("1")]
        .map(|number| number.trim().split_once('.').unwrap_or((number.trim(), "")));
    let places = numbers
        .iter()
        .map(|(_, fraction)| fraction.len())
        .max()
        .unwrap_or(0);
    let units = numbers.map(|(whole, fraction)| {
        format!("{whole}{fraction:0<places$}")
            .parse::<i64>()
            .map(i128::from)
    });
    let ([Ok(first), Ok(last), Ok(step)], 0..=18) = (units, places) else {
        return Err(format!(
            "`{item}` is no range; write one as 1..5 or 0..1:0.25"
        ));
    };
    if step == 0 || places > 0 && !rest.contains(':') {
        return Err(format!("`{item}` needs a step above 0, as in 0..1:0.25"));
    }
    let count = (last - first).abs() / step.abs();
    if count >= MOST_COMBINATIONS as i128 {
        return Err(too_many());
    }
    let (stride, one) = (
        step.abs() * (last - first).signum(),
        10_i128.pow(places as u32),
    );
    let written = |units: i128| {
        let digits = format!(
            "{}{}.{:0places$}",
            if units < 0 { "-" } else { "" },
            units.abs() / one,
            units.abs() % one
        );
        digits
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned()
    };
    Ok(Some(
        (0..=count)
            .map(|position| written(first + position * stride))
            .collect(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(list: &str) -> Result<String, String> {
        let axis: Axis = format!("key={list}").parse()?;
        Ok(axis
            .values
            .iter()
            .map(|value| value.written.as_str())
            .collect::<Vec<_>>()
            .join(" | "))
    }

    #[test]
    fn ranges_include_both_ends_and_gather_no_rounding() {
        assert_eq!(values("0..0.4:0.1").unwrap(), "0 | 0.1 | 0.2 | 0.3 | 0.4");
        assert_eq!(values("1..-1:0.5").unwrap(), "1 | 0.5 | 0 | -0.5 | -1");
        assert_eq!(
            values("10..35:10, 7, 2..=3").unwrap(),
            "10 | 20 | 30 | 7 | 2 | 3"
        );
    }

    #[test]
    fn commas_in_lists_and_text_and_dots_in_paths_are_part_of_a_value() {
        assert_eq!(
            values(r#"[1, 2],{ a = 1, b = 2 },"x\",y",../a.toml"#).unwrap(),
            r#"[1, 2] | { a = 1, b = 2 } | "x\",y" | ../a.toml"#
        );
    }

    #[test]
    fn senseless_or_endless_ranges_are_refused() {
        for list in [
            "0..1:0",
            "0..0.5",
            "1..x",
            "1..",
            "0..99999999999",
            "0..1e9",
            "1,,2",
            "",
            "-9223372036854775808..9223372036854775807",
        ] {
            assert!(values(list).is_err(), "{list}");
        }
    }
}
