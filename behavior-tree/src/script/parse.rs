//! Builds a script from its tokens, by precedence climbing.

use std::ops::Range;

use affect_core::Name;

use super::tokens::{Fault, Token, tokens};
use super::{Form, Infix, Input, Operand, Prefix, Script, Term, TermId};
use crate::leaf::Argument;
use crate::value::Value;

const LONGEST: usize = 4096;
const DEEPEST: u8 = 64;

/// What the names of a script stand for. A name that stands for nothing is the scope's to report.
pub(crate) trait Scope {
    fn input(&mut self, name: &Name, form: Form) -> Option<Input>;

    fn output(&mut self, name: &Name) -> Option<Name>;
}

/// How tightly each sort of operator binds.
const ASSIGNMENT: u8 = 1;
const CHOICE: u8 = 2;
const PREFIX: u8 = 10;

fn infix(symbol: &str) -> Option<(Infix, u8)> {
    let compare = |less, equal, greater| (Infix::Compare([less, equal, greater]), 5);
    Some(match symbol {
        "||" => (Infix::Or, 3),
        "&&" => (Infix::And, 4),
        "==" => compare(false, true, false),
        "!=" => compare(true, false, true),
        "<" => compare(true, false, false),
        "<=" => compare(true, true, false),
        ">" => compare(false, false, true),
        ">=" => compare(false, true, true),
        "|" => (Infix::BitOr, 6),
        "^" => (Infix::BitXor, 6),
        "&" => (Infix::BitAnd, 7),
        "+" => (Infix::Add, 8),
        "-" => (Infix::Subtract, 8),
        ".." => (Infix::Join, 8),
        "*" => (Infix::Multiply, 9),
        "/" => (Infix::Divide, 9),
        _ => return None,
    })
}

/// Without `may_assign`, it is one expression that changes nothing.
pub(crate) fn parse(text: &str, may_assign: bool, scope: &mut dyn Scope) -> Result<Script, String> {
    if text.len() > LONGEST {
        return Err(format!("an expression can be at most {LONGEST} bytes long"));
    }
    let script = tokens(text).and_then(|tokens| {
        let parser = Parser {
            text,
            tokens: &tokens,
            may_assign,
            scope,
            script: Script::default(),
            asked: Vec::new(),
            heights: Vec::new(),
            depth: 0,
        };
        parser.script()
    });
    script.map_err(|(at, fault)| match text[at..].trim_end() {
        "" => format!("at the end of `{:.80}`: {fault}", text.trim()),
        rest => format!("at `{rest:.30}`: {fault}"),
    })
}

struct Parser<'a> {
    text: &'a str,
    /// Those still to be read.
    tokens: &'a [(Token<'a>, Range<usize>)],
    may_assign: bool,
    scope: &'a mut dyn Scope,
    script: Script,
    /// One for each input.
    asked: Vec<(&'a str, Form)>,
    /// For each term, how deep evaluating it goes.
    heights: Vec<u8>,
    depth: u8,
}

impl<'a> Parser<'a> {
    fn script(mut self) -> Result<Script, Fault> {
        loop {
            let statement = self.expression(ASSIGNMENT)?;
            self.script.statements.push(statement);
            let is_ended = self.take(";");
            match self.tokens.first() {
                None => return Ok(self.script),
                Some(_) if is_ended && self.may_assign => {}
                Some(_) if is_ended => {
                    return self.fault("only a script can have several statements");
                }
                Some((Token::Name("and" | "or", _), _)) => {
                    return self.fault("write `&&` for and, and `||` for or");
                }
                Some((Token::Symbol(")"), _)) => return self.fault("this `)` closes nothing"),
                Some(_) => {
                    return self.fault(
                        "an operator is missing; a name of several words is written with `_`",
                    );
                }
            }
        }
    }

