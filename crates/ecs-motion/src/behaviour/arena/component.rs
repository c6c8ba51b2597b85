//! The arena as a user sees it, and what it does to one body.

use glam::Vec2;
use path_core::{Bounds, impl_state_hash};

use crate::check::finite_point;
use crate::error::check_dt;
use crate::time::time_in_step;
use crate::{
    Direction, EventKind, Heading, InheritedVelocity, MotionError, Move2D, Position,
    PreviousPosition, Steering,
};

/// What happens at the edge of an [`Arena`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ArenaEdge {
    /// The entity jumps to the opposite edge, and reports [`Wrapped`](EventKind::Wrapped).
    Wrap,
    /// It is reflected, with its direction and heading, and reports [`Bounced`](EventKind::Bounced).
    /// One that is outside and moves away turns where it is.
    Bounce,
    /// It flies on, and reports [`LeftArena`](EventKind::LeftArena) once until it is back inside.
    Report,
}

/// A box around an entity with a [`Move2D`]. One that starts outside and moves inward may enter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arena {
    min: Vec2,
    max: Vec2,
    edge: ArenaEdge,
    reported: bool,
}

impl_state_hash!(Arena { min, max, edge => *edge as u8, reported });

/// One entity's components that an [`Arena`] reads or changes.
#[derive(Debug)]
#[non_exhaustive]
pub struct Body<'a> {
    /// Wrapped or reflected.
    pub position: &'a mut Position,
    /// Its velocity is reflected.
    pub move2d: &'a mut Move2D,
    /// Reflected.
    pub direction: &'a mut Direction,
    /// Reflected.
    pub inherited: Option<&'a mut InheritedVelocity>,
    /// Reflected.
    pub heading: Option<&'a mut Heading>,
    /// Its target is reflected.
    pub steering: Option<&'a mut Steering>,
    /// Set to the new position after a wrap.
    pub previous: Option<&'a mut PreviousPosition>,
}

impl<'a> Body<'a> {
    /// With none of the optional components. Assign those that the entity has.
    pub fn new(
        position: &'a mut Position,
        move2d: &'a mut Move2D,
        direction: &'a mut Direction,
    ) -> Self {
        Self {
            position,
            move2d,
            direction,
            inherited: None,
            heading: None,
            steering: None,
            previous: None,
        }
    }

    /// Folds it back between two walls, and returns where it then is. One that was outside already
    /// turns where it stood, which has brought it to `turned`.
    fn bounce(
        &mut self,
        axis: usize,
        [min, max]: [f64; 2],
        mut outward: f32,
        turned: Option<f64>,
    ) -> f64 {
        let (mut at, width) = (f64::from(self.position.0[axis]), max - min);
        if let Some(turned) = turned {
            self.reflect(axis, outward);
            (at, outward) = (turned, -outward);
            if if outward > 0.0 { at <= max } else { at >= min } {
                return at;
            }
        }
        let folded = (at - min).rem_euclid(2.0 * width);
        if folded > width {
            self.reflect(axis, outward);
        }
        max - (folded - width).abs()
    }

    /// Turns back all that points through a wall, where `outward` is 1 or -1.
    fn reflect(&mut self, axis: usize, outward: f32) {
        self.move2d.velocity[axis] *= -1.0;
        if let Some(inherited) = &mut self.inherited {
            inherited.0[axis] *= -1.0;
        }
        let heading = self.heading.as_mut().map(|heading| &mut heading.0);
        let target = self.steering.as_mut().map(|steering| &mut steering.target);
        for vector in [Some(&mut self.direction.0), heading, target]
            .into_iter()
            .flatten()
        {
            if vector[axis] * outward > 0.0 {
                vector[axis] *= -1.0;
            }
        }
    }
}

