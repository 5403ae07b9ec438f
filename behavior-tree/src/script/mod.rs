//! Expressions and scripts, in the language of BehaviorTree.CPP 4.

mod evaluate;
mod parse;
mod tokens;

use affect_core::{Emotion, Name};
pub(crate) use evaluate::{Operand, Surroundings};
pub(crate) use parse::{Scope, parse};
#[cfg(feature = "xml")]
pub(crate) use tokens::{Token, tokens};

use crate::leaf::Argument;

/// A compiled script. Its value is that of its last statement.
#[derive(Clone, Debug, Default)]
pub(crate) struct Script {
    /// Each after those that it is made of.
    terms: Vec<Term>,
    statements: Vec<TermId>,
    /// Each once, with the name that it was written by.
    pub(crate) inputs: Vec<(Name, Input)>,
}

type TermId = u16;

/// Where a name gets its value from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Input {
    Argument(Argument),
    Feeling(Emotion),
    /// The host's number for this leaf.
    Measure(u16),
}

/// What a name is asked for as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `ammo`
    Bare,
    /// `{ammo}`
    Key,
    /// `feel(fear)`
    Feeling,
    /// `measure(ammo)`
    Measure,
}

#[derive(Clone, Debug)]
enum Term {
    Constant(Operand),
    Input(u16),
    Prefix(Prefix, TermId),
    Infix(Infix, [TermId; 2]),
    /// `a ? b : c`
    Choice([TermId; 3]),
    Assign(Name, TermId),
}

#[derive(Clone, Copy, Debug)]
enum Prefix {
    Not,
    Negate,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Infix {
    Or,
    And,
    Compare(Comparison),
    BitOr,
    BitXor,
    BitAnd,
    Add,
    Subtract,
    Join,
    Multiply,
    Divide,
}

/// Whether it holds for less, for equal and for greater.
type Comparison = [bool; 3];

impl Script {
    /// The keys that it assigns to.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = &Name> {
        self.terms.iter().filter_map(|term| match term {
            Term::Assign(key, _) => Some(key),
            _ => None,
        })
    }

    pub(crate) fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.inputs.iter().filter_map(|(_, input)| match input {
            Input::Argument(argument) => Some(argument),
            _ => None,
        })
    }
}

/// Whether what stands in place of a condition's name is an expression. Names such as `18:00-23:00` and `!armed` are not.
pub(crate) fn is_expression(text: &str) -> bool {
    text.contains(['<', '>', '=']) || text.contains("&&") || text.contains("||")
}