    /// Reads as far as operators bind at least as tightly as `least`.
    fn expression(&mut self, least: u8) -> Result<TermId, Fault> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return self.too_deep();
        }
        let mut left = self.operand(least)?;
        // The right side of the last comparison, which goes on in `1 < x < 5`.
        let mut compared = None;
        while let Some(&(Token::Symbol(symbol), _)) = self.tokens.first() {
            if least <= CHOICE && self.take("?") {
                let then = self.expression(ASSIGNMENT)?;
                self.require(":")?;
                let otherwise = self.expression(CHOICE)?;
                left = self.add(Term::Choice([left, then, otherwise]))?;
                continue;
            }
            let Some((operator, binding)) = infix(symbol).filter(|&(_, binding)| binding >= least)
            else {
                break;
            };
            self.tokens = &self.tokens[1..];
            let (right, is_comparison) = (
                self.expression(binding + 1)?,
                matches!(operator, Infix::Compare(_)),
            );
            left = match compared.filter(|_| is_comparison) {
                Some(middle) => {
                    let further = self.add(Term::Infix(operator, [middle, right]))?;
                    self.add(Term::Infix(Infix::And, [left, further]))?
                }
                None => self.add(Term::Infix(operator, [left, right]))?,
            };
            // It is evaluated twice, so within it no chain may double the work again.
            compared = Some(right).filter(|_| is_comparison);
            if is_comparison && self.heights[usize::from(right)] > 4 && self.is_at_comparison() {
                return self
                    .fault("this chain of comparisons is too intricate; join them with `&&`");
            }
        }
        self.depth -= 1;
        Ok(left)
    }

    fn is_at_comparison(&self) -> bool {
        matches!(self.tokens.first(), Some(&(Token::Symbol(symbol), _)) if matches!(infix(symbol), Some((Infix::Compare(_), _))))
    }

    fn operand(&mut self, least: u8) -> Result<TermId, Fault> {
        const MISSING: &str = "a value is missing";
        let Some(((token, _), rest)) = self.tokens.split_first() else {
            return self.fault(MISSING);
        };
        let prefix = match *token {
            Token::Symbol("!") => Some(Prefix::Not),
            Token::Symbol("-") => Some(Prefix::Negate),
            Token::Symbol("~") => Some(Prefix::Complement),
            Token::Symbol(symbol) if symbol != "(" => return self.fault(MISSING),
            _ => None,
        };
        self.tokens = rest;
        let term = match (*token, prefix) {
            (_, Some(prefix)) => Term::Prefix(prefix, self.expression(PREFIX)?),
            (Token::Number(number), _) => Term::Constant(Operand::Number(number)),
            (Token::Flag(flag), _) => Term::Constant(Operand::Other(flag.into())),
            (Token::Text(text), _) => Term::Constant(Operand::Other(Name::new(text).into())),
            (Token::Name(name, form), _) => match rest.first() {
                Some(&(Token::Symbol(symbol @ (":=" | "=" | "+=" | "-=" | "*=" | "/=")), _)) => {
                    self.assignment(name, form, symbol, least)?
                }
                _ => self.input(name, form),
            },
            (Token::Symbol(_), _) => {
                let inner = self.expression(ASSIGNMENT)?;
                return self.require(")").map(|()| inner);
            }
        };
        self.add(term)
    }

    fn assignment(
        &mut self,
        name: &'a str,
        form: Form,
        symbol: &str,
        least: u8,
    ) -> Result<Term, Fault> {
        if !self.may_assign {
            return self.fault("only a script can assign; to compare, write `==`");
        } else if least > ASSIGNMENT || !matches!(form, Form::Bare | Form::Key) {
            return self.fault("only a key at the start of a statement or of brackets can be assigned to; to compare, write `==`");
        }
        self.tokens = &self.tokens[1..];
        let (key, mut value) = (
            self.scope.output(&name.into()),
            self.expression(ASSIGNMENT)?,
        );
        if let Some((operator, _)) = infix(&symbol[..1]) {
            let old = self.input(name, Form::Key);
            let old = self.add(old)?;
            value = self.add(Term::Infix(operator, [old, value]))?;
        }
        Ok(Term::Assign(key.unwrap_or_default(), value))
    }

    fn input(&mut self, name: &'a str, form: Form) -> Term {
        let position = self.asked.iter().position(|&known| known == (name, form));
        Term::Input(position.unwrap_or_else(|| {
            self.asked.push((name, form));
            let (name, stand_in) = (
                Name::new(name),
                Input::Argument(Argument::Fixed(Value::Flag(false))),
            );
            let input = self.scope.input(&name, form).unwrap_or(stand_in);
            self.script.inputs.push((name, input));
            self.script.inputs.len() - 1
        }) as u16)
    }

    fn add(&mut self, term: Term) -> Result<TermId, Fault> {
        let parts = match &term {
            Term::Constant(_) | Term::Input(_) => &[][..],
            Term::Prefix(_, part) | Term::Assign(_, part) => std::slice::from_ref(part),
            Term::Infix(_, parts) => parts,
            Term::Choice(parts) => parts,
        };
        let height = 1 + parts
            .iter()
            .map(|&part| self.heights[usize::from(part)])
            .max()
            .unwrap_or(0);
        if height > DEEPEST {
            return self.too_deep();
        }
        self.heights.push(height);
        self.script.terms.push(term);
        Ok((self.script.terms.len() - 1) as TermId)
    }

    fn take(&mut self, symbol: &'static str) -> bool {
        let is_next = self
            .tokens
            .first()
            .is_some_and(|(token, _)| *token == Token::Symbol(symbol));
        self.tokens = &self.tokens[usize::from(is_next)..];
        is_next
    }

    fn require(&mut self, symbol: &'static str) -> Result<(), Fault> {
        match self.take(symbol) {
            true => Ok(()),
            false => self.fault(&format!("a `{symbol}` is missing")),
        }
    }

    fn too_deep<T>(&self) -> Result<T, Fault> {
        self.fault(&format!(
            "an expression can be at most {DEEPEST} operators or brackets deep"
        ))
    }

    fn fault<T>(&self, message: &str) -> Result<T, Fault> {
        let at = self
            .tokens
            .first()
            .map_or(self.text.len(), |(_, span)| span.start);
        Err((at, message.to_owned()))
    }
}
