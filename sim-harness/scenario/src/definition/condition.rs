//! The questions that brains, endings and expectations ask, compiled.

use affect_core::{Emotion, KeyPath, Name, NameOr, Problems, Tag};
use affect_runtime::ById;
use appraisal::{CopingMode, Response};

use super::forms::TargetSpec;
use super::ids::{ActionId, ConditionId, StatId};
use super::scope::{self, Scope, one_of};
use super::spec::{ConditionRef, ConditionSpec};
use super::target::{Quarry, Target};
use crate::keys::exactly_one;

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Named(ConditionId),
    Not(Box<Condition>),
    /// Empty, it always holds.
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Of(Target, Box<Condition>),
    Measured(Measure, Test),
}

#[derive(Clone, Debug)]
pub(crate) enum Measure {
    Sees(Target, Option<f32>),
    SeenBy(Target, Option<f32>),
    AwareOf(Quarry),
    Misses(Quarry),
    Count(Target),
    Distance(Target),
    At(Target, Option<f32>),
    Stat(StatId),
    Mood(Tag),
    Feels(Emotion),
    Relation(Target),
    Remembers(Box<appraisal::Query>),
    Goal(Tag),
    Response(Response),
    Stimulus(Tag),
    Coping(CopingMode),
    Reaches(Target),
    Doing(ActionId),
    Did(ActionId),
    Speed,
    Clock,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Test {
    Bounds {
        above: Option<f64>,
        below: Option<f64>,
        at_least: Option<f64>,
        at_most: Option<f64>,
    },
    Ramp {
        untrue: f64,
        wholly: f64,
    },
}

impl Test {
    /// A count beyond which it is no more or less true, so that counting can stop there.
    pub(crate) fn enough(self) -> usize {
        let highest = match self {
            Self::Ramp { untrue, wholly } => untrue.max(wholly),
            Self::Bounds {
                above,
                below,
                at_least,
                at_most,
            } => [above, below, at_least, at_most]
                .into_iter()
                .flatten()
                .fold(0.0, f64::max),
        };
        (highest as usize).saturating_add(1)
    }

