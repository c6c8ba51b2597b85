//! The steering as a user sees it, and one heading's turn.

use std::f32::consts::PI;

use glam::Vec2;
use path_core::impl_state_hash;

use crate::batch::made_of_numbers;
use crate::check::{finite, not_negative, unit};
use crate::components::unit_at;
use crate::error::check_dt;
use crate::{Direction, Heading, MotionError};

pub(super) const PAUSED: u32 = 1;
pub(crate) const INSTANT: u32 = 1 << 1;
/// The sign bit, which is the cheapest for a kernel to test.
pub(super) const SPINNING: u32 = 1 << 31;

/// Up to this angle in one step, [`series`] is as exact as an f32.
pub(super) const SMALL_TURN: f32 = 0.5;
/// A target this near to straight behind counts as a half turn, which goes the positive way.
pub(super) const HALF_TURN_SINE: f32 = 1e-6;

/// The Taylor series of sine and cosine, for numbers and for vectors of them.
macro_rules! series {
    ($angle:expr) => {{
        let (x, xx) = ($angle, $angle * $angle);
        (
            ((xx * (-1.0 / 5040.0) + 1.0 / 120.0) * xx - 1.0 / 6.0) * xx * x + x,
            ((xx * (-1.0 / 720.0) + 1.0 / 24.0) * xx - 0.5) * xx + 1.0,
        )
    }};
}

/// Rotates (x, y).
macro_rules! rotated {
    ($x:expr, $y:expr, $sin:expr, $cos:expr) => {
        ($x * $cos - $y * $sin, $x * $sin + $y * $cos)
    };
}

/// From a squared length near 1, the scale that takes out the rounding which would build up in it.
macro_rules! to_unit {
    ($squared:expr) => {
        $squared * -0.5 + 1.5
    };
}

pub(super) use {rotated, series, to_unit};

/// Turns an entity's [`Heading`] toward a target direction: the short way, at a limited rate and
/// without overshoot. On a follower or a patrol, it takes over the heading.
///
/// # Panics
/// Every method panics on a number that is not finite, and on a direction that is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Steering {
    /// A unit vector, or zero for none.
    pub(crate) target: Vec2,
    pub(super) rate: f32,
    pub(super) flags: u32,
}

impl_state_hash!(Steering {
    target,
    rate,
    flags
});

made_of_numbers!(Steering: target, rate, flags);

impl Default for Steering {
    fn default() -> Self {
        Self::new()
    }
}

impl Steering {
    /// Turns at 560 degrees a second, and holds its heading until it has a target.
    pub fn new() -> Self {
        Self {
            target: Vec2::ZERO,
            rate: 560.0 * PI / 180.0,
            flags: 0,
        }
    }

    /// As [`set_turn_rate`](Self::set_turn_rate).
    #[must_use]
    #[track_caller]
    pub fn with_turn_rate(mut self, rate: f32) -> Self {
        self.set_turn_rate(rate);
        self
    }

    /// Turns to its target at once.
    #[must_use]
    pub fn with_instant_turn(mut self) -> Self {
        self.flags = self.flags & PAUSED | INSTANT;
        self
    }

    /// As [`set_spin`](Self::set_spin).
    #[must_use]
    #[track_caller]
    pub fn with_spin(mut self, rate: f32) -> Self {
        self.set_spin(rate);
        self
    }

    /// As [`set_target`](Self::set_target).
    #[must_use]
    #[track_caller]
    pub fn with_target(mut self, direction: impl Into<Vec2>) -> Self {
        self.set_target(direction);
        self
    }

    /// The rate in radians a second: infinite for an instant turn, and signed for a spin.
    pub fn turn_rate(&self) -> f32 {
        if self.flags & INSTANT != 0 {
            f32::INFINITY
        } else {
            self.rate
        }
    }

    /// Turns toward its target at up to so many radians a second. This ends a spin.
    ///
    /// # Panics
    /// If the rate is negative.
    #[track_caller]
    pub fn set_turn_rate(&mut self, rate: f32) {
        self.rate = not_negative(rate, "a turn rate");
        self.flags &= PAUSED;
    }

