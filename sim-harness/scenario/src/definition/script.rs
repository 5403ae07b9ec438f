//! What a scenario lays down in advance: emitters, the timeline, endings and expectations.

use std::sync::Arc;
use std::time::Duration;

use affect_core::{Calendar, KeyPath, OutOfRange, Problems, seconds};
use affect_runtime::{ById, Class, KindId};

use super::condition::Condition;
use super::forms::{FigureOr, TimeSpec};
use super::ids::ConditionId;
use super::outcome::{Outcome, phrase};
use super::privacy::Asker;
use super::scope::{self, Scope};
use super::spec::{ConditionRef, CueSpec, EmitSpec, EndingSpec, ExpectSpec, Role};
use crate::expectation::Watch;

/// The moments at which something happens.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub(crate) first: Duration,
    every: Option<Duration>,
    until: Duration,
}

impl Schedule {
    /// The first of the moments that is not before `now`.
    pub(crate) fn next(self, now: Duration) -> Option<Duration> {
        let wait = match (now.checked_sub(self.first), self.every) {
            (None, _) => self.first - now,
            (Some(Duration::ZERO), _) => Duration::ZERO,
            (Some(_), None) => return None,
            (Some(elapsed), Some(every)) => {
                let every = every.as_nanos();
                Duration::from_nanos(((every - elapsed.as_nanos() % every) % every) as u64)
            }
        };
        Some(now + wait).filter(|&moment| moment <= self.until)
    }

