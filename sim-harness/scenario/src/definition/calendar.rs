//! A scenario's days and hours, and the times that are written in them.

use std::time::Duration;

use affect_core::{Calendar, KeyPath, OutOfRange, Problems, seconds};

use super::forms::{FigureOr, TimeSpec};
use super::scope::Scope;
use super::spec::{CalendarSpec, ScenarioSpec};

pub(crate) const NO_CALENDAR: &str = "hours and days need a calendar; add `calendar = {}`";

pub(crate) fn compile(spec: &CalendarSpec, problems: &mut Problems) -> Calendar {
    let (path, plain) = (KeyPath::root().key("calendar"), Calendar::default());
    let calendar = spec
        .day
        .and_then(|day| {
            problems.check(
                &path.key("day"),
                seconds(day).and_then(|day| plain.with_day(day)),
            )
        })
        .unwrap_or(plain);
    let started = spec.starts.as_ref().map(|time| {
        calendar
            .starting_at(time)
            .ok_or("expected a time of day, such as \"06:30\"")
    });
    started
        .and_then(|started| problems.check(&path.key("starts"), started))
        .unwrap_or(calendar)
}

/// How many ticks make the whole run.
pub(crate) fn ticks(
    spec: &ScenarioSpec,
    calendar: Option<Calendar>,
    tick: Duration,
    problems: &mut Problems,
) -> u64 {
    let (days, path) = (
        spec.calendar.as_ref().and_then(|calendar| calendar.days),
        KeyPath::root().key("calendar").key("days"),
    );
    if days.is_some() && spec.ticks.is_some() {
        problems.add(&path, "`days` takes the place of `ticks`; give one of them");
    }
    let days =
        days.and_then(|days| problems.check(&path, OutOfRange::check(days, 0.0..=100_000.0)));
    let length = days
        .zip(calendar)
        .map(|(days, calendar)| (days * calendar.day().div_duration_f64(tick)).round() as u64);
    length.or(spec.ticks).unwrap_or(100)
}

impl Scope {
    pub(crate) fn time(
        &self,
        written: &TimeSpec,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Duration> {
        match written {
            FigureOr::Figure(number) => problems.check(path, seconds(*number)),
            FigureOr::Other(date) => {
                let calendar = problems.check(path, self.calendar.ok_or(NO_CALENDAR))?;
                let refusal = || {
                    format!(
                        "expected seconds, a time such as \"18:10\", or a date from \"{}\" on",
                        calendar.date(Duration::ZERO)
                    )
                };
                problems.check(path, calendar.time(date).ok_or_else(refusal))
            }
        }
    }
}
