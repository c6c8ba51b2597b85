//! One shortest way, as points for a path.

mod search;
mod straighten;

use glam::Vec2;

use search::Search;
use straighten::{Stop, straighten};

use crate::error::{check_radius, finite};
use crate::frame::Spot;
use crate::lattice::{Fitting, Span};
use crate::{Grid, GridError};

/// Finds shortest ways over a grid. It owns scratch memory only, so keep it for the next.
///
/// ```
/// use path_core::PathSet;
/// use path_grid::{Grid, Wayfinder};
///
/// let grid = Grid::from_rows(&["....#", "###.#", "###.#", "###.."])?;
/// let (mut paths, mut finder) = (PathSet::new(), Wayfinder::new());
/// let id = paths.add(finder.find(&grid, [0.5, 0.5], [3.5, 3.5])?)?;
/// assert_eq!(paths.path(id).length(), 6.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Wayfinder {
    radius: f32,
    keeps_to_centres: bool,
    search: Search,
    nodes: Vec<Spot>,
    stops: Vec<Stop>,
    /// A wide body's moves, and the cells and the span that they are for.
    moves: Vec<u8>,
    moves_are_for: Option<(u64, i32, Span)>,
}

impl Wayfinder {
    /// For a point. Its ways are straightened: they cut across wherever a line is free and no dearer.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a body of this radius, which takes the same gaps as in a [`Field`](crate::Field).
    ///
    /// # Panics
    /// If it is negative or not finite.
    #[must_use]
    #[track_caller]
    pub fn with_radius(self, radius: f32) -> Self {
        Self {
            radius: check_radius(radius),
            ..self
        }
    }

    /// Its ways run from the centre of the first cell to that of the last, through neighbouring centres.
    #[must_use]
    pub fn unstraightened(self) -> Self {
        Self {
            keeps_to_centres: true,
            ..self
        }
    }

    /// The points of a shortest way. There are at least two, even if they are the same.
    ///
    /// # Errors
    /// If an end is outside the grid or has no room, or there is no way.
    ///
    /// # Panics
    /// On a point that is not finite.
    #[track_caller]
    pub fn find<'a>(
        &'a mut self,
        grid: &Grid,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
    ) -> Result<impl ExactSizeIterator<Item = Vec2> + Clone + 'a, GridError> {
        self.plan(
            grid,
            finite(from, "a way's start"),
            finite(to, "a way's end"),
        )?;
        Ok(self.stops.iter().map(|stop| stop.point))
    }

    fn plan(&mut self, grid: &Grid, from: Vec2, to: Vec2) -> Result<(), GridError> {
        let (land, span) = (grid.land(), Span::of(self.radius, &grid.frame));
        let seat = |point: Vec2| {
            grid.cell_at(point).ok_or(GridError::Outside { point })?;
            land.seat(span, point).ok_or(GridError::NoRoom { point })
        };
        let (ends, frame) = ([seat(from)?, seat(to)?], span.nodes(&grid.frame));
        self.fit(grid, span);
        self.search
            .run(&frame, land.lattice(&self.moves), ends, &mut self.nodes)?;
        if self.nodes.is_empty() {
            return Err(GridError::NoWay { from, to });
        }
        let stop = |point: Vec2, node: Spot| Stop {
            point,
            cost: grid.cells.costs[frame.index(node)],
        };
        self.stops.clear();
        self.stops.extend(
            self.nodes
                .iter()
                .map(|&node| stop(frame.centre(node), node)),
        );
        if !self.keeps_to_centres {
            self.stops.insert(0, stop(from, ends[0]));
            self.stops.push(stop(to, ends[1]));
            self.stops.dedup_by_key(|stop| stop.point);
            straighten(land.terrain(), self.radius * 0.9999, &mut self.stops);
        }
        self.stops.resize(self.stops.len().max(2), self.stops[0]);
        Ok(())
    }

    fn fit(&mut self, grid: &Grid, span: Span) {
        let wanted = (span != Span::ONE).then_some((grid.cells.checksum, grid.frame.columns, span));
        if std::mem::replace(&mut self.moves_are_for, wanted) != wanted {
            let moves =
                wanted.map(|_| Fitting::default().all_moves(&grid.frame, &grid.cells.costs, span));
            self.moves = moves.unwrap_or_default();
        }
    }
}