    /// Whether one of the moments falls in the tick that begins at `now`. It acts once, however many do.
    pub(crate) fn is_due(self, now: Duration, tick: Duration) -> bool {
        self.next(now).is_some_and(|moment| moment < now + tick)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Emitter {
    pub(crate) schedule: Schedule,
    pub(crate) within: Option<f32>,
    /// It is asked of each whom it reaches.
    pub(crate) needs: Condition,
    pub(crate) outcome: Outcome,
}

impl Emitter {
    pub(crate) fn compile(
        spec: &EmitSpec,
        scope: &Scope,
        named: &ById<ConditionId, Condition>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let needs = Condition::optional(spec.needs.as_ref(), scope, &path.key("needs"), problems);
        needs.vet(Asker::Own, named, &path.key("needs"), problems);
        Self {
            needs,
            schedule: Schedule {
                first: Duration::ZERO,
                every: period(spec.every.or(Some(1.0)), path, problems),
                until: Duration::MAX,
            },
            within: spec
                .within
                .and_then(|within| problems.check(&path.key("within"), scope::distance(within))),
            outcome: Outcome::compile(spec.outcome(), scope, path, problems)
                .needing(spec.needs.as_ref()),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TimelineEntry {
    pub(crate) schedule: Schedule,
    pub(crate) source: Option<KindId>,
    /// Its `who` is the cue's target.
    pub(crate) targets: Question,
    pub(crate) outcome: Outcome,
}

/// A condition, asked of each that `who` names, or of the scene as a whole.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) who: Option<Class>,
    pub(crate) condition: Condition,
}

#[derive(Clone, Debug)]
pub(crate) struct Ending {
    pub(crate) name: Option<affect_core::Name>,
    pub(crate) question: Question,
    pub text: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub(crate) question: Question,
    pub(crate) watch: Watch,
}

pub(crate) struct ScriptCompiler<'a> {
    pub(crate) scope: &'a Scope,
    pub(crate) conditions: &'a ById<ConditionId, Condition>,
    pub(crate) problems: &'a mut Problems,
}

impl ScriptCompiler<'_> {
    pub(crate) fn entry(&mut self, spec: &CueSpec, path: &KeyPath) -> TimelineEntry {
        let outcome = Outcome::compile(spec.outcome(), self.scope, path, self.problems)
            .needing(spec.needs.as_ref());
        if outcome.touches(Role::Source) && spec.source.is_none() {
            self.problems.add(&path.key("effects"), "an effect befalls `self`, but there is no `source`; add one, or say `on = \"target\"`");
        }
        if outcome.touches(Role::Target) && spec.target.is_none() {
            self.problems.add(
                &path.key("effects"),
                "an effect befalls the target, but there is no `target`",
            );
        }
        let first = self.time(Some(&spec.at), path, "at").unwrap_or_default();
        let is_daily =
            matches!(&spec.at, FigureOr::Other(time) if !time.to_lowercase().contains("day"));
        let daily = self.scope.calendar.filter(|_| is_daily).map(Calendar::day);
        let until = self
            .time(spec.until.as_ref(), path, "until")
            .unwrap_or(Duration::MAX);
        if until < first {
            self.problems
                .add(&path.key("until"), "`until` is before `at`");
        }
        TimelineEntry {
            schedule: Schedule {
                first,
                every: period(spec.every, path, self.problems).or(daily),
                until,
            },
            source: spec.source.as_ref().and_then(|source| {
                self.scope
                    .kinds
                    .resolve(source, &path.key("source"), self.problems)
            }),
            targets: self.question(
                spec.target.as_ref(),
                &path.key("target"),
                spec.needs.as_ref(),
                &path.key("needs"),
            ),
            outcome,
        }
    }

    pub(crate) fn ending(&mut self, spec: &EndingSpec, path: &KeyPath) -> Ending {
        if spec.when.is_none() {
            self.problems.add(path, "an ending needs `when`");
        }
        Ending {
            name: spec.name.clone(),
            question: self.question(
                spec.who.as_ref(),
                &path.key("who"),
                spec.when.as_ref(),
                &path.key("when"),
            ),
            text: spec
                .text
                .as_ref()
                .map(|text| phrase(text, &path.key("text"), self.problems)),
        }
    }

    pub(crate) fn expectation(&mut self, spec: &ExpectSpec, path: &KeyPath) -> Expectation {
        let modes = [&spec.sometime, &spec.always, &spec.never, &spec.finally];
        let span =
            [("from", &spec.from), ("by", &spec.by)].map(|(key, time)| match time.as_ref()? {
                FigureOr::Figure(seconds) => Some(*seconds),
                date => Some(self.time(Some(date), path, key)?.as_secs_f64()),
            });
        let (watch, condition, within) = Watch::compile(modes, span, path, self.problems);
        Expectation {
            question: self.question(spec.who.as_ref(), &path.key("who"), condition, &within),
            watch,
        }
    }

    fn question(
        &mut self,
        who: Option<&affect_core::Name>,
        who_path: &KeyPath,
        spec: Option<&ConditionRef>,
        path: &KeyPath,
    ) -> Question {
        let condition = Condition::optional(spec, self.scope, path, self.problems);
        condition.vet(
            if who.is_some() {
                Asker::Own
            } else {
                Asker::Nobody
            },
            self.conditions,
            path,
            self.problems,
        );
        Question {
            who: who.and_then(|who| {
                self.scope
                    .class(self.scope.members(who, who_path, self.problems)?)
            }),
            condition,
        }
    }

    fn time(&mut self, written: Option<&TimeSpec>, path: &KeyPath, key: &str) -> Option<Duration> {
        self.scope.time(written?, &path.key(key), self.problems)
    }
}

fn period(every: Option<f64>, path: &KeyPath, problems: &mut Problems) -> Option<Duration> {
    problems.check(
        &path.key("every"),
        OutOfRange::check(every?, 0.001..=1e9).and_then(seconds),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_moment_falls_in_exactly_one_tick() {
        let millis = Duration::from_millis;
        let due = |schedule: Schedule| {
            (0..20)
                .filter(|&tick| schedule.is_due(millis(400) * tick, millis(400)))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            due(Schedule {
                first: millis(1000),
                every: Some(millis(1500)),
                until: millis(5500)
            }),
            [2, 6, 10, 13]
        );
        assert_eq!(
            due(Schedule {
                first: millis(800),
                every: None,
                until: Duration::MAX
            }),
            [2]
        );
    }
}
