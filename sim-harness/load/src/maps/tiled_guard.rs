//! Checks on Tiled's XML before the `tiled` crate reads it. That crate names no lines, sizes its
//! memory by the file's word, and panics on a layer with too few tiles.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};

use super::level::check_size;
use super::tiled_xml::{self, Element};
use crate::diagnostic::Diagnostic;
use crate::source::{Limit, Source};

/// The crate keeps 16 bytes for each.
const MOST_LAYER_TILES: u64 = 1 << 24;
const MOST_SET_TILES: u64 = 1 << 19;
const MOST_ELEMENTS: u64 = 1 << 19;
/// Pixels and positions up to this cannot overflow the crate's sums.
const FARTHEST: i64 = 1 << 24;

/// What a map and the files that it names have used up so far.
#[derive(Default)]
pub(crate) struct Guard {
    bytes: usize,
    elements: u64,
    layer_tiles: u64,
    set_tiles: u64,
}

impl Guard {
    pub(crate) fn admit(&mut self, source: &Source) -> Result<(), Diagnostic> {
        self.bytes += source.text.len();
        if self.bytes > Limit::Map.bytes() {
            return Err(source.fault(
                None,
                "the limit is 80 MiB for a map with its tilesets and templates",
            ));
        }
        tiled_xml::walk(source, |element, around| self.check(element, around))
    }

    fn check(&mut self, element: &Element<'_>, around: &[Element<'_>]) -> Result<(), String> {
        spend(
            &mut self.elements,
            1,
            MOST_ELEMENTS,
            "objects and other elements",
        )?;
        let is_infinite = || {
            let map = around.iter().find(|outer| outer.name() == b"map");
            map.is_some_and(|map| map.attribute("infinite").as_deref() == Some("1"))
        };
        match (element.name(), around.last()) {
            (b"map", _) => size(element).map(drop),
            (b"tileset", _)
                if element.attribute("source").is_none()
                    && element.attribute("tilecount").is_none() =>
            {
                Err(
                    "the tileset has no `tilecount`; open the map in a newer Tiled and save it"
                        .to_owned(),
                )
            }
            (b"tileset", _) => {
                let count = element.number("tilecount").unsigned_abs();
                spend(
                    &mut self.set_tiles,
                    count,
                    MOST_SET_TILES,
                    "tiles in all tilesets",
                )
            }
            (b"image", Some(set)) if set.name() == b"tileset" => check_image(element, set),
            (b"data", Some(layer)) if layer.name() == b"layer" && !is_infinite() => {
                let cells = size(layer)?.iter().product();
                self.spend_on_layer(cells)?;
                check_tiles(element, element, cells)
            }
            (b"chunk", Some(data)) => {
                let [width, height] = size(element)?;
                self.spend_on_layer(
                    kept(element.number("x"), width)? * kept(element.number("y"), height)?,
                )?;
                check_tiles(element, data, width * height)
            }
            _ => Ok(()),
        }
    }

    fn spend_on_layer(&mut self, tiles: u64) -> Result<(), String> {
        spend(
            &mut self.layer_tiles,
            tiles,
            MOST_LAYER_TILES,
            "cells in all layers of a Tiled map",
        )
    }
}

fn spend(spent: &mut u64, more: u64, most: u64, what: &str) -> Result<(), String> {
    *spent = spent.saturating_add(more);
    if *spent > most {
        return Err(format!("the limit is {most} {what}"));
    }
    Ok(())
}

fn size(element: &Element<'_>) -> Result<[u64; 2], String> {
    let sides = ["width", "height"].map(|name| element.number(name).max(0).unsigned_abs());
    let [width, height] = sides.map(|side| side.try_into().unwrap_or(usize::MAX));
    check_size(width, height, None).map(|()| sides)
}

/// How many cells the crate keeps along one side of a chunk, since it keeps whole blocks.
fn kept(start: i64, length: u64) -> Result<u64, String> {
    const BLOCK: u64 = tiled::ChunkData::WIDTH as u64;
    if !(-FARTHEST..=FARTHEST).contains(&start) {
        return Err(format!("the limit is {FARTHEST} cells from the origin"));
    }
    Ok((start.rem_euclid(BLOCK as i64).unsigned_abs() + length).next_multiple_of(BLOCK))
}

/// The crate works out a tileset's columns from these, unless they are given.
fn check_image(image: &Element<'_>, set: &Element<'_>) -> Result<(), String> {
    let [margin, spacing, tile] = ["margin", "spacing", "tilewidth"].map(|name| set.number(name));
    let width = image.number("width");
    let fits = margin <= width
        && [width, spacing, tile]
            .iter()
            .all(|pixels| (0..=FARTHEST).contains(pixels));
    if fits || set.attribute("columns").is_some() {
        return Ok(());
    }
    Err("the tileset's margin, spacing and tiles do not fit this image's `width`".to_owned())
}

/// Whether `holder` has `expected` tiles, in the encoding that `data` names.
fn check_tiles(holder: &Element<'_>, data: &Element<'_>, expected: u64) -> Result<(), String> {
    let text = holder.text.as_deref().unwrap_or_default().trim();
    let [encoding, compression] = ["encoding", "compression"].map(|name| data.attribute(name));
    let found = match (encoding.as_deref(), compression.as_deref()) {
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
