//! How bodies have moved in a step, as slices.

use ecs_motion::{Pace, Position, PreviousPosition, RowJump, Vec2};

use crate::check::{moment, place};
use crate::error::check_columns;
use crate::{Collider, CrowdError, Grid, Walls};

/// The columns of bodies that a step has just moved, for [`Separation`](crate::Separation),
/// [`Barriers`](crate::Barriers) and [`Hits`](crate::Hits). Each went straight from its previous position, but for its breaks.
#[derive(Debug)]
pub struct Moves<'a, Id = u64> {
    pub(crate) ids: &'a [Id],
    pub(crate) colliders: &'a [Collider],
    pub(crate) previous: &'a [PreviousPosition],
    pub(crate) positions: &'a mut [Position],
    pub(crate) breaks: &'a [Break],
    pub(crate) grid: Option<&'a Grid>,
    walls: &'a [Walls],
    pub(crate) paces: &'a [Pace],
}

impl<'a, Id> Moves<'a, Id> {
    /// With no breaks. No two bodies may have the same id.
    pub fn new(
        ids: &'a [Id],
        colliders: &'a [Collider],
        previous: &'a [PreviousPosition],
        positions: &'a mut [Position],
    ) -> Self {
        Self {
            ids,
            colliders,
            previous,
            positions,
            breaks: &[],
            grid: None,
            walls: &[],
            paces: &[],
        }
    }

    /// With these breaks. Those of one row must be in the order of their times.
    #[must_use]
    pub fn with_breaks(self, breaks: &'a [Break]) -> Self {
        Self { breaks, ..self }
    }

    /// Among the walls of a grid, through which no shot hits. `walls` says what the first rows do
    /// at them, and the rest slide.
    #[must_use]
    pub fn with_walls(self, grid: &'a Grid, walls: &'a [Walls]) -> Self {
        Self {
            grid: Some(grid),
            walls,
            ..self
        }
    }

    /// With the paces of the first rows. Separation pushes no body whose pace is 0.
    #[must_use]
    pub fn with_paces(self, paces: &'a [Pace]) -> Self {
        Self { paces, ..self }
    }

    #[inline]
    pub(crate) fn walls_of(&self, row: usize) -> Walls {
        self.walls.get(row).copied().unwrap_or_default()
    }

    /// Checks its columns, and one that has a component for each of the first rows.
    pub(crate) fn check(
        &self,
        component: &'static str,
        first_rows: usize,
    ) -> Result<(), CrowdError> {
        let rows = self.ids.len();
        check_columns(
            rows,
            &[
                ("Collider", self.colliders.len()),
                ("PreviousPosition", self.previous.len()),
                ("Position", self.positions.len()),
                ("Walls", self.walls.len().max(rows)),
                ("Pace", self.paces.len().max(rows)),
                (component, first_rows.max(rows)),
            ],
        )?;
        match self.breaks.iter().find(|stray| stray.row >= rows) {
            Some(stray) => Err(CrowdError::NoSuchRow {
                row: stray.row,
                rows,
            }),
            None => Ok(()),
        }
    }
}

/// A break in one row's straight way through a step. Its time is in seconds from the step's start.
///
/// # Panics
/// Each constructor panics on a time or point that is not finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Break {
    pub(crate) row: usize,
    pub(crate) time: f32,
    pub(crate) kind: BreakKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BreakKind {
    /// As in [`Jump`](ecs_motion::Jump).
    Jump {
        from: Option<Vec2>,
        to: Vec2,
    },
    Expiry,
}

impl Break {
    /// The index into the slices.
    pub fn row(self) -> usize {
        self.row
    }

    /// The same for a body that is in another row of other slices.
    #[must_use]
    pub fn in_row(self, row: usize) -> Self {
        Self { row, ..self }
    }

    /// It was nowhere until this time, and then went on from a point.
    #[track_caller]
    pub fn birth(row: usize, time: f32, at: impl Into<Vec2>) -> Self {
        let to = place(at, "a place of birth");
        Self::new(row, time, BreakKind::Jump { from: None, to })
    }

    /// It got as far as one point, and went on from another, as at the edge of a wrapping arena.
    #[track_caller]
    pub fn jump(row: usize, time: f32, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        let (from, to) = (
            Some(place(from, "a jump's start")),
            place(to, "a jump's end"),
        );
        Self::new(row, time, BreakKind::Jump { from, to })
    }

    /// A [`Stepper`](ecs_motion::Stepper)'s jump, for the body that is in this row of the moves.
    pub fn of(row: usize, RowJump { time, from, to, .. }: RowJump) -> Self {
        let kind = BreakKind::Jump { from, to };
        Self { row, time, kind }
    }

    /// It is a shot that hits nothing after this time, which is negative for an earlier step.
    #[track_caller]
    pub fn expiry(row: usize, time: f32) -> Self {
        Self::new(row, time, BreakKind::Expiry)
    }

    #[track_caller]
    fn new(row: usize, time: f32, kind: BreakKind) -> Self {
        Self {
            row,
            time: moment(time, "a break's time"),
            kind,
        }
    }
}
