//! From conditions as written to conditions that can be asked.

use std::cmp::Ordering;

use affect_core::{Hours, KeyPath, Name, NameOr, Problems};
use appraisal::{CopingMode, Response, Whom};

use super::calendar::NO_CALENDAR;
use super::condition::{Condition, Measure, Test};
use super::forms::{BoundSpec, FigureOr, TargetSpec};
use super::scope::{self, Scope, one_of};
use super::spec::{ClockUnit, ConditionRef, ConditionSpec};
use super::target::Target;
use crate::keys::exactly_one;

impl Condition {
    /// A faulty part is noted, and stands as one that always holds.
    pub(crate) fn compile(
        spec: &ConditionRef,
        scope: &Scope,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let compiled = match spec {
            NameOr::Name(name) => match name.as_str().trim_start().strip_prefix('!') {
                Some(opposite) => Some(Self::Not(Box::new(Self::compile(
                    &opposite.into(),
                    scope,
                    path,
                    problems,
                )))),
                None => Self::called(name, scope).or_else(|| {
                    match faulty_hours(name, scope) {
                        Some(fault) => problems.add(path, fault),
                        None => problems.unknown(
                            path,
                            "condition",
                            name.as_str(),
                            scope.conditions.spellings().chain(scope.stats.spellings()),
                        ),
                    }
                    None
                }),
            },
            NameOr::Table(spec) => Self::written_out(spec, scope, path, problems),
        };
        compiled.unwrap_or(Self::ALWAYS)
    }

    /// The condition of this name. A stat serves as one too, and so do hours such as `18:00-23:00`.
    pub(crate) fn called(name: &Name, scope: &Scope) -> Option<Self> {
        let stat = || {
            Some(Self::Measured(
                Measure::Stat(scope.stats.find(name)?),
                Test::OwnValue,
                None,
            ))
        };
        let hours = || {
            scope
                .calendar
                .and(Hours::read(name.as_str()))
                .map(|hours| Self::Measured(Measure::During(hours), Test::Positive, None))
        };
        scope
            .conditions
            .find(name)
            .map(Self::Named)
            .or_else(stat)
            .or_else(hours)
    }

    /// The condition of an optional key, or one that always holds.
    pub(crate) fn optional(
        spec: Option<&ConditionRef>,
        scope: &Scope,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        spec.map_or(Self::ALWAYS, |spec| {
            Self::compile(spec, scope, path, problems)
        })
    }

