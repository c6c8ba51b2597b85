//! The cells of one class of size, and the runs of memory that a box of them covers.
//!
//! A cell's key is (row x stride + column) mod the number of cells. So the world has no bounds,
//! memory follows the count, and cells side by side in a row are one run.

use std::ops::Range;

use ecs_motion::Vec2;

use super::survey::Survey;

/// Covers the rounding in a test of distance, as a factor.
pub(crate) const MARGIN: f32 = 1.00001;
/// The square of a shorter distance may round to zero.
pub(crate) const TINY: f32 = 1e-18;
/// A body and those that it touches in the next row then never share a key by wrapping.
const LEAST_STRIDE: u32 = 8;
const LEAST_CELLS: u32 = 4 * LEAST_STRIDE;
/// A cell's height over its width. Each row costs a look-up, and a wider run hardly more.
const ASPECT: f64 = 2.0;

/// Bodies of about one size, and how they are sorted into cells.
#[derive(Clone, Debug)]
pub(crate) struct Class {
    pub(crate) survey: Survey,
    /// The key of its first cell, among those of all classes.
    pub(super) first: u32,
    /// A power of two.
    pub(super) cells: u32,
    pub(super) stride: u32,
    /// How many columns apart two that touch can be. It is one row.
    pub(super) span: u32,
    /// The root of a cell's area, as it was asked for.
    pub(super) side: f64,
    /// Cells in a unit, across and up.
    pub(super) scale: [f64; 2],
}

impl Class {
    /// With about one body in a cell, if they are evenly spread.
    pub(super) fn new(survey: Survey, first: u32) -> Self {
        let (size, count) = (
            (survey.max - survey.min).as_dvec2(),
            f64::from(survey.count),
        );
        let side = (size.x * size.y / count).sqrt();
        let mut class = Self {
            first,
            cells: (survey.count + survey.count / 4)
                .max(LEAST_CELLS)
                .next_power_of_two(),
            stride: 0,
            span: 0,
            side: 0.0,
            scale: [0.0; 2],
            survey,
        };
        class.resize(side.max(size.max_element() / count));
        class
    }

    /// Gives a cell the area of a square with this side, or as little more as the bodies need.
    pub(super) fn resize(&mut self, side: f64) {
        let diameter = 2.0 * f64::from(self.radius()) * f64::from(MARGIN) + f64::from(TINY);
        let height = (side * ASPECT.sqrt()).max(diameter);
        let width = (side * side / height).max(diameter / 2.0);
        (self.side, self.scale) = (side, [1.0 / width, 1.0 / height]);
        self.span = if width < diameter { 2 } else { 1 };

        let (low, high) = (self.cell(self.survey.min), self.cell(self.survey.max));
        let [columns, rows] = [high[0] - low[0] + 1, high[1] - low[1] + 1];
        let fits = columns.saturating_mul(rows) <= self.cells.into();
        // An odd stride spreads a column of cells over all keys.
        let stride = if fits {
            columns as u32
        } else {
            (2 * self.cells).isqrt() | 1
        };
        self.stride = stride.clamp(LEAST_STRIDE, self.cells / 4);
    }

    /// That of its largest body.
    #[inline(always)]
    pub(crate) fn radius(&self) -> f32 {
        *self.survey.radii.end()
    }

    /// A cell's height.
    pub(super) fn height(&self) -> f32 {
        (1.0 / self.scale[1]) as f32
    }

    /// A point's column and row, from an origin that does not matter. They are worked out in f64,
    /// so that two bodies that touch are in neighbouring rows however far out they are.
    #[inline(always)]
    fn cell(&self, point: Vec2) -> [u64; 2] {
        [
            line_of(point.x, self.scale[0]),
            line_of(point.y, self.scale[1]),
        ]
    }

    /// The key of the cell that a point is in.
    #[inline(always)]
    pub(super) fn key(&self, point: Vec2) -> u32 {
        self.first + self.wrap(self.cell(point))
    }

    #[inline(always)]
    fn wrap(&self, [column, row]: [u64; 2]) -> u32 {
        ((row as u32).wrapping_mul(self.stride)).wrapping_add(column as u32) & (self.cells - 1)
    }

    /// The runs that hold, once each, all bodies within `radius` of a box.
    #[inline(always)]
    pub(crate) fn runs(&self, min: Vec2, max: Vec2, radius: f32) -> Runs {
        let reach = (radius + self.radius()) * MARGIN + TINY;
        // No NaN gets here, and these compile to one instruction where `max` takes three.
        let (min, max, survey) = (min - reach, max + reach, &self.survey);
        let min = Vec2::select(min.cmplt(survey.min), survey.min, min);
        let max = Vec2::select(max.cmpgt(survey.max), survey.max, max);
        if min.cmpgt(max).any() {
            return Runs::default();
        }
        let (low, high) = (self.cell(min), self.cell(max));
        let (columns, more_rows) = (high[0] - low[0] + 1, high[1] - low[1]);
        let whole = more_rows.min(self.cells.into()) * u64::from(self.stride) + columns;
        let is_one = columns >= self.stride.into() || whole > self.cells.into();
        Runs {
            key: self.wrap(low),
            rows: if is_one { 1 } else { more_rows as u32 + 1 },
            columns: if is_one {
                whole.min(self.cells.into())
            } else {
                columns
            } as u32,
            wrapped: 0,
        }
    }
}

/// Rounds to a whole number of cells by adding a number so large that no fraction is left.
#[inline(always)]
fn line_of(coordinate: f32, scale: f64) -> u64 {
    const MOST: f64 = (1_u64 << 50) as f64;
    const WHOLE: f64 = (3_u64 << 51) as f64;
    let cells = f64::from(coordinate) * scale;
    let cells = if cells < MOST { cells } else { MOST };
    (if cells > -MOST { cells } else { -MOST } + WHOLE).to_bits()
}

/// Rows of cells that are still to be visited.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Runs {
    /// The first cell of the next row, within the class.
    pub(super) key: u32,
    pub(crate) rows: u32,
    pub(super) columns: u32,
    /// How many cells of the last row lay beyond the last key, and so from the first on.
    pub(super) wrapped: u32,
}

impl Runs {
    /// The slots of the next run.
    #[inline(always)]
    pub(crate) fn next(&mut self, class: &Class, starts: &[u32]) -> Option<Range<u32>> {
        let slot = |key: u32| starts[(class.first + key) as usize];
        if self.wrapped > 0 {
            return Some(slot(0)..slot(std::mem::take(&mut self.wrapped)));
        }
        self.rows = self.rows.checked_sub(1)?;
        let (key, end) = (self.key, self.key + self.columns);
        self.key = (key + class.stride) & (class.cells - 1);
        self.wrapped = end.saturating_sub(class.cells);
        Some(slot(key)..slot(end - self.wrapped))
    }

    /// Passes over so many rows.
    #[inline(always)]
    pub(crate) fn skip(&mut self, class: &Class, rows: u32) {
        self.key = self.key.wrapping_add(rows.wrapping_mul(class.stride)) & (class.cells - 1);
        self.rows = self.rows.saturating_sub(rows);
    }
}
