//! JSON to a document. Comments and trailing commas are allowed, and `null` leaves a key out.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::node::{Node, Origin, TOO_DEEP, Value};
use crate::diagnostic::Diagnostic;
use crate::source::{LineStarts, Source};

/// Room for 32 levels of tree inside a scenario, and no more than a thread's stack can take.
const DEEPEST: usize = 100;

pub(crate) fn parse(source: &Source) -> Result<Node, Diagnostic> {
    // `[0,5 1]` must not pass for three numbers.
    let options = ParseOptions {
        allow_missing_commas: false,
        ..ParseOptions::default()
    };
    let parsed = jsonc_parser::parse_to_ast(&source.text, &CollectOptions::default(), &options)
        .map_err(|error| match error.kind() {
            ParseErrorKind::NestingDepthExceeded => source.fault(error.line_display(), TOO_DEEP),
            kind => {
                // A whole file on one line may hold anything, so only what is near counts.
                let rest = source
                    .text
                    .get(error.range().start.saturating_sub(2)..)
                    .or(source.text.get(error.range().start..));
                let near: String = rest.unwrap_or_default().chars().take(8).collect();
                source.fault(
                    error.line_display(),
                    format_args!("not valid JSON: {kind}{}", super::advice(&near)),
                )
            }
        })?;
    let value = parsed
        .value
        .ok_or_else(|| source.fault(None, "the file is empty"))?;
    let mut document = Reader {
        source,
        lines: LineStarts::of(&source.text),
    }
    .node(value.start(), value, 0)?;
    // It is for editors.
    document.take("$schema");
    Ok(document)
}

struct Reader<'a> {
    source: &'a Source,
    lines: LineStarts,
}

impl Reader<'_> {
    fn node(&self, offset: usize, value: ast::Value<'_>, depth: usize) -> Result<Node, Diagnostic> {
        let origin = Origin::new(self.source, self.lines.line(offset));
        let value = match value {
            _ if depth > DEEPEST => return Err(origin.fault(TOO_DEEP)),
            ast::Value::StringLit(text) => Value::Text(text.value.into_owned()),
            ast::Value::NumberLit(number) => match (number.value.parse(), number.value.parse()) {
                (Ok(whole), _) => Value::Whole(whole),
                (_, Ok(number)) => Value::Number(number),
                _ => {
                    return Err(
                        origin.fault(format_args!("`{}` is not a decimal number", number.value))
                    );
                }
            },
            ast::Value::BooleanLit(flag) => Value::Flag(flag.value),
            ast::Value::NullKeyword(_) => {
                return Err(origin.fault("`null` can only stand for a key that is left out"));
            }
            ast::Value::Array(list) => Value::List(
                list.elements
                    .into_iter()
                    .map(|item| self.node(item.start(), item, depth + 1))
                    .collect::<Result<_, _>>()?,
            ),
            ast::Value::Object(table) => {
                let present = table
                    .properties
                    .into_iter()
                    .filter(|entry| !matches!(entry.value, ast::Value::NullKeyword(_)));
                let entries = present.map(|entry| {
                    Ok((
                        entry.name.as_str().to_owned(),
                        self.node(entry.range.start, entry.value, depth + 1)?,
                    ))
                });
                let entries: Vec<(String, Node)> = entries.collect::<Result<_, Diagnostic>>()?;
                let mut seen = hashbrown::HashSet::new();
                if let Some((key, node)) = entries.iter().find(|(key, _)| !seen.insert(key)) {
                    return Err(node
                        .origin
                        .fault(format_args!("the key `{key}` is given twice")));
                }
                drop(seen);
                Value::Table(entries)
            }
        };
        Ok(origin.holding(value))
    }
}
