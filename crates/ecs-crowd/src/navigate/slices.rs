//! Navigators on slices.

use ecs_motion::{Direction, EventKind, Heading, Move2D, Pace, Position, Steering};
use fearless_simd::Level;
use path_grid::Grid;

use super::Navigate;
use crate::CrowdError;
use crate::error::{check_columns, check_dt};

/// The columns of bodies that navigate, for an engine that has no hecs world. Steer them before
/// the step that moves them.
///
/// ```
/// use ecs_crowd::{Grid, Navigate, Navigators};
/// use ecs_motion::{Direction, Move2D, Position};
///
/// let mut grid = Grid::new(1, 9)?;
/// let field = grid.add_field([[0.5, 8.5]], 0.0)?;
/// let (mut navigates, mut movers) = ([Navigate::new(field)], [Move2D::new()]);
/// let mut directions = [Direction::default()];
///
/// Navigators::new(&mut navigates, &[Position([0.5, 0.5].into())], &mut movers)
///     .with_directions(&mut directions)
///     .steer(&grid, 1.0 / 60.0, |row, event| println!("{row}: {event:?}"))?;
/// assert_eq!(directions[0], Direction::new([0.0, 1.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Navigators<'a> {
    pub(super) navigates: &'a mut [Navigate],
    pub(super) positions: &'a [Position],
    pub(super) movers: &'a mut [Move2D],
    pub(super) directions: Option<&'a mut [Direction]>,
    pub(super) steerings: Option<&'a mut [Steering]>,
    pub(super) headings: Option<&'a [Heading]>,
    pub(super) paces: Option<&'a [Pace]>,
}

impl<'a> Navigators<'a> {
    /// Give them their directions next, or their steerings, or both.
    pub fn new(
        navigates: &'a mut [Navigate],
        positions: &'a [Position],
        movers: &'a mut [Move2D],
    ) -> Self {
        Self {
            navigates,
            positions,
            movers,
            directions: None,
            steerings: None,
            headings: None,
            paces: None,
        }
    }

    /// With their directions. Leave them out if they follow the headings.
    pub fn with_directions(self, directions: &'a mut [Direction]) -> Self {
        Self {
            directions: Some(directions),
            ..self
        }
    }

    /// With their steerings, and the headings that those turn.
    pub fn with_steerings(self, steerings: &'a mut [Steering], headings: &'a [Heading]) -> Self {
        Self {
            steerings: Some(steerings),
            headings: Some(headings),
            ..self
        }
    }

    /// With the factors on the distance that they cover.
    pub fn with_paces(self, paces: &'a [Pace]) -> Self {
        Self {
            paces: Some(paces),
            ..self
        }
    }

    /// Steers them for a step of `dt`. Each event goes to `report` with its row, and its time is 0.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or the slices differ in length. Nothing changes then.
    pub fn steer(
        self,
        grid: &Grid,
        dt: f32,
        report: impl FnMut(usize, EventKind),
    ) -> Result<(), CrowdError> {
        let (dt, rows) = (check_dt(dt)?, self.navigates.len());
        check_columns(
            rows,
            &[
                ("Position", self.positions.len()),
                ("Move2D", self.movers.len()),
                (
                    "Direction",
                    self.directions.as_deref().map_or(rows, <[_]>::len),
                ),
                (
                    "Steering",
                    self.steerings.as_deref().map_or(rows, <[_]>::len),
                ),
                ("Heading", self.headings.map_or(rows, <[_]>::len)),
                ("Pace", self.paces.map_or(rows, <[_]>::len)),
            ],
        )?;
        self.run(Level::new(), grid, dt, report);
        Ok(())
    }
}