impl Arena {
    /// The box from `min` to `max`.
    ///
    /// # Panics
    /// Unless both are finite, and `min` is below `max` on both axes.
    #[track_caller]
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>, edge: ArenaEdge) -> Self {
        let (min, max) = (
            finite_point(min, "an arena's corner"),
            finite_point(max, "an arena's corner"),
        );
        assert!(
            min.cmplt(max).all(),
            "an arena's min must be below its max, not {min} and {max}"
        );
        Self {
            min,
            max,
            edge,
            reported: false,
        }
    }

    /// The box.
    pub fn bounds(&self) -> Bounds {
        Bounds {
            min: self.min,
            max: self.max,
        }
    }

    /// What happens at its edge.
    pub fn edge(&self) -> ArenaEdge {
        self.edge
    }

    /// Applies the bounds to one entity that has just moved by `dt`, for engines that keep it in
    /// another ECS. Its event goes to `report` with its time in the step.
    ///
    /// # Errors
    /// If `dt` is negative or not finite. Nothing changes then.
    pub fn advance(
        &mut self,
        body: Body<'_>,
        dt: f32,
        mut report: impl FnMut(EventKind, f32),
    ) -> Result<(), MotionError> {
        let dt = check_dt(dt)?;
        if self.is_outside(*body.position)
            && let Some((kind, time)) = self.confine(body, dt)
        {
            report(kind, time);
        }
        Ok(())
    }

    /// Whether there is anything to do. Being inside makes it ready to report again.
    #[inline]
    pub(crate) fn is_outside(&mut self, position: Position) -> bool {
        let outside = position.0.cmplt(self.min) | position.0.cmpgt(self.max);
        self.reported &= outside.any();
        outside.any() && !self.reported
    }

    /// Returns what happened, and when in the step.
    pub(crate) fn confine(&mut self, mut body: Body<'_>, dt: f32) -> Option<(EventKind, f32)> {
        let velocity =
            body.move2d.velocity + body.inherited.as_ref().map_or(Vec2::ZERO, |from| from.0);
        // The seconds since it first crossed a wall.
        let mut since: Option<f64> = None;
        for axis in 0..2 {
            let [at, min, max] = [body.position.0, self.min, self.max].map(|v| f64::from(v[axis]));
            let (beyond, outward): (f64, f32) = if at > max {
                (at - max, 1.0)
            } else {
                (min - at, -1.0)
            };
            // One that is still at rest goes the way of its thrust.
            let thrust = body.direction.0[axis] * body.move2d.throttle;
            let going = if velocity[axis] == 0.0 {
                thrust
            } else {
                velocity[axis]
            };
            let leaves = beyond > 0.0 && beyond.is_finite() && going * outward >= 0.0;
            if !leaves || body.move2d.is_paused() {
                continue;
            }
            let speed = f64::from(velocity[axis].abs());
            let ago = beyond / speed;
            since = since.filter(|&other| other > ago).or(Some(ago));
            body.position.0[axis] = match self.edge {
                ArenaEdge::Report => continue,
                ArenaEdge::Wrap => min + (at - min).rem_euclid(max - min),
                ArenaEdge::Bounce => {
                    let travel = speed * f64::from(dt);
                    let rounding = (at.abs() + travel) * (4.0 * f64::from(f32::EPSILON));
                    let was_outside = going != 0.0 && beyond > travel + rounding;
                    let turned = was_outside.then_some(at - 2.0 * travel * f64::from(outward));
                    body.bounce(axis, [min, max], outward, turned)
                }
            } as f32;
        }
        let since = since?;
        let kind = match self.edge {
            ArenaEdge::Wrap => EventKind::Wrapped,
            ArenaEdge::Bounce => EventKind::Bounced,
            ArenaEdge::Report => EventKind::LeftArena,
        };
        self.reported = self.edge == ArenaEdge::Report;
        if let Some(previous) = body.previous.filter(|_| self.edge == ArenaEdge::Wrap) {
            previous.0 = body.position.0;
        }
        Some((kind, time_in_step(dt, since)))
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Point, ensure, saved_fields};

    use super::{Arena, ArenaEdge};

    saved_fields!(
        Arena {
            min: Point,
            max: Point,
            edge: ArenaEdge,
            reported: bool
        },
        |arena: &Arena| ensure(
            arena.min.cmplt(arena.max).all(),
            "its min is not below its max"
        )
    );
}
