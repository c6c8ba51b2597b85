//! The grids that were read from a level file.

use std::path::PathBuf;

use path_core::Vec2;
use path_core::glam::UVec2;
use path_grid::{Grid, GridError, Ground};

use crate::level::Labels;

/// The grids of a level file. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelGrids {
    pub(crate) grids: Vec<LevelGrid>,
    pub(crate) warnings: Vec<String>,
    pub(crate) linked_files: Vec<PathBuf>,
}

impl LevelGrids {
    /// Every grid, in the file's order.
    pub fn grids(&self) -> &[LevelGrid] {
        &self.grids
    }

    /// The grids whose name, id, class or group is exactly `text`, in the file's order. Where levels
    /// have layers of one name, `Cave/Walls` names the level too.
    pub fn select<'a>(&'a self, text: &str) -> impl Iterator<Item = &'a LevelGrid> {
        self.grids.iter().filter(move |grid| {
            let group = (text.strip_suffix(grid.name())).and_then(|rest| rest.strip_suffix('/'));
            grid.labels.matches(text) || group.is_some_and(|group| grid.labels.matches(group))
        })
    }

    /// What was passed over or assumed. Show these to whoever made the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The level files that were read with it.
    pub fn linked_files(&self) -> &[PathBuf] {
        &self.linked_files
    }
}

/// One grid of a level, in the same units and axes as its paths.
///
/// Each cell has a value: a tile's global id, an IntGrid's value, or 1 for a wall of a Moving AI
/// map. A cell is **marked** if that is not 0.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelGrid {
    pub(crate) labels: Labels,
    pub(crate) size: UVec2,
    pub(crate) cell_side: f32,
    pub(crate) origin: Vec2,
    pub(crate) values: Vec<u32>,
}

impl LevelGrid {
    /// The layer's name, or else `grid 3` for the third. For a Moving AI map it is the file's stem.
    pub fn name(&self) -> &str {
        &self.labels.name
    }

    /// The layer's id.
    pub fn id(&self) -> Option<&str> {
        Some(self.labels.id.as_str()).filter(|id| !id.is_empty())
    }

    /// The name of the innermost group or level that holds it.
    pub fn group(&self) -> Option<&str> {
        self.labels.layers.last().map(AsRef::as_ref)
    }

    /// The layer's class.
    pub fn class(&self) -> Option<&str> {
        self.labels.classes.first().map(String::as_str)
    }

    /// Its columns and rows.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The side of a cell.
    pub fn cell_side(&self) -> f32 {
        self.cell_side
    }

    /// The corner of cell (0, 0), at the lowest x and y.
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// Each cell's value, row by row from the lowest y.
    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// A grid whose marked cells are solid, and whose others are free.
    ///
    /// # Errors
    /// As for [`to_grid_with`](Self::to_grid_with).
    pub fn to_grid(&self) -> Result<Grid, GridError> {
        self.to_grid_with(|value| {
            if value == 0 {
                Ground::FREE
            } else {
                Ground::SOLID
            }
        })
    }

    /// A grid with the ground that a function gives for each value.
    ///
    /// # Errors
    /// If it lies too far from (0, 0) for [`Grid::placed`].
    pub fn to_grid_with(&self, mut ground: impl FnMut(u32) -> Ground) -> Result<Grid, GridError> {
        let of_cell = |cell: UVec2| ground(self.values[(cell.y * self.size.x + cell.x) as usize]);
        Grid::from_fn(self.size.x, self.size.y, of_cell)?.placed(self.origin, self.cell_side)
    }
}