    /// How true the condition is at this `number`, from 0 to 1.
    pub(crate) fn truth(self, number: f64) -> f32 {
        match self {
            Self::Ramp { untrue, wholly } => {
                ((number - untrue) / (wholly - untrue)).clamp(0.0, 1.0) as f32
            }
            Self::Bounds {
                above,
                below,
                at_least,
                at_most,
            } => f32::from(
                above.is_none_or(|bound| number > bound)
                    && below.is_none_or(|bound| number < bound)
                    && at_least.is_none_or(|bound| number >= bound)
                    && at_most.is_none_or(|bound| number <= bound),
            ),
        }
    }
}

impl Condition {
    pub(crate) const ALWAYS: Self = Self::All(Vec::new());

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
                    problems.unknown(
                        path,
                        "condition",
                        name.as_str(),
                        scope.conditions.spellings().chain(scope.stats.spellings()),
                    );
                    None
                }),
            },
            NameOr::Table(spec) => Self::written_out(spec, scope, path, problems),
        };
        compiled.unwrap_or(Self::ALWAYS)
    }

    /// The condition of this name. A stat serves as one too, as true as its value from 0 to 1.
    pub(crate) fn called(name: &Name, scope: &Scope) -> Option<Self> {
        let stat = || {
            scope.stats.find(name).map(|stat| {
                Self::Measured(
                    Measure::Stat(stat),
                    Test::Ramp {
                        untrue: 0.0,
                        wholly: 1.0,
                    },
                )
            })
        };
        scope.conditions.find(name).map(Self::Named).or_else(stat)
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
        let test = test(spec, path, problems);
        let condition = match combined {
            Some(_) if test.is_some() => problems.check(
                path,
                Err("`all`, `any` and `not` take no bounds; put those on their parts"),
            )?,
            Some(combined) => combined,
            None => {
                let within = spec.within.and_then(|within| {
                    problems.check(&path.key("within"), scope::distance(within))
                });
                let measure = match named.into_iter().find_map(|(key, name)| Some((key, name?))) {
                    Some((key, name)) => {
                        measure(key, name, within, scope, &path.key(key), problems)?
                    }
                    None if spec.speed.is_some() => Measure::Speed,
                    None => Measure::Clock,
                };
                Self::Measured(
                    measure,
                    test.unwrap_or(Test::Bounds {
                        above: Some(0.0),
                        below: None,
                        at_least: None,
                        at_most: None,
                    }),
                )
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

    /// Whether only a character itself can answer it.
    pub(crate) fn is_private(&self, named: &ById<ConditionId, Condition>) -> bool {
        match self {
            Self::Named(id) => named[*id].is_private(named),
            Self::Of(target, _) if target.is_private() => true,
            Self::Not(inner) | Self::Of(_, inner) => inner.is_private(named),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(|part| part.is_private(named)),
            Self::Measured(measure, _) => measure.is_private(),
        }
    }

    /// Notes what keeps this condition from being answered. `asker` says whom it is asked of.
    pub(crate) fn vet(
        &self,
        asker: Asker,
        named: &ById<ConditionId, Condition>,
        path: &KeyPath,
        problems: &mut Problems,
    ) {
        let mut budget = MOST_PARTS;
        problems.check(path, self.fault(asker, named, 0, &mut budget));
    }

    fn fault(
        &self,
        asker: Asker,
        named: &ById<ConditionId, Condition>,
        depth: usize,
        budget: &mut usize,
    ) -> Result<(), &'static str> {
        *budget = budget
            .checked_sub(1)
            .ok_or("this condition has more than 4096 parts, counting those that it names")?;
        if depth > DEEPEST {
            return Err("this condition depends on itself, or is nested more than 64 deep");
        }
        let mut part = |part: &Self, asker| part.fault(asker, named, depth + 1, budget);
        match (self, asker) {
            (Self::Named(id), _) => part(&named[*id], asker),
            (Self::Not(inner), _) => part(inner, asker),
            (Self::All(parts) | Self::Any(parts), _) => {
                parts.iter().try_for_each(|each| part(each, asker))
            }
            (Self::Of(Target::Me, inner), Asker::Own | Asker::Other) => part(inner, asker),
            (Self::Of(target, _), Asker::Other) if target.is_private() => Err(PRIVATE),
            (Self::Of(Target::Kind(_), inner), _)
            | (Self::Of(_, inner), Asker::Own | Asker::Other) => part(inner, Asker::Other),
            (Self::Measured(Measure::Count(_) | Measure::Clock, _), _) => Ok(()),
            (Self::Of(..) | Self::Measured(..), Asker::Nobody) => {
                Err("this condition is about someone, so say who")
            }
            (Self::Measured(measure, _), Asker::Other) if measure.is_private() => Err(PRIVATE),
            (Self::Measured(..), _) => Ok(()),
        }
    }
}

const DEEPEST: usize = 64;
/// Conditions that each name the last one twice would otherwise take for ever.
const MOST_PARTS: usize = 4096;
const PRIVATE: &str = "another's feelings, stress, memories, goals, relations, foes, friends, awareness and speed are private; ask about their `mood` instead";

/// Whom a condition is asked of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Asker {
    /// A character itself.
    Own,
    /// Someone who is only looked at.
    Other,
    /// The scene as a whole.
    Nobody,
}

impl Measure {
    /// The least and the most that it can be.
    pub(crate) fn span(&self) -> [f64; 2] {
        use Measure::*;
        match self {
            Stat(_) | Goal(_) => [f64::NEG_INFINITY, f64::INFINITY],
            Relation(_) => [-1.0, 1.0],
            At(..) | Mood(_) | Feels(_) | Response(_) | Stimulus(_) | Coping(_) | Reaches(_)
            | Doing(_) | AwareOf(_) => [0.0, 1.0],
            Sees(..) | SeenBy(..) | Count(_) | Distance(_) | Remembers(_) | Did(_) | Misses(_)
            | Speed | Clock => [0.0, f64::INFINITY],
        }
    }

    fn is_private(&self) -> bool {
        match self {
            Self::Feels(_) | Self::Relation(_) | Self::Remembers(_) | Self::Goal(_) => true,
            Self::Response(_) | Self::Stimulus(_) | Self::Coping(_) => true,
            Self::AwareOf(_) | Self::Misses(_) | Self::Speed => true,
            Self::Sees(target, _)
            | Self::SeenBy(target, _)
            | Self::Distance(target)
            | Self::Reaches(target)
            | Self::At(target, _) => target.is_private(),
            _ => false,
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

/// `None` if the spec sets no test.
fn test(spec: &ConditionSpec, path: &KeyPath, problems: &mut Problems) -> Option<Test> {
    let bounds = [
        ("above", spec.above),
        ("below", spec.below),
        ("at_least", spec.at_least),
        ("at_most", spec.at_most),
    ];
    let has_bounds = bounds.iter().any(|(_, bound)| bound.is_some());
    let [above, below, at_least, at_most] =
        bounds.map(|(key, bound)| problems.check(&path.key(key), scope::amount(bound?)));
    let Some([untrue, wholly]) = spec.ramp else {
        return has_bounds.then_some(Test::Bounds {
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
