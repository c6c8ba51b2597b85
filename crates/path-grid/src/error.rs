//! The limits on a grid, and why a call was refused.

use glam::{UVec2, Vec2};

/// The most cells in a grid, which 4,096 x 4,096 has.
pub const MAX_CELLS: u32 = 1 << 24;
/// The most columns, and the most rows.
pub const MAX_SIDE: u32 = 1 << 14;
/// So many cells from (0, 0), an f32 still tells a hundredth of a cell.
pub(crate) const FURTHEST_CELL: f32 = 100_000.0;
/// The cost from which a way is too long, in cells.
pub(crate) const LONGEST_WAY: u32 = 4_000_000;
/// The side of the smallest cell.
pub(crate) const SMALLEST_CELL: f32 = 1e-6;

/// Why a call was refused. Nothing has changed then.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// It has no cells, or is past [`MAX_SIDE`] or [`MAX_CELLS`].
    #[error(
        "a grid must have 1 to {MAX_SIDE} columns and rows, and at most {MAX_CELLS} cells, not {columns} x {rows}"
    )]
    #[non_exhaustive]
    BadSize {
        /// The columns asked for.
        columns: u64,
        /// The rows asked for.
        rows: u64,
    },
    /// A cell's side is under 1e-6, or not finite.
    #[error("a cell's side must be a finite number of at least {SMALLEST_CELL:e}, not {side}")]
    #[non_exhaustive]
    BadCellSide {
        /// The side given.
        side: f32,
    },
    /// A corner is more than 100,000 cells from (0, 0), or past the limit for a path's points.
    #[error(
        "a grid must lie within {FURTHEST_CELL} cells and {:e} units of (0, 0), and this one has a corner at {corner}",
        path_core::MAX_COORDINATE
    )]
    #[non_exhaustive]
    BadPlace {
        /// That corner.
        corner: Vec2,
    },
    /// A row of text is longer or shorter than the first.
    #[error("row {row} has {cells} cells, where row 0 has {expected}")]
    #[non_exhaustive]
    UnequalRows {
        /// The row, counted from 0.
        row: usize,
        /// Its length.
        cells: usize,
        /// The first row's.
        expected: usize,
    },
    /// A row of text has a character that stands for no ground.
    #[error(
        "row {row} has {symbol:?} in column {column}: use '.' for free, '#' for solid, or '2' to '9' for a cost"
    )]
    #[non_exhaustive]
    BadSymbol {
        /// The character.
        symbol: char,
        /// Its column, counted from 0.
        column: usize,
        /// Its row.
        row: usize,
    },
    /// A cell is named that the grid does not have.
    #[error("there is no cell {cell} in a grid of {} x {}", size.x, size.y)]
    #[non_exhaustive]
    NoSuchCell {
        /// Its column and row.
        cell: UVec2,
        /// The grid's columns and rows.
        size: UVec2,
    },
    /// A field was removed, or is another grid's.
    #[error("the grid has no such field")]
    NoSuchField,
    /// A way would cost as much as 4 million plain cells, or more.
    #[error("a way would cost {LONGEST_WAY} cells or more, which is past the limit")]
    TooLong,
    /// An end of a way is outside the grid.
    #[error("{point} is outside the grid")]
    #[non_exhaustive]
    Outside {
        /// That end.
        point: Vec2,
    },
    /// An end of a way is in a wall, or so near one that the body does not fit.
    #[error("there is no way: a wall leaves no room at {point}")]
    #[non_exhaustive]
    NoRoom {
        /// That end.
        point: Vec2,
    },
    /// Walls part the two ends of a way.
    #[error("there is no way from {from} to {to}")]
    #[non_exhaustive]
    NoWay {
        /// Its start.
        from: Vec2,
        /// Its end.
        to: Vec2,
    },
}

/// Passes on a finite point, and panics at the caller on any other.
#[inline]
#[track_caller]
pub(crate) fn finite(point: impl Into<Vec2>, what: &str) -> Vec2 {
    match point.into() {
        point if point.is_finite() => point,
        point => panic!("{what} must be finite, not {point}"),
    }
}

/// The same for a radius, which must also be at least 0.
#[inline]
#[track_caller]
pub(crate) fn check_radius(radius: f32) -> f32 {
    let is_usable = (0.0..=f32::MAX).contains(&radius);
    assert!(
        is_usable,
        "a radius must be finite and at least 0, not {radius}"
    );
    radius.abs()
}
