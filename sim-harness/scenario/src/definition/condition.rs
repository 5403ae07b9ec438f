//! The questions that brains, endings and expectations ask, compiled.

use std::cmp::Ordering;

use affect_core::{Emotion, Hours, Tag};
use affect_runtime::Class;
use appraisal::{CopingMode, Response};

use super::ids::{ActionId, ConditionId, StatId};
use super::spec::ClockUnit;
use super::target::{Quarry, Target};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Condition {
    Named(ConditionId),
    Not(Box<Condition>),
    /// Empty, it always holds.
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Of(Target, Box<Condition>),
    /// The last part says which of those whom its target could mean count.
    Measured(Measure, Test, Option<Box<Condition>>),
    /// The number of the first must compare with that of the second in one of these ways.
    Compared(Box<[Condition; 2]>, &'static [Ordering]),
}

#[derive(Clone, Debug, PartialEq)]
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
    Reputation(Class),
    Speed,
    Clock(ClockUnit),
    During(Hours),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Test {
    /// None is written, so the number must be above 0.
    Positive,
    /// A stat by its name is as true as its value.
    OwnValue,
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
            Self::Positive | Self::OwnValue => 0.0,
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
            Self::Positive => f32::from(number > 0.0),
            Self::OwnValue => number.clamp(0.0, 1.0) as f32,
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
}

impl Measure {
    /// The least and the most that it can be.
    pub(crate) fn span(&self) -> [f64; 2] {
        use Measure::*;
        match self {
            Stat(_) | Goal(_) => [f64::NEG_INFINITY, f64::INFINITY],
            Relation(_) | Reputation(_) => [-1.0, 1.0],
            Clock(ClockUnit::Hour) => [0.0, 24.0_f64.next_down()],
            Clock(ClockUnit::Day) => [1.0, f64::INFINITY],
            At(..) | Mood(_) | Feels(_) | Response(_) | Stimulus(_) | Coping(_) | Reaches(_)
            | Doing(_) | AwareOf(_) | During(_) => [0.0, 1.0],
            Sees(..)
            | SeenBy(..)
            | Count(_)
            | Distance(_)
            | Remembers(_)
            | Did(_)
            | Misses(_)
            | Speed
            | Clock(ClockUnit::Seconds) => [0.0, f64::INFINITY],
        }
    }

    /// Whom or where it is about, if it has a target.
    pub(crate) fn target(&self) -> Option<Target> {
        use Measure::*;
        match *self {
            Sees(target, _)
            | SeenBy(target, _)
            | At(target, _)
            | Count(target)
            | Distance(target)
            | Relation(target)
            | Reaches(target) => Some(target),
            _ => None,
        }
    }

    /// Whether it takes a look into the character's mind.
    #[inline]
    pub(crate) fn is_private(&self) -> bool {
        use Measure::*;
        let is_inward = matches!(
            self,
            Feels(_)
                | Relation(_)
                | Remembers(_)
                | Goal(_)
                | Response(_)
                | Stimulus(_)
                | Coping(_)
                | AwareOf(_)
                | Misses(_)
                | Speed
        );
        is_inward || self.target().is_some_and(Target::is_private)
    }
}
