//! The values that `tune` may try for one key.

use std::str::FromStr;

use affect_load::Setting;

use crate::commands::seeds::ends;

/// One `--vary`.
#[derive(Clone, Debug)]
pub(crate) struct Range {
    pub(crate) key: String,
    pub(crate) least: f64,
    pub(crate) most: f64,
    /// `None` until it is known whether the key takes fractions.
    pub(crate) step: Option<f64>,
    /// What the scenario has now, unless it leaves the key to its default.
    pub(crate) now: Option<f64>,
}

impl FromStr for Range {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        const FORM: &str = "write it as KEY=FROM..TO, or KEY=FROM..TO:STEP";
        let (key, range) = written.split_once('=').ok_or(FORM)?;
        let (least, rest) = ends(range).ok_or(FORM)?;
        let (most, step) = rest
            .split_once(':')
            .map_or((rest, None), |(most, step)| (most, Some(step)));
        let number = |text: &str| {
            let number = text
                .trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.abs() <= 1e15);
            number.ok_or_else(|| format!("`{text}` is not a number; {FORM}"))
        };
        let range = Self {
            key: key.trim().to_owned(),
            least: number(least)?,
            most: number(most)?,
            step: step.map(number).transpose()?,
            now: None,
        };
        range.setting(range.least)?;
        if range.key == "seed" {
            Err("`--seeds` gives the seeds".to_owned())
        } else if range.width() < 1e-6 {
            Err("the second end must be above the first".to_owned())
        } else if range
            .step
            .is_some_and(|step| step < 1e-9 || step > range.width())
        {
            Err("the step must be above 0, and no longer than the range".to_owned())
        } else {
            Ok(range)
        }
    }
}

impl Range {
    pub(crate) fn width(&self) -> f64 {
        self.most - self.least
    }

    /// The power of ten that cuts it into 50 to 500 steps.
    pub(crate) fn fine_step(&self) -> f64 {
        let powers = (-9..=15)
            .rev()
            .filter_map(|power| format!("1e{power}").parse().ok());
        powers
            .into_iter()
            .find(|&step: &f64| self.width() / step >= 50.0)
            .unwrap_or(1e-9)
    }

    /// The nearest value that may be tried, in the digits that it is printed with.
    pub(crate) fn nearest(&self, value: f64) -> f64 {
        let step = self.step.unwrap_or_else(|| self.fine_step());
        let steps = ((value - self.least) / step)
            .round()
            .clamp(0.0, (self.width() / step + 1e-9).floor());
        format!("{:.9}", self.least + steps * step)
            .parse::<f64>()
            .unwrap_or(value)
            + 0.0
    }

    /// How large a change `value` is, as a share of the range. From a default, which is not known, any counts as half.
    pub(crate) fn change(&self, value: f64) -> f64 {
        self.now
            .map_or(0.5, |now| (value - now).abs() / self.width())
    }

    pub(crate) fn setting(&self, value: f64) -> Result<Setting, String> {
        Setting::new("--vary", &self.key, &value.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stay_on_the_steps_within_the_range() {
        let nearest = |range: &str, value| {
            format!("k={range}")
                .parse::<Range>()
                .unwrap()
                .nearest(value)
        };
        assert_eq!(nearest("0..1", 0.30449), 0.3);
        assert_eq!(nearest("-1..1", 7.0), 1.0);
        assert_eq!(nearest("0..1:0.3", 1.0), 0.9);
        assert_eq!(nearest("5..900", 77.7), 75.0);
        assert_eq!(nearest("-1..1", -0.001).to_string(), "0");
    }

    #[test]
    fn senseless_ranges_are_refused() {
        for range in [
            "k",
            "k=1",
            "k=1..1",
            "k=2..1",
            "k=0..inf",
            "k=0..nan",
            "k=0..1:0",
            "k=0..1:2",
            "k=0,5..1",
            "seed=1..9",
            "=0..1",
        ] {
            assert!(range.parse::<Range>().is_err(), "{range}");
        }
    }
}
