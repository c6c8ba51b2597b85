//! Every way in which Tiled writes a layer's tiles.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::tile_model::{Data, Layer};
use super::tmx::children;
use crate::error::quote;
use crate::grid_draft::fill_exactly;

/// The bits of a tile that do not say how it is flipped or turned.
const ID: u32 = 0x0fff_ffff;

/// Writes the ids of a layer's tiles, or of one of its chunks. It gives the cause if it fails.
pub(super) fn decode(layer: &Layer<'_>, data: Data<'_>, tiles: &mut [u32]) -> Result<(), String> {
    let word = |word: &Option<String>| word.as_deref().unwrap_or_default().to_ascii_lowercase();
    let compression = word(&layer.compression);
    match (data, word(&layer.encoding).as_str()) {
        (Data::Json(raw), _) if raw.starts_with('[') => from_list(&raw[1..raw.len() - 1], tiles),
        (Data::Json(raw), _) => {
            let text: String =
                serde_json::from_str(raw).map_err(|_| "its data is neither a list nor text")?;
            from_base64(&text, &compression, tiles)
        }
        (Data::Xml(node), "") => fill_exactly(
            tiles,
            children(node, "tile").map(|tile| tile.attribute("gid").map_or(Ok(0), id)),
        ),
        (Data::Xml(node), encoding) => {
            let text: String = (node.children().filter(|child| child.is_text()))
                .filter_map(|child| child.text())
                .collect();
            match encoding {
                "csv" => from_list(&text, tiles),
                "base64" => from_base64(&text, &compression, tiles),
                _ => Err(format!(
                    "its encoding is {}, not csv or base64",
                    quote(encoding)
                )),
            }
        }
    }
}

fn id(text: &str) -> Result<u32, String> {
    (text.trim().parse().map(|tile: u32| tile & ID))
        .map_err(|_| format!("{} is not a tile's id", quote(text)))
}

fn from_list(text: &str, tiles: &mut [u32]) -> Result<(), String> {
    let items = text.split(|symbol: char| symbol == ',' || symbol.is_ascii_whitespace());
    fill_exactly(tiles, items.filter(|item| !item.is_empty()).map(id))
}

/// It inflates no further than one tile too many.
fn from_base64(text: &str, compression: &str, tiles: &mut [u32]) -> Result<(), String> {
    let text: String = text.split_ascii_whitespace().collect();
    let packed = (STANDARD.decode(text)).map_err(|error| format!("bad base64: {error}"))?;
    let bad = |error: &dyn std::fmt::Display| format!("bad {compression} data: {error}");
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(|error| bad(&error))?),
        _ => {
            return Err(format!(
                "its compression is {}, not gzip, zlib or zstd",
                quote(compression)
            ));
        }
    };
    let mut bytes = Vec::new();
    (reader
        .take(size_of_val(tiles) as u64 + 4)
        .read_to_end(&mut bytes))
    .map_err(|error| bad(&error))?;
    fill_exactly(
        tiles,
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&tile| Ok(u32::from_le_bytes(tile) & ID)),
    )
}
