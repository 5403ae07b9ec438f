//! Works out the value of a script. `None` is what an unset key, a division by 0 or a wrong type gives, and counts as false.

use std::cmp::Ordering;
use std::fmt;

use affect_core::Name;

use super::{Infix, Input, Prefix, Script, Term, TermId};
use crate::value::Value;

/// A [`Value`] whose number may be infinite, as the distance to nobody is.
#[derive(Clone, Debug)]
pub(crate) enum Operand {
    Number(f64),
    Other(Value),
}

pub(crate) trait Surroundings {
    fn read(&mut self, name: &Name, input: &Input) -> Option<Operand>;

    fn write(&mut self, key: &Name, value: Value);
}

impl Script {
    /// It stops at a statement that has no value.
    pub(crate) fn run(&self, around: &mut dyn Surroundings) -> Option<Operand> {
        let mut last = None;
        for &statement in &self.statements {
            last = Some(self.value(statement, around)?);
        }
        last
    }

    fn value(&self, term: TermId, around: &mut dyn Surroundings) -> Option<Operand> {
        let flag = |holds: bool| Some(Operand::Other(holds.into()));
        match self.terms[usize::from(term)] {
            Term::Constant(ref constant) => Some(constant.clone()),
            Term::Input(input) => {
                let (name, input) = &self.inputs[usize::from(input)];
                around.read(name, input)
            }
            Term::Prefix(Prefix::Not, part) => flag(!self.holds(part, around)),
            Term::Prefix(Prefix::Negate, part) => {
                Some(Operand::Number(-self.value(part, around)?.number()?))
            }
            Term::Prefix(Prefix::Complement, part) => {
                Some(Operand::Number(!self.value(part, around)?.whole()? as f64))
            }
            Term::Infix(Infix::And, [a, b]) => flag(self.holds(a, around) && self.holds(b, around)),
            Term::Infix(Infix::Or, [a, b]) => flag(self.holds(a, around) || self.holds(b, around)),
            Term::Infix(operator, [a, b]) => {
                operator.apply(&self.value(a, around)?, &self.value(b, around)?)
            }
            Term::Choice([test, then, otherwise]) => {
                let chosen = if self.holds(test, around) {
                    then
                } else {
                    otherwise
                };
                self.value(chosen, around)
            }
            Term::Assign(ref key, part) => {
                let operand = self.value(part, around)?;
                let value = match &operand {
                    Operand::Number(number) => Value::number(*number)?,
                    Operand::Other(value) => value.clone(),
                };
                around.write(key, value);
                Some(operand)
            }
        }
    }

    fn holds(&self, term: TermId, around: &mut dyn Surroundings) -> bool {
        self.value(term, around)
            .is_some_and(|value| value.is_true())
    }
}

impl Infix {
    fn apply(self, a: &Operand, b: &Operand) -> Option<Operand> {
        let number = match self {
            Self::Compare([less, equal, greater]) => {
                let holds = match a.order(b) {
                    Some(Ordering::Less) => less,
                    Some(Ordering::Equal) => equal,
                    Some(Ordering::Greater) => greater,
                    None => less && greater,
                };
                return Some(Operand::Other(holds.into()));
            }
            Self::Add if a.text().and(b.text()).is_none() => a.number()? + b.number()?,
            Self::Add | Self::Join => {
                return Some(Operand::Other(Name::from(format!("{a}{b}")).into())).filter(
                    |joined| {
                        joined
                            .text()
                            .is_some_and(|text| text.as_str().len() <= LONGEST_TEXT)
                    },
                );
            }
            Self::Subtract => a.number()? - b.number()?,
            Self::Multiply => a.number()? * b.number()?,
            Self::Divide => a.number()? / b.number().filter(|&divisor| divisor != 0.0)?,
            Self::BitAnd | Self::And => (a.whole()? & b.whole()?) as f64,
            Self::BitOr | Self::Or => (a.whole()? | b.whole()?) as f64,
            Self::BitXor => (a.whole()? ^ b.whole()?) as f64,
        };
        (!number.is_nan()).then_some(Operand::Number(number))
    }
}

/// A script that doubles a text at every tick must not fill the memory.
const LONGEST_TEXT: usize = 4096;

impl Operand {
    pub(crate) fn is_true(&self) -> bool {
        match self.text() {
            Some(text) => !text.as_str().is_empty(),
            None => self.number() != Some(0.0),
        }
    }

    /// A flag counts 0 or 1, and a text as the number that it spells.
    pub(crate) fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Other(Value::Flag(flag)) => Some(u8::from(*flag).into()),
            Self::Other(_) => self
                .text()?
                .as_str()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite()),
        }
    }

    fn whole(&self) -> Option<i64> {
        self.number()
            .filter(|number| number.fract() == 0.0)
            .map(|number| number as i64)
    }

    fn text(&self) -> Option<&Name> {
        match self {
            Self::Other(value) => value.as_name(),
            Self::Number(_) => None,
        }
    }

    /// `None` for values that differ and have no order.
    fn order(&self, other: &Self) -> Option<Ordering> {
        if let (Some(a), Some(b)) = (self.text(), other.text()) {
            return Some(if a == b {
                Ordering::Equal
            } else {
                a.as_str().cmp(b.as_str())
            });
        }
        match (self.number().zip(other.number()), self, other) {
            // As BehaviorTree.CPP has it, so that 0.1 + 0.2 is 0.3.
            (Some((a, b)), ..) if (a - b).abs() <= f64::from(f32::EPSILON) => Some(Ordering::Equal),
            (Some((a, b)), ..) => a.partial_cmp(&b),
            (None, Self::Other(a), Self::Other(b)) if a == b => Some(Ordering::Equal),
            _ => None,
        }
    }
}

impl From<&Value> for Operand {
    fn from(value: &Value) -> Self {
        value
            .as_number()
            .map_or_else(|| Self::Other(value.clone()), Self::Number)
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Other(value) => value.fmt(f),
        }
    }
}
