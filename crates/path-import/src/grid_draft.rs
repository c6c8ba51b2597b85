//! A level's grids while they are being read: where every reader's are checked and counted.

use path_core::glam::{DVec2, UVec2};
use path_grid::Grid;

use crate::error::quote;
use crate::level::Labels;
use crate::warnings::Warnings;
use crate::{ErrorKind, ImportError, LevelGrid, LevelGrids, limits};

/// Where a layer's tiles lie.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// Columns and rows.
    pub(crate) size: [u64; 2],
    /// A tile's width and height.
    pub(crate) tile: [u32; 2],
    pub(crate) origin: DVec2,
}

#[derive(Default)]
pub(crate) struct GridDraft {
    grids: Vec<LevelGrid>,
    cells: usize,
    label_bytes: usize,
    warnings: Warnings,
}

impl GridDraft {
    /// Checks a grid against the limits, and only then has `fill` write the value of each tile.
    /// That gives the cause if it fails. Tiles that are not square are split into cells that are.
    pub(crate) fn add(
        &mut self,
        labels: Labels,
        layout: Layout,
        fill: impl FnOnce(&mut [u32]) -> Result<(), String>,
    ) -> Result<(), ImportError> {
        let labels = self.label(labels)?;
        let malformed =
            |cause: &str| ImportError::malformed(format!("grid {}: {cause}", quote(&labels.name)));
        if layout.tile.contains(&0) {
            return Err(malformed("its tiles have no width or no height"));
        }
        let side = common_divisor(layout.tile[0], layout.tile[1]);
        let split = UVec2::from(layout.tile) / side;
        let [columns, rows] =
            [0, 1].map(|axis| layout.size[axis].saturating_mul(split[axis].into()));
        Grid::check_size(columns, rows).map_err(|error| {
            ImportError::new(ErrorKind::BadGrid {
                name: labels.name.clone(),
                error,
            })
        })?;
        self.cells += (columns * rows) as usize;
        limits::CELLS.check(self.cells)?;

        let size = UVec2::new(columns as u32, rows as u32);
        let mut values = vec![0; (size / split).element_product() as usize];
        fill(&mut values).map_err(|cause| malformed(&cause))?;
        if split != UVec2::ONE {
            let [width, height] = layout.tile;
            self.warnings.add(format!(
                "tiles of {width} x {height} are not square, so each becomes {} x {} cells",
                split.x, split.y
            ));
            let tile =
                |cell: u32| cell / size.x / split.y * (size.x / split.x) + cell % size.x / split.x;
            values = (0..size.element_product())
                .map(|cell| values[tile(cell) as usize])
                .collect();
        }
        self.grids.push(LevelGrid {
            labels,
            size,
            cell_side: side as f32,
            origin: layout.origin.as_vec2(),
            values,
        });
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<LevelGrids, ImportError> {
        if self.grids.is_empty() {
            return Err(ImportError::new(ErrorKind::NoGrids));
        }
        Ok(LevelGrids {
            grids: self.grids,
            warnings: self.warnings.into_list(),
            linked_files: Vec::new(),
        })
    }

    fn label(&mut self, mut labels: Labels) -> Result<Labels, ImportError> {
        labels.drop_empty();
        if labels.name.is_empty() {
            labels.name = format!("grid {}", self.grids.len() + 1);
        }
        self.label_bytes += labels.size();
        limits::LABEL_BYTES.check(self.label_bytes)?;
        limits::GRIDS.check(self.grids.len() + 1)?;
        Ok(labels)
    }
}

/// Fills `tiles` with values, of which there must be just as many.
pub(crate) fn fill_exactly(
    tiles: &mut [u32],
    mut values: impl Iterator<Item = Result<u32, String>>,
) -> Result<(), String> {
    let count = tiles.len();
    for (done, tile) in tiles.iter_mut().enumerate() {
        *tile = values
            .next()
            .ok_or_else(|| format!("its data ends after {done} of its {count} cells"))??;
    }
    values.next().map_or(Ok(()), |_| {
        Err(format!("its data has more than its {count} cells"))
    })
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
