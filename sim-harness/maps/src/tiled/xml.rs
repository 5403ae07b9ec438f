//! Tiled's XML as elements.

use std::borrow::Cow;

use affect_load::{Diagnostic, Source};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::element::{Allowance, Element, fault};

pub(super) fn parse<'a>(
    source: &'a Source,
    allowance: &mut Allowance,
) -> Result<Element<'a>, Diagnostic> {
    let mut reader = Reader::from_str(&source.text);
    reader.expand_empty_elements(true);
    let mut open: Vec<Element<'_>> = Vec::new();
    loop {
        let offset = reader.buffer_position();
        let fault = |message: String| fault(source, offset, message);
        let text = match reader.read_event().map_err(|error| fault(invalid(error)))? {
            Event::Start(tag) => {
                let mut element = Element::new(
                    String::from_utf8_lossy(tag.local_name().as_ref()).into_owned(),
                    source,
                    offset,
                );
                match open
                    .last_mut()
                    .filter(|holder| holds_tiles(holder) && element.name == "tile")
                {
                    // The oldest encoding has an element for each cell, which are too many to keep.
                    Some(data) => {
                        allowance.attribute(data).map_err(fault)?;
                        let gid = tag
                            .try_get_attribute("gid")
                            .map_err(|error| fault(invalid(error)))?;
                        let text = data.text.to_mut();
                        text.push_str(
                            &gid.as_ref()
                                .map_or("0".into(), |gid| String::from_utf8_lossy(&gid.value)),
                        );
                        text.push(',');
                        reader
                            .read_to_end(tag.name())
                            .map_err(|error| fault(invalid(error)))?;
                    }
                    None => {
                        allowance
                            .element(open.len())
                            .and_then(|()| read_attributes(&tag, &mut element, allowance))
                            .map_err(fault)?;
                        open.push(element);
                    }
                }
                continue;
            }
            Event::End(_) => {
                match (open.pop(), open.last_mut()) {
                    (Some(element), Some(parent)) => parent.children.push(element),
                    (top, _) => {
                        return top
                            .ok_or_else(|| fault("not valid XML: this closes nothing".into()));
                    }
                }
                continue;
            }
            Event::Text(text) => text.unescape().map_err(|error| fault(invalid(error)))?,
            Event::CData(text) => String::from_utf8_lossy(&text).into_owned().into(),
            Event::Eof => {
                return Err(open.last().map_or_else(
                    || source.fault(None, "not valid XML: it has no element"),
                    |element| {
                        element.fault(format_args!(
                            "not valid XML: this `{:.80}` is never closed; is the file cut short?",
                            element.name
                        ))
                    },
                ));
            }
            _ => continue,
        };
        match open
            .last_mut()
            .filter(|holder| holds_tiles(holder) && !text.trim().is_empty())
        {
            Some(data) if data.text.is_empty() => data.text = text,
            Some(data) => data.text.to_mut().push_str(&text),
            None => {}
        }
    }
}

fn holds_tiles(element: &Element<'_>) -> bool {
    matches!(&*element.name, "data" | "chunk")
}

fn read_attributes(
    tag: &BytesStart<'_>,
    element: &mut Element<'_>,
    allowance: &mut Allowance,
) -> Result<(), String> {
    for attribute in tag.attributes().with_checks(false) {
        allowance.attribute(element)?;
        let attribute = attribute.map_err(|error| invalid(error.into()))?;
        let text = match attribute.unescape_value().map_err(invalid)? {
            Cow::Borrowed(plain) => within(element.source, plain.as_bytes()),
            Cow::Owned(unescaped) => unescaped.into(),
        };
        element
            .attributes
            .push((within(element.source, attribute.key.as_ref()), text));
    }
    Ok(())
}

fn invalid(error: quick_xml::Error) -> String {
    format!("not valid XML: {error}")
}

/// The same bytes, borrowed for as long as the file and not only the tag.
fn within<'a>(source: &'a Source, part: &[u8]) -> Cow<'a, str> {
    let start = part
        .as_ptr()
        .addr()
        .wrapping_sub(source.text.as_ptr().addr());
    source
        .text
        .get(start..)
        .and_then(|rest| rest.get(..part.len()))
        .unwrap_or_default()
        .into()
}
