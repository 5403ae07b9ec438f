//! Conditions on a feeling or a blackboard number, with hysteresis.

use affect_core::{Emotion, EmotionView};

use crate::blackboard::Blackboard;
use crate::leaf::Argument;
use crate::value::Value;

/// Where a number is read from.
#[derive(Clone, Debug)]
pub(crate) enum Gauge {
    Feeling(Emotion),
    Value(Argument),
}

impl Gauge {
    /// A flag reads as 0 or 1; other values that are not numbers read as nothing.
    pub(crate) fn read(&self, feelings: &dyn EmotionView, blackboard: &Blackboard) -> Option<f64> {
        match self {
            Self::Feeling(emotion) => Some(feelings.level(*emotion).get().into()),
            Self::Value(argument) => match argument.resolve(blackboard)? {
                Value::Flag(flag) => Some(u8::from(*flag).into()),
                other => other.as_number(),
            },
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Threshold {
    pub(crate) gauge: Gauge,
    pub(crate) above: Option<Bound>,
    pub(crate) below: Option<Bound>,
}

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    /// Passing this makes the condition hold.
    pub(crate) enter: Argument,
    /// Once it holds, only passing this ends it.
    pub(crate) leave: Option<Argument>,
}

impl Threshold {
    pub(crate) fn has_hysteresis(&self) -> bool {
        [&self.above, &self.below]
            .into_iter()
            .flatten()
            .any(|bound| bound.leave.is_some())
    }

    /// Whether the condition holds at `reading`, given whether it `held` before.
    pub(crate) fn holds(&self, reading: f64, held: bool, blackboard: &Blackboard) -> bool {
        let limit = |argument: &Argument| {
            let limit = argument.number(blackboard)?;
            // Feelings are `f32`s, and a fear of 0.6 is not above 0.6.
            Some(match self.gauge {
                Gauge::Feeling(_) => f64::from(limit as f32),
                Gauge::Value(_) => limit,
            })
        };
        let within = |bound: &Option<Bound>, sign: f64| {
            bound.as_ref().is_none_or(|Bound { enter, leave }| {
                let lingering = leave.as_ref().filter(|_| held).and_then(limit);
                limit(enter).is_some_and(|enter| sign * reading > sign * enter)
                    || lingering.is_some_and(|leave| sign * reading >= sign * leave)
            })
        };
        within(&self.above, 1.0) && within(&self.below, -1.0)
    }
}
