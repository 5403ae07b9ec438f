//! TOML to a document.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::node::{Node, Origin, TOO_DEEP, Value};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Diagnostics;
use crate::source::{LineStarts, Source};

pub(crate) fn parse(source: &Source) -> Result<Node, Diagnostics> {
    let reader = Reader {
        source,
        lines: LineStarts::of(&source.text),
    };
    // After a syntax error the parser can only guess, so the first is the only one worth reporting.
    let table = DeTable::parse(&source.text).map_err(|error| reader.syntax_fault(&error))?;
    Ok(Origin::new(source, 1).holding(reader.table(table.into_inner())?))
}

struct Reader<'a> {
    source: &'a Source,
    lines: LineStarts,
}

impl Reader<'_> {
    fn table(&self, table: DeTable<'_>) -> Result<Value, Diagnostic> {
        let entries = table.into_iter().map(|(key, value)| {
            let node = self.node(key.span().start, value)?;
            Ok((key.into_inner().into_owned(), node))
        });
        entries.collect::<Result<_, _>>().map(Value::Table)
    }

    fn node(&self, offset: usize, value: Spanned<DeValue<'_>>) -> Result<Node, Diagnostic> {
        let origin = Origin::new(self.source, self.lines.line(offset));
        let too_large = || origin.fault("this number is too large");
        let value = match value.into_inner() {
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Integer(whole) => Value::Whole(
                i128::from_str_radix(whole.as_str(), whole.radix()).map_err(|_| too_large())?,
            ),
            DeValue::Float(number) => {
                Value::Number(number.as_str().parse().map_err(|_| too_large())?)
            }
            DeValue::Boolean(flag) => Value::Flag(flag),
            DeValue::Datetime(_) => {
                return Err(
                    origin.fault("dates and clock times are not used here; times are in seconds")
                );
            }
            DeValue::Array(items) => Value::List(
                items
                    .into_iter()
                    .map(|item| self.node(item.span().start, item))
                    .collect::<Result<_, _>>()?,
            ),
            DeValue::Table(table) => self.table(table)?,
        };
        Ok(origin.holding(value))
    }

    fn syntax_fault(&self, error: &toml::de::Error) -> Diagnostic {
        let line = error.span().map(|span| self.lines.line(span.start));
        let text = line
            .and_then(|line| self.source.text.lines().nth(line - 1))
            .unwrap_or_default();
        let message = error.message().trim();
        if message.contains("recurs") {
            return self.source.fault(line, TOO_DEEP);
        }
        let is_foreign = |letter: char| letter.is_alphabetic() && !letter.is_ascii();
        let advice = match super::advice(text) {
            _ if text.contains('\\') => {
                "; a backslash in double quotes starts an escape, so write paths with `/`"
            }
            "" if message.contains("unquoted key") && text.contains(is_foreign) => {
                "; a key with letters other than a to z goes in quotes"
            }
            advice => advice,
        };
        self.source.fault(line, format_args!("{message}{advice}"))
    }
}
