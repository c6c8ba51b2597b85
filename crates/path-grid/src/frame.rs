//! Where the cells lie in the world, and how they are numbered.

use std::ops::Range;

use glam::{DVec2, UVec2, Vec2};
use path_core::{MAX_COORDINATE, impl_state_hash};

use crate::error::{FURTHEST_CELL, SMALLEST_CELL};
use crate::{GridError, MAX_CELLS, MAX_SIDE};

/// A column and a row, which may be outside the grid.
pub(crate) type Spot = [i32; 2];

/// Cells are numbered row by row, from the lowest x and y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub(crate) origin: Vec2,
    pub(crate) side: f32,
    pub(crate) columns: i32,
    pub(crate) rows: i32,
}

impl_state_hash!(Frame {
    origin,
    side,
    columns,
    rows
});

impl Frame {
    pub(crate) fn new(columns: u64, rows: u64) -> Result<Self, GridError> {
        let fits = |count: u64| (1..=u64::from(MAX_SIDE)).contains(&count);
        if !(fits(columns) && fits(rows) && columns * rows <= u64::from(MAX_CELLS)) {
            return Err(GridError::BadSize { columns, rows });
        }
        Ok(Self {
            origin: Vec2::ZERO,
            side: 1.0,
            columns: columns as i32,
            rows: rows as i32,
        })
    }

    pub(crate) fn placed(self, origin: Vec2, side: f32) -> Result<Self, GridError> {
        if !(SMALLEST_CELL..=f32::MAX).contains(&side) {
            return Err(GridError::BadCellSide { side });
        }
        let placed = Self {
            origin: origin + 0.0,
            side,
            ..self
        };
        let limit = Vec2::splat((side * FURTHEST_CELL).min(MAX_COORDINATE));
        let is_far = |corner: &Vec2| !corner.abs().cmple(limit).all();
        match [origin, placed.far_corner()].into_iter().find(is_far) {
            Some(corner) => Err(GridError::BadPlace { corner }),
            None => Ok(placed),
        }
    }

    #[inline]
    pub(crate) fn size(&self) -> UVec2 {
        UVec2::new(self.columns as u32, self.rows as u32)
    }

    pub(crate) fn len(&self) -> usize {
        (self.columns * self.rows) as usize
    }

    #[inline]
    pub(crate) fn far_corner(&self) -> Vec2 {
        self.origin + Vec2::new(self.columns as f32, self.rows as f32) * self.side
    }

    #[inline]
    pub(crate) fn has(&self, [column, row]: Spot) -> bool {
        (column as u32) < self.columns as u32 && (row as u32) < self.rows as u32
    }

    #[inline]
    pub(crate) fn index(&self, [column, row]: Spot) -> usize {
        (row * self.columns + column) as usize
    }

    pub(crate) fn index_of(&self, cell: UVec2) -> Result<usize, GridError> {
        let (spot, size) = (cell.to_array().map(u32::cast_signed), self.size());
        (self.has(spot).then(|| self.index(spot))).ok_or(GridError::NoSuchCell { cell, size })
    }

    #[inline]
    pub(crate) fn spot(&self, index: usize) -> Spot {
        [index as i32 % self.columns, index as i32 / self.columns]
    }

    /// The cell that holds a point. A cell has its lower edges, and not its upper ones.
    #[inline]
    pub(crate) fn spot_at(&self, point: Vec2) -> Option<Spot> {
        let place = (point - self.origin) / self.side;
        let spot = [place.x as i32, place.y as i32];
        (place.x >= 0.0 && place.y >= 0.0 && self.has(spot)).then_some(spot)
    }

    /// The cell that is nearest to a point.
    pub(crate) fn spot_near(&self, point: Vec2) -> Spot {
        let place = (point - self.origin) / self.side;
        [
            (place.x as i32).clamp(0, self.columns - 1),
            (place.y as i32).clamp(0, self.rows - 1),
        ]
    }

    #[inline]
    pub(crate) fn centre(&self, [column, row]: Spot) -> Vec2 {
        self.origin + (Vec2::new(column as f32, row as f32) + 0.5) * self.side
    }

    /// A point, counted in cells from the origin.
    #[inline]
    pub(crate) fn in_cells(&self, point: Vec2) -> DVec2 {
        (point.as_dvec2() - self.origin.as_dvec2()) / f64::from(self.side)
    }

    #[inline]
    pub(crate) fn in_world(&self, place: DVec2) -> Vec2 {
        (place * f64::from(self.side) + self.origin.as_dvec2()).as_vec2()
    }

    pub(crate) fn whole(&self) -> Window {
        Window {
            columns: 0..self.columns,
            rows: 0..self.rows,
        }
    }

    /// The cells within so many columns and rows of one.
    pub(crate) fn around(&self, [column, row]: Spot, reach: i32) -> Window {
        let near = |middle: i32, end: i32| (middle - reach).max(0)..(middle + reach + 1).min(end);
        Window {
            columns: near(column, self.columns),
            rows: near(row, self.rows),
        }
    }
}

/// A box of cells.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub(crate) columns: Range<i32>,
    pub(crate) rows: Range<i32>,
}

impl Window {
    #[inline]
    pub(crate) fn spots(self) -> impl Iterator<Item = Spot> {
        (self.rows).flat_map(move |row| self.columns.clone().map(move |column| [column, row]))
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.columns.len() * self.rows.len()
    }
}
