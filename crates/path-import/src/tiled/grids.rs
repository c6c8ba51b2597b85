//! Reads the tile layers of a Tiled map.

use std::sync::Arc;

use path_core::glam::DVec2;

use super::is_xml;
use super::tile_data::decode;
use super::tile_model::{Layer, Map};
use super::view::View;
use crate::grid_draft::{GridDraft, Layout};
use crate::level::Labels;
use crate::{ErrorKind, ImportError, LevelGrids, json, xml};

struct Reader {
    draft: GridDraft,
    tile: [u32; 2],
    view: View,
    /// The corners of the box around all chunks, in tiles. Every layer of an infinite map covers it.
    extent: Option<[DVec2; 2]>,
    groups: Vec<Arc<str>>,
}

pub(crate) fn read_grids(text: &str) -> Result<LevelGrids, ImportError> {
    if is_xml(text) {
        read_map(&Map::from_xml(xml::parse(text, "map")?.root_element())?)
    } else {
        read_map(&json::parse(text, "Tiled map")?)
    }
}

fn read_map(map: &Map<'_>) -> Result<LevelGrids, ImportError> {
    let is = |shape: &&str| {
        map.orientation
            .as_ref()
            .is_some_and(|own| own.eq_ignore_ascii_case(shape))
    };
    if let Some(shape) = ["hexagonal", "staggered"].into_iter().find(is) {
        return Err(ImportError::new(ErrorKind::NotSquare { shape }));
    }
    // On both axes of an isometric map, objects are placed in tile heights.
    let width = if is(&"isometric") {
        map.tileheight
    } else {
        map.tilewidth
    };
    let mut reader = Reader {
        draft: GridDraft::default(),
        tile: [width as u32, map.tileheight as u32],
        view: View::new(map.orientation.as_deref(), [map.tilewidth, map.tileheight]),
        extent: extent(&map.layers),
        groups: Vec::new(),
    };
    reader.layers(&map.layers, DVec2::ZERO)?;
    reader.draft.finish()
}

fn corners(chunk: &Layer<'_>) -> [DVec2; 2] {
    let first = DVec2::new(chunk.x, chunk.y).floor();
    [
        first,
        first
            + DVec2::new(chunk.width, chunk.height)
                .floor()
                .max(DVec2::ZERO),
    ]
}

fn extent(layers: &[Layer<'_>]) -> Option<[DVec2; 2]> {
    let boxes = (layers.iter()).flat_map(|layer| {
        layer
            .chunks
            .iter()
            .flatten()
            .map(corners)
            .chain(extent(&layer.layers))
    });
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

impl Reader {
    fn layers(&mut self, layers: &[Layer<'_>], offset: DVec2) -> Result<(), ImportError> {
        for layer in layers {
            let offset = offset + DVec2::new(layer.offsetx, layer.offsety);
            match (&layer.chunks, self.extent, layer.data) {
                (Some(chunks), Some(extent), _) => self.add(layer, offset, extent, |tiles| {
                    paste(layer, chunks, extent, tiles)
                })?,
                (None, _, Some(data)) => self.add(layer, offset, corners(layer), |tiles| {
                    decode(layer, data, tiles)
                })?,
                _ => {}
            }
            self.groups
                .push(layer.name.as_deref().unwrap_or_default().into());
            self.layers(&layer.layers, offset)?;
            self.groups.pop();
        }
        Ok(())
    }

    fn add(
        &mut self,
        layer: &Layer<'_>,
        offset: DVec2,
        [first, end]: [DVec2; 2],
        fill: impl FnOnce(&mut [u32]) -> Result<(), String>,
    ) -> Result<(), ImportError> {
        let labels = Labels {
            name: layer.name.clone().unwrap_or_default(),
            id: layer.id.map(|id| id.to_string()).unwrap_or_default(),
            layers: self.groups.clone(),
            classes: Vec::from_iter(layer.class.clone()),
            ..Labels::default()
        };
        let layout = Layout {
            size: (end - first).to_array().map(|count| count as u64),
            tile: self.tile,
            origin: self.view.to_axes(offset) + first * DVec2::from(self.tile.map(f64::from)),
        };
        self.draft.add(labels, layout, fill)
    }
}

/// Writes each chunk into its place among the tiles of the extent.
fn paste(
    layer: &Layer<'_>,
    chunks: &[Layer<'_>],
    [first, end]: [DVec2; 2],
    tiles: &mut [u32],
) -> Result<(), String> {
    let (columns, mut own, mut left) = ((end.x - first.x) as usize, Vec::new(), tiles.len());
    for chunk in chunks {
        let [from, to] = corners(chunk);
        let [[column, row], [width, height]] =
            [from - first, to - from].map(|tiles| tiles.to_array().map(|count| count as usize));
        left = left
            .checked_sub(width * height)
            .ok_or("its chunks overlap")?;
        own.resize(width * height, 0);
        decode(layer, chunk.data.ok_or("a chunk has no data")?, &mut own)?;
        for (line, row) in own.chunks(width.max(1)).zip(row..) {
            tiles[row * columns + column..][..width].copy_from_slice(line);
        }
    }
    Ok(())
}
