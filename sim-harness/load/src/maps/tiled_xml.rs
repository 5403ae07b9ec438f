//! Tiled's XML as a stream of elements, split by the parser that the `tiled` crate uses, so that both see the same.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::diagnostic::Diagnostic;
use crate::source::Source;

const DEEPEST: usize = 64;
/// The parser compares each with all before it.
const MOST_ATTRIBUTES: usize = 256;

pub(crate) struct Element<'a> {
    tag: BytesStart<'a>,
    offset: usize,
    /// The first piece of text directly inside it.
    pub(crate) text: Option<Cow<'a, str>>,
}

impl Element<'_> {
    pub(crate) fn name(&self) -> &[u8] {
        self.tag.local_name().into_inner()
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let attributes = self.tag.attributes().flatten();
        let named = attributes.filter(|found| found.key.local_name().as_ref() == name.as_bytes());
        named.last()?.unescape_value().ok()
    }

    /// 0 if it is missing or no whole number.
    pub(crate) fn number(&self, name: &str) -> i64 {
        let number = self
            .attribute(name)
            .and_then(|written| written.parse().ok());
        number.unwrap_or(0)
    }
}

/// Shows `check` each element as it ends, with those around it, outermost first.
pub(crate) fn walk(
    source: &Source,
    mut check: impl FnMut(&Element<'_>, &[Element<'_>]) -> Result<(), String>,
) -> Result<(), Diagnostic> {
    let fault = |offset: usize, message: String| {
        let before = source.text.bytes().take(offset);
        source.fault(1 + before.filter(|&byte| byte == b'\n').count(), message)
    };
    let mut reader = Reader::from_str(&source.text);
    reader.expand_empty_elements(true);
    let mut open: Vec<Element<'_>> = Vec::new();
    loop {
        let offset = reader.buffer_position();
        let invalid = |error: quick_xml::Error| fault(offset, format!("not valid XML: {error}"));
        let text = match reader.read_event().map_err(invalid)? {
            Event::Start(tag) => {
                check_start(&tag, open.len()).map_err(|message| fault(offset, message))?;
                open.push(Element {
                    tag,
                    offset,
                    text: None,
                });
                continue;
            }
            Event::End(_) => {
                if let Some(element) = open.pop() {
                    check(&element, &open).map_err(|message| fault(element.offset, message))?;
                }
                continue;
            }
            Event::Text(text) => text.unescape().map_err(invalid)?,
            Event::CData(text) => String::from_utf8_lossy(&text).into_owned().into(),
            Event::Eof => break,
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            element.text.get_or_insert(text);
        }
    }
    open.last().map_or(Ok(()), |element| {
        let name = String::from_utf8_lossy(element.name());
        Err(fault(
            element.offset,
            format!("not valid XML: this `{name:.80}` is never closed; is the file cut short?"),
        ))
    })
}

fn check_start(tag: &BytesStart<'_>, depth: usize) -> Result<(), String> {
    if depth == DEEPEST {
        return Err(format!("the limit is {DEEPEST} levels of groups"));
    }
    for (count, attribute) in tag.attributes().enumerate() {
        attribute.map_err(|error| format!("not valid XML: {error}"))?;
        if count == MOST_ATTRIBUTES {
            return Err(format!(
                "the limit is {MOST_ATTRIBUTES} attributes on an element"
            ));
        }
    }
    Ok(())
}