    /// Spins at so many radians a second, positive from +x toward +y, and ignores its target.
    #[track_caller]
    pub fn set_spin(&mut self, rate: f32) {
        self.rate = finite(rate, "a spin rate");
        self.flags = self.flags & PAUSED | SPINNING;
    }

    /// The unit vector that it turns toward, if it has one.
    pub fn target(&self) -> Option<Vec2> {
        (self.target != Vec2::ZERO).then_some(self.target)
    }

    /// Turns toward a direction, given as a vector of any length.
    #[track_caller]
    pub fn set_target(&mut self, direction: impl Into<Vec2>) {
        self.target = unit(direction.into(), "a target direction");
    }

    /// The same, for a direction that needs no normalising.
    #[inline]
    pub fn set_target_direction(&mut self, direction: Direction) {
        self.target = direction.vector();
    }

    /// Faces a direction with no turn: sets both the entity's heading and the target.
    #[track_caller]
    pub fn face(&mut self, heading: &mut Heading, direction: impl Into<Vec2>) {
        self.set_target(direction);
        heading.0 = self.target;
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.flags & PAUSED != 0
    }

    /// Holds the heading, or lets it turn again.
    pub fn set_paused(&mut self, paused: bool) {
        self.flags = self.flags & !PAUSED | u32::from(paused);
    }

    /// Turns one heading, for engines that keep it in another ECS, with the same bits as
    /// [`Motion::step`](crate::Motion::step).
    ///
    /// # Errors
    /// If `dt` is negative or not finite. Nothing changes then.
    pub fn advance(&self, heading: &mut Heading, dt: f32) -> Result<(), MotionError> {
        self.turn(heading, check_dt(dt)?);
        Ok(())
    }

    /// Whether it is turning toward a target, or holds to one.
    #[inline]
    pub(crate) fn aims(&self) -> bool {
        self.flags & (PAUSED | SPINNING) == 0 && self.target != Vec2::ZERO
    }

    /// The rate at which it spins, or 0.
    pub(crate) fn spin(&self) -> f32 {
        if self.flags & (PAUSED | SPINNING) == SPINNING {
            self.rate
        } else {
            0.0
        }
    }

    /// The signed rate at which it is turning a heading.
    pub(crate) fn rate_at(&self, heading: Heading) -> f32 {
        if self.aims() && self.flags & INSTANT == 0 && heading.0 != self.target {
            self.rate.copysign(heading.0.perp_dot(self.target))
        } else {
            self.spin()
        }
    }

    #[inline]
    pub(crate) fn turn(&self, heading: &mut Heading, dt: f32) {
        let spinning = self.flags & SPINNING != 0;
        if self.is_paused() || !spinning && self.target == Vec2::ZERO {
            return;
        }
        let angle = self.rate * dt;
        if self.flags & INSTANT != 0 || !spinning && angle >= PI {
            heading.0 = self.target;
            return;
        }
        let small = angle.abs() <= SMALL_TURN;
        let (mut sin, cos) = if small {
            series!(angle)
        } else {
            large_turn(angle)
        };
        let (from, to) = (heading.0, self.target);
        if !spinning {
            let (dot, cross) = (from.dot(to), from.x * to.y - from.y * to.x);
            // The cosine of a small angle rounds to 1, so there the sine decides.
            if if small {
                dot > 0.0 && cross.abs() <= sin
            } else {
                dot >= cos
            } {
                heading.0 = to;
                return;
            }
            if cross < if dot < 0.0 { -HALF_TURN_SINE } else { 0.0 } {
                sin = -sin;
            }
        }
        let turned = Vec2::from(rotated!(from.x, from.y, sin, cos));
        heading.0 = turned * to_unit!(turned.length_squared());
    }
}

/// The sine and cosine of any angle, one that has overflowed included.
fn large_turn(angle: f32) -> (f32, f32) {
    let unit = unit_at(angle.clamp(f32::MIN, f32::MAX));
    (unit.y, unit.x)
}
