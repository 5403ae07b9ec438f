//! The tiles of a layer, in each of Tiled's encodings.

use std::io::Read;

use affect_load::Diagnostic;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::element::Element;
use crate::level::check_size;

/// A box of a layer's cells, which is all of them unless the map is infinite.
pub(super) struct Chunk<'e> {
    pub(super) corner: [i32; 2],
    pub(super) size: [usize; 2],
    holder: &'e Element<'e>,
    /// What names the encoding.
    data: &'e Element<'e>,
}

pub(super) fn size(element: &Element<'_>) -> Result<[usize; 2], Diagnostic> {
    let [width, height] = [
        element.whole("width")?.unwrap_or(0),
        element.whole("height")?.unwrap_or(0),
    ];
    check_size(width, height, None).map_err(|message| element.fault(message))?;
    Ok([width, height])
}

pub(super) fn chunks<'e>(
    layer: &'e Element<'e>,
    is_infinite: bool,
) -> Result<Vec<Chunk<'e>>, Diagnostic> {
    const FARTHEST: f64 = (1 << 24) as f64;
    // JSON has it all in the layer itself.
    let data = layer.all("data").next().unwrap_or(layer);
    if data.all("chunk").next().is_none() {
        let is_empty = data.text.trim().is_empty() && (is_infinite || data.name == "layer");
        return if is_empty {
            Ok(Vec::new())
        } else {
            Ok(vec![Chunk {
                corner: [0; 2],
                size: size(layer)?,
                holder: data,
                data,
            }])
        };
    }
    let chunk = |holder: &'e Element<'e>| match holder.pair(["x", "y"])? {
        corner if corner.iter().any(|along| along.abs() > FARTHEST) => Err(holder.fault(
            format_args!("the limit is {FARTHEST} cells from the origin"),
        )),
        corner => Ok(Chunk {
            corner: corner.map(|along| along as i32),
            size: size(holder)?,
            holder,
            data,
        }),
    };
    data.all("chunk").map(chunk).collect()
}

impl Chunk<'_> {
    /// Each cell's global id with its flips, row by row.
    pub(super) fn tiles(&self) -> Result<Vec<u32>, Diagnostic> {
        let (text, expected) = (self.holder.text.trim(), self.size[0] * self.size[1]);
        let tiles = match self.data.get("encoding") {
            None | Some("csv") => {
                let each = text.split_terminator(',').take(expected + 1).map(str::trim);
                each.map(|tile| {
                    tile.parse()
                        .map_err(|_| format!("`{tile:.20}` is no tile's number"))
                })
                .collect()
            }
            Some("base64") => unpack(text, self.data.get("compression"), expected + 1)
                .map_err(|error| format!("the layer's data cannot be read: {error}")),
            Some(other) => Err(format!("Tiled has no encoding `{other:.20}`")),
        };
        let tiles: Vec<u32> = tiles.map_err(|message| self.holder.fault(message))?;
        match tiles.len() {
            found if found < expected => Err(self.holder.fault(format_args!(
                "the layer has {found} tiles, but its size needs {expected}"
            ))),
            found if found > expected => Err(self.holder.fault(format_args!(
                "the layer has more than the {expected} tiles that its size needs"
            ))),
            _ => Ok(tiles),
        }
    }
}

fn unpack(
    text: &str,
    compression: Option<&str>,
    most: usize,
) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let packed = STANDARD.decode(Vec::from_iter(
        text.bytes().filter(|byte| !byte.is_ascii_whitespace()),
    ))?;
    let unpacked: Box<dyn Read> = match compression {
        None => Box::new(&packed[..]),
        Some("zlib") => Box::new(ZlibDecoder::new(&packed[..])),
        Some("gzip") => Box::new(GzDecoder::new(&packed[..])),
        Some("zstd") => Box::new(StreamingDecoder::new(&packed[..])?),
        Some(other) => return Err(format!("Tiled has no compression `{other:.20}`").into()),
    };
    let mut bytes = Vec::new();
    unpacked.take(4 * most as u64).read_to_end(&mut bytes)?;
    Ok(bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u32::from_le_bytes)
        .collect())
}
