//! Days and hours over the game time.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::OutOfRange;

const MINUTES_A_DAY: u32 = 24 * 60;

/// Says which day and hour each game time is. By default a second is a minute, and the game begins at 06:00 on day 1.
///
/// ```
/// # use {affect_core::Calendar, std::time::Duration};
/// let evening = Duration::from_secs(2170);
/// assert_eq!(Calendar::default().date(evening).to_string(), "Day 2, 18:10");
/// assert_eq!(Calendar::default().date(evening).is_during("18:00-02:00"), Some(true));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Calendar {
    day: Duration,
    /// The minute of day 1 at which the game begins.
    start: u32,
}

#[derive(Serialize, Deserialize)]
struct Written {
    day: f64,
    starts: String,
}

/// A minute of a [`Calendar`]. It prints as `Day 2, 18:10`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    /// Since the midnight before day 1.
    minutes: u64,
}

/// A stretch of every day, such as `18:00-02:00`. It holds its start, and not its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Hours([u32; 2]);

impl Default for Calendar {
    fn default() -> Self {
        Self {
            day: Duration::from_secs(MINUTES_A_DAY.into()),
            start: 6 * 60,
        }
    }
}

impl Calendar {
    /// Sets how much game time a day takes, from a second to a year.
    pub fn with_day(self, day: Duration) -> Result<Self, OutOfRange> {
        OutOfRange::check(day.as_secs_f64(), 1.0..=31_536_000.0).map(|_| Self { day, ..self })
    }

    /// Sets the time of day at which the game begins, such as `"08:30"`. `None` if that is no such time.
    pub fn starting_at(self, time: &str) -> Option<Self> {
        let start = minute_of_day(time).filter(|&start| start < MINUTES_A_DAY)?;
        Some(Self { start, ..self })
    }

    /// How much game time a day takes.
    pub fn day(self) -> Duration {
        self.day
    }

    /// The minute that `now` falls in.
    pub fn date(self, now: Duration) -> Date {
        let passed = now.as_nanos() * u128::from(MINUTES_A_DAY) / self.day.as_nanos();
        Date {
            minutes: u64::try_from(passed + u128::from(self.start)).unwrap_or(u64::MAX),
        }
    }

    /// When a date such as `Day 2, 18:10` begins, or a time such as `18:10` first comes.
    /// `None` if it has neither form, or is before the game.
    pub fn time(self, written: &str) -> Option<Duration> {
        let lower = written.trim().to_lowercase();
        let minutes = match lower.strip_prefix("day") {
            None => (minute_of_day(&lower)? + MINUTES_A_DAY - self.start) % MINUTES_A_DAY,
            Some(date) => {
                let (day, time) = date.trim().split_once([',', ' '])?;
                let midnight = day
                    .parse::<u32>()
                    .ok()?
                    .checked_sub(1)?
                    .checked_mul(MINUTES_A_DAY)?;
                midnight
                    .checked_add(minute_of_day(time)?)?
                    .checked_sub(self.start)?
            }
        };
        let nanos = (u128::from(minutes) * self.day.as_nanos()).div_ceil(MINUTES_A_DAY.into());
        Some(Duration::from_nanos(nanos.try_into().ok()?))
    }
}

impl From<Calendar> for Written {
    fn from(calendar: Calendar) -> Self {
        Self {
            day: calendar.day.as_secs_f64(),
            starts: calendar.date(Duration::ZERO).time_of_day(),
        }
    }
}

impl TryFrom<Written> for Calendar {
    type Error = &'static str;

    fn try_from(Written { day, starts }: Written) -> Result<Self, Self::Error> {
        let calendar = crate::seconds(day)
            .and_then(|day| Self::default().with_day(day))
            .ok();
        calendar
            .and_then(|calendar| calendar.starting_at(&starts))
            .ok_or("the calendar is damaged")
    }
}

impl Date {
    /// Its day, from 1.
    pub fn day(self) -> u64 {
        self.minutes / u64::from(MINUTES_A_DAY) + 1
    }

    /// The hours since midnight: 18.5 at 18:30.
    pub fn hour(self) -> f64 {
        f64::from(self.minute()) / 60.0
    }

    /// Such as `18:10`.
    #[doc(hidden)]
    pub fn time_of_day(self) -> String {
        format!("{:02}:{:02}", self.minute() / 60, self.minute() % 60)
    }

    /// Whether it lies in a stretch such as `18:00-02:00`, whose end does not count. `None` if that is no stretch.
    #[doc(hidden)]
    pub fn is_during(self, hours: &str) -> Option<bool> {
        Hours::read(hours).map(|hours| hours.hold(self))
    }

    fn minute(self) -> u32 {
        (self.minutes % u64::from(MINUTES_A_DAY)) as u32
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Day {}, {}", self.day(), self.time_of_day())
    }
}

impl Hours {
    pub fn read(written: &str) -> Option<Self> {
        let (from, to) = written.split_once(['-', '–'])?;
        Some(Self([minute_of_day(from)?, minute_of_day(to)?])).filter(|Self([from, to])| from != to)
    }

    pub fn hold(self, date: Date) -> bool {
        let (Self([from, to]), minute) = (self, date.minute());
        (from.min(to)..from.max(to)).contains(&minute) == (from < to)
    }
}

/// From `0:00` to `24:00`.
fn minute_of_day(written: &str) -> Option<u32> {
    let (hour, minute) = written
        .trim()
        .split_once(':')
        .filter(|(_, minute)| minute.len() == 2)?;
    let [hour, minute] = [hour.parse::<u8>().ok()?, minute.parse().ok()?].map(u32::from);
    Some(60 * hour + minute).filter(|&all| minute < 60 && all <= MINUTES_A_DAY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_minute_begins_at_the_time_that_its_date_gives() {
        let calendar = Calendar::default()
            .with_day(Duration::from_secs(1000))
            .unwrap()
            .starting_at("23:58")
            .unwrap();
        for minutes in 1439..4400 {
            let date = Date { minutes };
            let time = calendar.time(&date.to_string()).unwrap();
            assert_eq!(
                [time - Duration::from_nanos(1), time].map(|time| calendar.date(time).minutes),
                [minutes - 1, minutes]
            );
        }
        assert_eq!(calendar.time("0:03"), calendar.time("day 2 00:03"));
        assert_eq!(
            ["Day 1, 23:57", "Day 0, 23:59", "12:60", "12:5", "noon"]
                .map(|written| calendar.time(written)),
            [None; 5]
        );
    }

    #[test]
    fn hours_hold_their_start_and_may_pass_midnight() {
        let holds = |hours| {
            [0, 2, 18, 23].map(|hour| Date { minutes: 60 * hour }.is_during(hours).unwrap())
        };
        assert_eq!(holds("18:00-02:00"), [true, false, true, true]);
        assert_eq!(holds("2:00 – 23:00"), [false, true, true, false]);
        assert_eq!(holds("00:00-24:00"), [true; 4]);
    }
}
