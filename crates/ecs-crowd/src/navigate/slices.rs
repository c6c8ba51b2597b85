//! The step of navigators, on slices.

use ecs_motion::{Direction, EventKind, Goal, Heading, Move2D, Position, Steering, Vec2};
use path_grid::{Course, Field, Grid};

use super::Navigate;
use super::component::State;
use crate::CrowdError;
use crate::error::{check_columns, check_dt};

/// In a goal's cell, a body comes to rest within this share of a cell from the goal.
const AT_REST: f32 = 0.05;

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
            ],
        )?;
        self.run(grid, dt, report);
        Ok(())
    }

    pub(super) fn run(mut self, grid: &Grid, dt: f32, mut report: impl FnMut(usize, EventKind)) {
        let mut row = 0;
        while let Some(navigate) = self.navigates.get(row) {
            let field = grid.get_field(navigate.field);
            let usual = field.map_or(0, |field| self.usual_run(row, field, dt));
            if usual == 0
                && let Some(kind) = self.steer_one(row, field, grid.cell_side(), dt)
            {
                report(row, kind);
            }
            row += usual.max(1);
        }
    }

    /// Steers the rows from `first` on for as long as they are on their way by this field, and
    /// returns how many were.
    fn usual_run(&mut self, first: usize, field: Field<'_>, dt: f32) -> usize {
        let usual = Navigate {
            state: State::Underway,
            ..Navigate::new(self.navigates[first].field)
        };
        for row in first..self.navigates.len() {
            let position = self.positions[row].0;
            match (self.navigates[row] == usual).then(|| field.course(position)) {
                Some(Course::Toward(point)) => self.head_for(row, point - position, dt),
                _ => return row - first,
            }
        }
        self.navigates.len() - first
    }

    fn steer_one(
        &mut self,
        row: usize,
        field: Option<Field<'_>>,
        cell_side: f32,
        dt: f32,
    ) -> Option<EventKind> {
        if self.navigates[row].is_paused {
            return None;
        }
        let position = self.positions[row].0;
        let state = match field.map_or(Course::NoWay, |field| field.course(position)) {
            Course::Toward(point) => {
                self.head_for(row, point - position, dt);
                State::Underway
            }
            Course::Arrived(point) => {
                self.come_to_rest(row, Goal::arrive(point, cell_side * AT_REST), dt);
                State::Arrived
            }
            Course::NoWay => {
                self.movers[row].set_throttle(0.0);
                // A goal that is yet to be born has cut nobody off.
                let is_fresh = self.navigates[row].state == State::Fresh;
                if is_fresh && field.is_some_and(|field| field.goals().is_empty()) {
                    return None;
                }
                if !self.navigates[row].is_stuck() {
                    self.movers[row].set_velocity(Vec2::ZERO);
                }
                State::Stuck
            }
        };
        self.navigates[row].enter(state)
    }

    #[inline(always)]
    fn head_for(&mut self, row: usize, offset: Vec2, dt: f32) {
        let (thrust, throttle) = thrust_along(offset, &self.movers[row], dt);
        if !(thrust.is_finite() && thrust != Vec2::ZERO) {
            return;
        }
        self.movers[row].set_throttle(throttle);
        if let Some(steerings) = &mut self.steerings {
            steerings[row].set_target(if self.directions.is_some() {
                offset
            } else {
                thrust
            });
        }
        if let Some(directions) = &mut self.directions {
            directions[row] = Direction::new(thrust);
        }
    }

    fn come_to_rest(&mut self, row: usize, mut goal: Goal, dt: f32) {
        let steering = (self.steerings.as_mut().zip(self.headings))
            .map(|(steerings, headings)| (&mut steerings[row], headings[row]));
        let direction = (self.directions.as_mut()).map(|directions| &mut directions[row]);
        // Its only error is for a dt that has been refused already.
        _ = goal.advance(
            self.positions[row],
            steering,
            direction,
            Some(&mut self.movers[row]),
            dt,
            |_, _| {},
        );
    }
}

/// The direction, of any length, and the throttle that take a body straight along an offset.
///
/// One with no momentum stops at its end, where it could otherwise leap a corner or its goal. One
/// with momentum pushes against its drift as well, or it would swing from side to side and orbit.
#[inline(always)]
fn thrust_along(offset: Vec2, mover: &Move2D, dt: f32) -> (Vec2, f32) {
    if mover.acceleration() == f32::INFINITY {
        let (squared, stride) = (offset.length_squared(), mover.max_speed() * dt);
        return (
            offset,
            if squared < stride * stride {
                squared.sqrt() / stride
            } else {
                1.0
            },
        );
    }
    // These three are times the offset's length, which is near enough the sum of its parts.
    let gain = mover.acceleration() * dt * offset.abs().element_sum();
    let (ahead, aside) = (
        offset.dot(mover.velocity()),
        offset.perp_dot(mover.velocity()),
    );
    let forward = gain + (ahead.abs() - ahead + aside.abs()) * 0.5;
    (offset * forward - offset.perp() * aside, 1.0)
}
