//! Checks on Tiled's XML before the `tiled` crate reads it. That crate names no lines, sizes its
//! memory by the file's word, and panics on a layer with too few tiles.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use roxmltree::{Document, Node, ParsingOptions};

use super::check_size;
use crate::load::Diagnostic;
use crate::load::source::{LineStarts, Source};

/// The text to hand on, which starts at its first tag.
pub(super) fn checked(source: &Source) -> Result<&str, Diagnostic> {
    const MOST_TILES: u64 = 1 << 20;
    const DEEPEST: usize = 64;
    let (text, lines) = (source.text.trim_start(), LineStarts::of(&source.text));
    let skipped = source.text.len() - text.len();
    let xml = Document::parse_with_options(
        text,
        ParsingOptions {
            allow_dtd: true,
            ..ParsingOptions::default()
        },
    )
    .map_err(|error| {
        source.fault(
            lines.line(skipped) + error.pos().row as usize - 1,
            format_args!("not valid XML: {error}"),
        )
    })?;
    for element in xml.descendants().filter(Node::is_element) {
        let number = |element: Node<'_, '_>, name| {
            element
                .attribute(name)
                .and_then(|written| written.parse::<u32>().ok())
                .map_or(0, u64::from)
        };
        let cells = |element| {
            let [width, height] = ["width", "height"].map(|name| number(element, name));
            check_size(width as usize, height as usize).map(|()| width * height)
        };
        let verdict = match (element.tag_name().name(), element.parent_element()) {
            _ if element.ancestors().nth(DEEPEST).is_some() => {
                Err(format!("the limit is {DEEPEST} levels of groups"))
            }
            ("map", _) => cells(element).map(drop),
            ("tileset", _) if number(element, "tilecount") > MOST_TILES => {
                Err(format!("the limit is {MOST_TILES} tiles in a tileset"))
            }
            ("data", Some(layer))
                if layer.has_tag_name("layer")
                    && xml.root_element().attribute("infinite") != Some("1") =>
            {
                cells(layer).and_then(|cells| check_tiles(element, element, cells))
            }
            ("chunk", Some(data)) => {
                cells(element).and_then(|cells| check_tiles(element, data, cells))
            }
            _ => Ok(()),
        };
        verdict.map_err(|message| {
            source.fault(lines.line(skipped + element.range().start), message)
        })?;
    }
    Ok(text)
}

/// Whether `holder` has `expected` tiles, in the encoding that `data` names.
fn check_tiles(holder: Node<'_, '_>, data: Node<'_, '_>, expected: u64) -> Result<(), String> {
    let text = holder.text().unwrap_or_default().trim();
    let found = match (data.attribute("encoding"), data.attribute("compression")) {
        (Some("csv"), _) => text.split(',').count() as u64,
        (Some("base64"), compression) => {
            let damaged =
                |error: &dyn std::fmt::Display| format!("the layer's data is damaged: {error}");
            let bytes = STANDARD.decode(text).map_err(|error| damaged(&error))?;
            let unpacked: Box<dyn Read> = match compression {
                None => Box::new(&bytes[..]),
                Some("zlib") => Box::new(ZlibDecoder::new(&bytes[..])),
                Some("gzip") => Box::new(GzDecoder::new(&bytes[..])),
                Some(other) => {
                    return Err(format!(
                        "`{other}` compression is not read; set the map's tile layer format to CSV, zlib or gzip"
                    ));
                }
            };
            io::copy(&mut unpacked.take(expected * 4 + 4), &mut io::sink())
                .map_err(|error| damaged(&error))?
                / 4
        }
        _ => {
            return Err(
                "this encoding is not read; set the map's tile layer format to CSV, zlib or gzip"
                    .to_owned(),
            );
        }
    };
    match found.cmp(&expected) {
        std::cmp::Ordering::Equal => Ok(()),
        std::cmp::Ordering::Less => Err(format!(
            "the layer has {found} tiles, but its size needs {expected}"
        )),
        std::cmp::Ordering::Greater => Err(format!(
            "the layer has more than the {expected} tiles that its size needs"
        )),
    }
}
