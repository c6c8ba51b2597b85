//! The grid as a user sees it.

use std::fmt;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use path_core::{Bounds, StateHash, StateHasher};

use crate::cells::Cells;
use crate::edit::Scratch;
use crate::field::Plan;
use crate::frame::Frame;
use crate::lattice::Strides;
use crate::{GridError, Ground};

/// Square cells, each solid or free at a cost, and the [`Field`](crate::Field)s that lead over them.
///
/// A cell is named by its column and row, counted from the lowest x and y. A point is in world
/// units.
///
/// A clone shares all memory until one of the two changes, so a snapshot copies nothing. The state,
/// which `==` and the hash go by, is the cells and each field's goals and radius.
#[derive(Clone)]
pub struct Grid {
    pub(crate) frame: Frame,
    pub(crate) has_open_edge: bool,
    pub(crate) cells: Arc<Cells>,
    pub(crate) strides: Arc<Strides>,
    /// By id. A removed one leaves a gap, so that no id comes twice.
    pub(crate) plans: Arc<Vec<Option<Plan>>>,
    pub(crate) scratch: Scratch,
}

impl Grid {
    /// All free, with cells of side 1 from (0, 0).
    ///
    /// # Errors
    /// If it would have no cells, or pass [`MAX_SIDE`](crate::MAX_SIDE) or
    /// [`MAX_CELLS`](crate::MAX_CELLS). Nothing is allocated then.
    pub fn new(columns: u32, rows: u32) -> Result<Self, GridError> {
        Self::from_fn(columns, rows, |_| Ground::FREE)
    }

    /// With the ground that a function gives for each cell, row by row.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn from_fn(
        columns: u32,
        rows: u32,
        mut ground: impl FnMut(UVec2) -> Ground,
    ) -> Result<Self, GridError> {
        let frame = Frame::new(columns.into(), rows.into())?;
        let mut costs = Vec::with_capacity(frame.len());
        for row in 0..rows {
            costs.extend((0..columns).map(|column| ground(UVec2::new(column, row)).0));
        }
        Ok(Self::of(frame, costs))
    }

    /// No part of the API. It checks a size before anything is read or allocated for it.
    #[doc(hidden)]
    pub fn check_size(columns: u64, rows: u64) -> Result<(), GridError> {
        Frame::new(columns, rows).map(drop)
    }

    pub(crate) fn of(frame: Frame, costs: Vec<u8>) -> Self {
        Self {
            frame,
            has_open_edge: false,
            cells: Arc::new(Cells::new(&frame, costs)),
            strides: Arc::new(Strides::new(&frame)),
            plans: Arc::default(),
            scratch: Scratch::default(),
        }
    }

    /// With the lower corner of cell (0, 0) at `origin`, and cells of this side. Goals stay where
    /// they are in the world.
    ///
    /// # Errors
    /// If the side is under 1e-6 or not finite, or a corner of the grid is more than 100,000 cells
    /// from (0, 0), where positions are too coarse for walls.
    pub fn placed(mut self, origin: impl Into<Vec2>, cell_side: f32) -> Result<Self, GridError> {
        self.frame = self.frame.placed(origin.into(), cell_side)?;
        self.rebuild_fields()?;
        Ok(self)
    }

    /// Lets bodies leave. By default the grid's edge is a wall to those that are inside it.
    #[must_use]
    pub fn with_open_edge(mut self) -> Self {
        self.has_open_edge = true;
        self
    }

    /// Its columns and rows.
    pub fn size(&self) -> UVec2 {
        self.frame.size()
    }

    /// The side of a cell.
    #[inline]
    pub fn cell_side(&self) -> f32 {
        self.frame.side
    }

    /// The box that it covers.
    pub fn bounds(&self) -> Bounds {
        Bounds {
            min: self.frame.origin,
            max: self.frame.far_corner(),
        }
    }

    /// The cell that holds a point, if any does. A point on a border belongs to the upper cell.
    #[inline]
    pub fn cell_at(&self, point: impl Into<Vec2>) -> Option<UVec2> {
        Some(
            self.frame
                .spot_at(point.into())?
                .map(i32::cast_unsigned)
                .into(),
        )
    }

    /// The centre of a cell.
    pub fn center(&self, cell: impl Into<UVec2>) -> Vec2 {
        self.frame.origin + (cell.into().as_vec2() + 0.5) * self.frame.side
    }

    /// What a cell holds, if there is such a cell.
    #[inline]
    pub fn get(&self, cell: impl Into<UVec2>) -> Option<Ground> {
        Some(Ground(
            self.cells.costs[self.frame.index_of(cell.into()).ok()?],
        ))
    }

    /// What each cell holds, row by row.
    pub fn grounds(&self) -> impl ExactSizeIterator<Item = Ground> + Clone {
        self.cells.costs.iter().map(|&cost| Ground(cost))
    }

    /// Whether a point is in a solid cell.
    #[inline]
    pub fn is_solid_at(&self, point: impl Into<Vec2>) -> bool {
        (self.frame.spot_at(point.into()))
            .is_some_and(|spot| self.cells.costs[self.frame.index(spot)] == 0)
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (
            self.frame,
            self.has_open_edge,
            self.cells.checksum,
            &self.plans,
        ) == (
            other.frame,
            other.has_open_edge,
            other.cells.checksum,
            &other.plans,
        ) && (Arc::ptr_eq(&self.cells, &other.cells) || self.cells.costs == other.cells.costs)
    }
}

impl StateHash for Grid {
    fn hash_state(&self, hasher: &mut StateHasher) {
        (
            self.frame,
            self.has_open_edge,
            self.cells.checksum,
            &self.plans,
        )
            .hash_state(hasher);
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Grid"))
            .field("size", &self.size())
            .field("bounds", &self.bounds())
            .finish_non_exhaustive()
    }
}
