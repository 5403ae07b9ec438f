//! Cuts a script into tokens.

use std::ops::Range;

use super::Form;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Number(f64),
    Flag(bool),
    Text(&'a str),
    Name(&'a str, Form),
    Symbol(&'static str),
}

/// What is wrong, and at which byte.
pub(crate) type Fault = (usize, String);

/// Longer ones first.
const SYMBOLS: [&str; 29] = [
    ":=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&", "||", "..", "=", "<", ">", "!",
    "~", "+", "-", "*", "/", "&", "|", "^", "?", ":", ";", "(", ")",
];

pub(crate) fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, Fault> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (token, length) = first(rest).map_err(|fault| (start, fault))?;
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// The token that `text` begins with, and its length.
fn first(text: &str) -> Result<(Token<'_>, usize), String> {
    let enclosed = |from: usize, closing: char| {
        let inner = text[from..].split_once(closing).map(|(inner, _)| inner);
        inner
            .map(|inner| (inner, from + inner.len() + 1))
            .ok_or_else(|| format!("a closing `{closing}` is missing"))
    };
    let opening = text.chars().next().unwrap_or_default();
    match opening {
        '\'' | '"' => enclosed(1, opening).map(|(inner, length)| (Token::Text(inner), length)),
        '{' => enclosed(1, '}').map(|(key, length)| (Token::Name(key.trim(), Form::Key), length)),
        '0'..='9' => number(text),
        _ if opening.is_alphabetic() || matches!(opening, '_' | '@') => {
            let mut letters = text.char_indices().skip(1);
            let end = letters.find(|&(_, letter)| !letter.is_alphanumeric() && letter != '_');
            let (word, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
            let form = match word {
                "true" | "false" => return Ok((Token::Flag(word == "true"), word.len())),
                _ if !rest.starts_with('(') => {
                    return Ok((Token::Name(word, Form::Bare), word.len()));
                }
                "feel" => Form::Feeling,
                "measure" => Form::Measure,
                _ => {
                    return Err(format!(
                        "there is no function `{word}`, only `feel` and `measure`"
                    ));
                }
            };
            enclosed(word.len() + 1, ')')
                .map(|(name, length)| (Token::Name(name.trim(), form), length))
        }
        _ => match SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)) {
            Some(symbol) => Ok((Token::Symbol(symbol), symbol.len())),
            None => Err(match opening {
                '‘' | '’' | '“' | '”' => format!("`{opening}` is a curly quote; write `'`"),
                '−' | '–' | '—' => format!("`{opening}` is no minus sign; write `-`"),
                '.' => "a number needs a digit before its point, as in 0.5".to_owned(),
                ',' => "`,` means nothing here; a decimal has a point, as in 0.5".to_owned(),
                _ => format!("`{}` means nothing here", opening.escape_debug()),
            }),
        },
    }
}

fn number(text: &str) -> Result<(Token<'_>, usize), String> {
    let is_part = |&(at, letter): &(usize, char)| match letter {
        '.' => !text[at..].starts_with(".."),
        '+' | '-' => text[..at].ends_with(['e', 'E']) && !text[..at].contains(['x', 'X']),
        _ => letter.is_alphanumeric(),
    };
    let end = text.char_indices().find(|letter| !is_part(letter));
    let written = &text[..end.map_or(text.len(), |(at, _)| at)];
    let number = match written.strip_prefix("0x").or(written.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => written
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite()),
    };
    number
        .map(|number| (Token::Number(number), written.len()))
        .ok_or_else(|| format!("`{written}` is not a number"))
}
