//! Reads the IntGrid layers of an LDtk project.

use std::path::Path;
use std::sync::Arc;

use path_core::glam::DVec2;
use serde::Deserialize;

use super::project::{self, Visitor};
use crate::grid_draft::{GridDraft, Layout, fill_exactly};
use crate::level::Labels;
use crate::{ImportError, LevelGrids};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    iid: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    columns: u64,
    #[serde(rename = "__cHei")]
    rows: u64,
    #[serde(rename = "__gridSize")]
    cell_side: u32,
    #[serde(rename = "__pxTotalOffsetX")]
    total_offset_x: Option<f64>,
    #[serde(rename = "__pxTotalOffsetY")]
    total_offset_y: Option<f64>,
    px_offset_x: f64,
    px_offset_y: f64,
    int_grid_csv: Option<Vec<u32>>,
    /// Before LDtk 0.8 there was only this list of the marked cells.
    int_grid: Option<Vec<Mark>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mark {
    coord_id: usize,
    /// It counts from 0, where today's values count from 1.
    v: i32,
}

struct Reader(GridDraft);

pub(crate) fn read_grids(text: &str, file: Option<&Path>) -> Result<LevelGrids, ImportError> {
    let mut reader = Reader(GridDraft::default());
    let linked_files = project::walk(text, file, &mut reader)?;
    Ok(LevelGrids {
        linked_files,
        ..reader.0.finish()?
    })
}

impl Visitor for Reader {
    type Layer<'a> = Layer;

    fn visit(
        &mut self,
        layer: &Layer,
        areas: &[Arc<str>],
        origin: DVec2,
    ) -> Result<(), ImportError> {
        if layer.kind != "IntGrid" {
            return Ok(());
        }
        let labels = Labels {
            name: layer.name.clone(),
            id: layer.iid.clone(),
            layers: areas.to_vec(),
            ..Labels::default()
        };
        let offset = project::offset(
            [layer.total_offset_x, layer.total_offset_y],
            [layer.px_offset_x, layer.px_offset_y],
        );
        let layout = Layout {
            size: [layer.columns, layer.rows],
            tile: [layer.cell_side; 2],
            origin: origin + offset,
        };
        self.0
            .add(labels, layout, |cells| match &layer.int_grid_csv {
                Some(values) => fill_exactly(cells, values.iter().copied().map(Ok)),
                None => layer
                    .int_grid
                    .iter()
                    .flatten()
                    .try_for_each(|&Mark { coord_id, v }| {
                        let cell = (cells.get_mut(coord_id))
                            .ok_or_else(|| format!("it has no cell {coord_id}"))?;
                        *cell = 1_u32.saturating_add_signed(v);
                        Ok(())
                    }),
            })
    }
}