    fn written_out(
        spec: &ConditionSpec,
        scope: &Scope,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Self> {
        let [sees, distance, at, reaches] = [&spec.sees, &spec.distance, &spec.at, &spec.reaches]
            .map(|target| target.as_ref().map(|TargetSpec(name)| name));
        let named = [
            ("sees", sees),
            ("seen_by", spec.seen_by.as_ref()),
            ("aware_of", spec.aware_of.as_ref()),
            ("misses", spec.misses.as_ref()),
            ("count", spec.count.as_ref()),
            ("distance", distance),
            ("at", at),
            ("stat", spec.stat.as_ref()),
            ("mood", spec.mood.as_ref()),
            ("feels", spec.feels.as_ref()),
            ("relation", spec.relation.as_ref()),
            ("reputation", spec.reputation.as_ref()),
            ("remembers", spec.remembers.as_ref()),
            ("goal", spec.goal.as_ref()),
            ("response", spec.response.as_ref()),
            ("stimulus", spec.stimulus.as_ref()),
            ("coping", spec.coping.as_ref()),
            ("reaches", reaches),
            ("doing", spec.doing.as_ref()),
            ("did", spec.did.as_ref()),
        ];
        let others = [
            ("speed", spec.speed.is_some()),
            ("clock", spec.clock.is_some()),
            ("all", spec.all.is_some()),
            ("any", spec.any.is_some()),
            ("not", spec.not.is_some()),
        ];
        let keys: Vec<_> = named
            .iter()
            .map(|(key, name)| (*key, name.is_some()))
            .chain(others)
            .collect();
        exactly_one(&keys, "a condition", path, problems);
        if spec.within.is_some()
            && spec.sees.is_none()
            && spec.seen_by.is_none()
            && spec.at.is_none()
        {
            problems.add(
                &path.key("within"),
                "`within` goes with `sees`, `seen_by` or `at`",
            );
        }

        let mut list = |key: &str, parts: &[ConditionRef]| {
            let each = parts.iter().enumerate();
            each.map(|(index, part)| {
                Self::compile(part, scope, &path.key(key).index(index), problems)
            })
            .collect()
        };
        let combined = match (&spec.all, &spec.any, &spec.not) {
            (Some(parts), ..) => Some(Self::All(list("all", parts))),
            (_, Some(parts), _) => Some(Self::Any(list("any", parts))),
            (.., Some(part)) => Some(Self::Not(Box::new(Self::compile(
                part,
                scope,
                &path.key("not"),
                problems,
            )))),
            _ => None,
        };
        let (test, comparisons) = (
            test(spec, path, problems),
            comparisons(spec, scope, path, problems),
        );
        let filter = spec
            .filter
            .as_ref()
            .map(|filter| Box::new(Self::compile(filter, scope, &path.key("where"), problems)));
        let condition = match combined {
            Some(_) if test.is_some() || filter.is_some() || !comparisons.is_empty() => problems.check(
                path,
                Err("`all`, `any` and `not` take no bounds and no `where`; put those on their parts"),
            )?,
            Some(combined) => combined,
            None => {
                let within = spec.within.and_then(|within| {
                    problems.check(&path.key("within"), scope::distance(within))
                });
                let mut measure = match named.into_iter().find_map(|(key, name)| Some((key, name?))) {
                    Some((key, name)) => {
                        measure(key, name, within, scope, &path.key(key), problems)?
                    }
                    None if spec.speed.is_some() => Measure::Speed,
                    None => Measure::Clock(spec.clock?),
};
match (&mut measure, &spec.about) {
(_, None) => {}
(Measure::Remembers(query), Some(whom)) => {
scope.remembered(whom, &path.key("about"), problems);
**query = query.clone().about(Whom::named(whom.as_str()));
}
_ => problems.add(&path.key("about"), "`about` goes with `remembers`"),
}
if matches!(measure, Measure::Clock(ClockUnit::Hour | ClockUnit::Day)) && scope.calendar.is_none() {
problems.add(&path.key("clock"), NO_CALENDAR);
}
if filter.is_some() && measure.target().is_none_or(Target::is_place) {
problems.add(&path.key("where"), "`where` goes with a measure whose target is characters or things, such as `sees` or `count`");
}
let measured = |test| Self::Measured(measure.clone(), test, filter.clone());
if !comparisons.is_empty() {
// What is compared with is the asker's, even under `of`.
let other = spec.of.as_ref().and_then(|other| scope.someone(other, &path.key("of"), problems));
let own = |test| other.into_iter().fold(measured(test), |inner, other| Self::Of(other, Box::new(inner)));
let compared = comparisons.into_iter().map(|(bound, ways)| Self::Compared(Box::new([own(Test::Positive), bound]), ways));
return Some(Self::All(compared.chain(test.map(own)).collect()));
}
measured(test.unwrap_or(Test::Positive))
}
        };
        match &spec.of {
            Some(other) => Some(Self::Of(
                scope.someone(other, &path.key("of"), problems)?,
                Box::new(condition),
            )),
            None => Some(condition),
        }
    }
}

fn measure(
    key: &str,
    name: &Name,
    within: Option<f32>,
    scope: &Scope,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<Measure> {
    Some(match key {
        "sees" => Measure::Sees(scope.target(name, path, problems)?, within),
        "seen_by" => Measure::SeenBy(scope.someone(name, path, problems)?, within),
        "aware_of" => Measure::AwareOf(scope.quarry(name, path, problems)?),
        "misses" => Measure::Misses(scope.quarry(name, path, problems)?),
        "count" => Measure::Count(scope.members(name, path, problems)?),
        "distance" => Measure::Distance(scope.target(name, path, problems)?),
        "at" => Measure::At(scope.target(name, path, problems)?, within),
        "stat" => Measure::Stat(scope.stats.resolve(name, path, problems)?),
        "mood" => Measure::Mood(scope.mood(name, path, problems)),
        "feels" => Measure::Feels(scope.vocabulary.resolve(name, path, problems)?),
        "relation" => Measure::Relation(scope.someone(name, path, problems)?),
        "reputation" => Measure::Reputation(scope.class(scope.members(name, path, problems)?)?),
        "remembers" => Measure::Remembers(Box::new(scope.memories(name, path, problems))),
        "goal" => Measure::Goal(scope.goal(name, path, problems)),
        "response" => Measure::Response(one_of(
            Response::ALL,
            Response::name,
            "response",
            name,
            path,
            problems,
        )?),
        "stimulus" => Measure::Stimulus(scope.stress.stressor(name, path, problems)),
        "coping" => Measure::Coping(one_of(
            &CopingMode::ALL,
            CopingMode::name,
            "coping mode",
            name,
            path,
            problems,
        )?),
        "reaches" => Measure::Reaches(scope.target(name, path, problems)?),
        "doing" => Measure::Doing(scope.actions.resolve(name, path, problems)?),
        _ => Measure::Did(scope.actions.resolve(name, path, problems)?),
    })
}

/// What is wrong with `name`, which no condition has, if it is meant as hours.
pub(crate) fn faulty_hours(name: &Name, scope: &Scope) -> Option<&'static str> {
    let is_meant = name.as_str().contains(':')
        && name
            .as_str()
            .starts_with(|first: char| first.is_ascii_digit());
    is_meant.then_some(if scope.calendar.is_none() {
        NO_CALENDAR
    } else {
        "expected two different times of day, such as \"18:00-23:30\""
    })
}

/// Each with the ways in which a number that passes it compares with it.
fn bounds(spec: &ConditionSpec) -> [(&str, Option<&BoundSpec>, &'static [Ordering]); 4] {
    use Ordering::{Equal, Greater, Less};
    [
        ("above", spec.above.as_ref(), &[Greater]),
        ("below", spec.below.as_ref(), &[Less]),
        ("at_least", spec.at_least.as_ref(), &[Greater, Equal]),
        ("at_most", spec.at_most.as_ref(), &[Less, Equal]),
    ]
}

/// The bounds that are other measures.
fn comparisons(
    spec: &ConditionSpec,
    scope: &Scope,
    path: &KeyPath,
    problems: &mut Problems,
) -> Vec<(Condition, &'static [Ordering])> {
    let each = bounds(spec)
        .into_iter()
        .filter_map(|(key, bound, ways)| match bound? {
            FigureOr::Other(measure) => Some((
                Condition::compile(measure, scope, &path.key(key), problems),
                ways,
            )),
            FigureOr::Figure(_) => None,
        });
    each.collect()
}

/// `None` if the spec sets no ramp, and no bound that is a number.
fn test(spec: &ConditionSpec, path: &KeyPath, problems: &mut Problems) -> Option<Test> {
    let has_bounds = bounds(spec).iter().any(|(_, bound, _)| bound.is_some());
    let numbers @ [above, below, at_least, at_most] =
        bounds(spec).map(|(key, bound, _)| match bound? {
            FigureOr::Figure(number) => problems.check(&path.key(key), scope::amount(*number)),
            FigureOr::Other(_) => None,
        });
    let Some([untrue, wholly]) = spec.ramp else {
        return numbers.iter().any(Option::is_some).then_some(Test::Bounds {
            above,
            below,
            at_least,
            at_most,
        });
    };
    let path = path.key("ramp");
    if has_bounds {
        problems.add(&path, "a condition has either a `ramp` or bounds, not both");
    } else if problems
        .check(&path, scope::amount(untrue).and(scope::amount(wholly)))
        .is_some()
        && untrue == wholly
    {
        problems.add(&path, "the two ends of a ramp must differ");
    }
    Some(Test::Ramp { untrue, wholly })
}
