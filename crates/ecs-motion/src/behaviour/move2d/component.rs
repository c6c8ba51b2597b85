//! `Move2D` as a user sees it, and one body's step.

use std::hint::select_unpredictable;

use glam::Vec2;
use path_core::impl_state_hash;
use path_core::internal::pow;

use crate::batch::made_of_numbers;
use crate::check::{finite, finite_point, not_negative};
use crate::error::check_dt;
use crate::{Direction, MotionError, Position};

pub(super) const PAUSED: u32 = 1;
pub(crate) const INSTANT: u32 = 1 << 1;

/// A squared speed counts as above the maximum from this multiple of its square on. Without the
/// margin, rounding in the clamp would pass for an impulse, and could ratchet the speed up.
pub(super) const ABOVE: f32 = 1.00001;
/// Smaller parts of a velocity become zero, before they decay into slow subnormal numbers.
pub(super) const TINY: f32 = 1e-15;
pub(super) const MOST_GAIN: f32 = 1e15;

/// Moves an entity's [`Position`] by a velocity, with thrust along its [`Direction`].
///
/// Under throttle, each step adds direction x acceleration x throttle x dt to the velocity and
/// clamps it to the maximum speed; there is no drag. With no throttle, the velocity is multiplied
/// by damping^dt, and stops below a threshold. Then the position moves by velocity x dt.
///
/// ```
/// use ecs_motion::{Direction, Motion, Move2D, PathSet, Position, World};
///
/// let (mut world, paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
/// let ship = world.spawn((Position::default(), Direction::new([1.0, 0.0]), Move2D::new().with_throttle(1.0)));
/// for _ in 0..60 {
///     motion.step(&mut world, &paths, 1.0 / 60.0)?;
/// }
/// assert!((world.get::<&Position>(ship).unwrap().0.x - 15.25).abs() < 1e-4);
/// # Ok::<(), ecs_motion::MotionError>(())
/// ```
///
/// # Panics
/// Every method panics on a number that is not finite, and on a negative speed or acceleration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Move2D {
    pub(crate) velocity: Vec2,
    pub(crate) throttle: f32,
    pub(crate) flags: u32,
    pub(crate) max_speed: f32,
    pub(crate) acceleration: f32,
    pub(crate) damping: f32,
    pub(crate) stop_speed: f32,
}

impl_state_hash!(Move2D {
    velocity,
    throttle,
    flags,
    max_speed,
    acceleration,
    damping,
    stop_speed
});

made_of_numbers!(Move2D: velocity, throttle, flags, max_speed, acceleration, damping, stop_speed);

impl Default for Move2D {
    fn default() -> Self {
        Self::new()
    }
}

impl Move2D {
    /// At rest with no throttle. The maximum speed is 30, the acceleration 30, the damping 0.1,
    /// and it stops below a speed of 0.01.
    #[inline]
    pub fn new() -> Self {
        Self {
            velocity: Vec2::ZERO,
            throttle: 0.0,
            flags: 0,
            max_speed: 30.0,
            acceleration: 30.0,
            damping: 0.1,
            stop_speed: 0.01,
        }
    }

    /// As [`set_max_speed`](Self::set_max_speed).
    #[must_use]
    #[track_caller]
    #[inline]
    pub fn with_max_speed(mut self, speed: f32) -> Self {
        self.set_max_speed(speed);
        self
    }

    /// With this acceleration at full throttle, in units a second squared.
    #[must_use]
    #[track_caller]
    pub fn with_acceleration(mut self, acceleration: f32) -> Self {
        self.acceleration = not_negative(acceleration, "an acceleration");
        self.flags &= !INSTANT;
        self
    }

    /// One that goes along its direction at this speed from its first step, as a shot does.
    ///
    /// # Panics
    /// On a speed that is negative or not finite.
    #[track_caller]
    pub fn at_speed(speed: f32) -> Self {
        (Self::new()
            .with_max_speed(speed)
            .with_instant_acceleration())
        .with_throttle(1.0)
    }

    /// With no momentum: the velocity is direction x maximum speed x throttle, except while an
    /// impulse above the maximum fades.
    #[must_use]
    pub fn with_instant_acceleration(mut self) -> Self {
        self.flags |= INSTANT;
        self
    }

    /// With this share of its velocity left after a second of no throttle.
    ///
    /// # Panics
    /// Unless it is from 0 to 1.
    #[must_use]
    #[track_caller]
    pub fn with_damping(mut self, damping: f32) -> Self {
        assert!(
            (0.0..=1.0).contains(&damping),
            "damping must be from 0 to 1, not {damping}"
        );
        self.damping = damping.abs();
        self
    }

    /// With this speed, below which it stops when it has no throttle.
    #[must_use]
    #[track_caller]
    pub fn with_stop_speed(mut self, speed: f32) -> Self {
        self.stop_speed = not_negative(speed, "a stop speed");
        self
    }

    /// As [`set_throttle`](Self::set_throttle).
    #[must_use]
    #[track_caller]
    #[inline]
    pub fn with_throttle(mut self, throttle: f32) -> Self {
        self.set_throttle(throttle);
        self
    }

    /// The throttle, from 0 to 1.
    pub fn throttle(&self) -> f32 {
        self.throttle
    }

    /// Sets the throttle, clamped to 0 to 1. It holds until it is changed.
    #[inline]
    #[track_caller]
    pub fn set_throttle(&mut self, throttle: f32) {
        self.throttle = finite(throttle, "a throttle").clamp(0.0, 1.0).abs();
    }

    /// The speed that thrust cannot pass, in units a second.
    #[inline]
    pub fn max_speed(&self) -> f32 {
        self.max_speed
    }

    /// Sets the speed that thrust cannot pass. A higher speed fades as after an impulse.
    #[inline]
    #[track_caller]
    pub fn set_max_speed(&mut self, speed: f32) {
        self.max_speed = not_negative(speed, "a maximum speed");
    }

    /// The acceleration at full throttle, in units a second squared. It is infinite if it is instant.
    #[inline]
    pub fn acceleration(&self) -> f32 {
        if self.flags & INSTANT != 0 {
            f32::INFINITY
        } else {
            self.acceleration
        }
    }

    /// The velocity in units a second, without an [`InheritedVelocity`].
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// Replaces the velocity. One above the maximum fades as after an impulse.
    #[track_caller]
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) {
        self.velocity = finite_point(velocity, "a velocity");
    }

    /// Adds to the velocity. It may pass the maximum, and then fades by the damping, throttle or not.
    #[track_caller]
    pub fn add_impulse(&mut self, impulse: impl Into<Vec2>) {
        self.velocity += finite_point(impulse, "an impulse");
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.flags & PAUSED != 0
    }

    /// Freezes its position and velocity, or lets it go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.flags = self.flags & !PAUSED | u32::from(paused);
    }

    /// Steps this one mover, for engines that keep it in another ECS, with the same bits as
    /// [`Motion::step`](crate::Motion::step).
    ///
    /// # Errors
    /// If `dt` is negative or not finite. Nothing changes then.
    pub fn advance(
        &mut self,
        position: &mut Position,
        direction: Direction,
        inherited: Option<InheritedVelocity>,
        dt: f32,
    ) -> Result<(), MotionError> {
        let dt = check_dt(dt)?;
        self.travel(position, direction, inherited, [dt; 2], pow);
        Ok(())
    }

    /// The velocity changes for `dt`, and moves it for `paced`.
    #[inline(always)]
    pub(crate) fn travel(
        &mut self,
        position: &mut Position,
        direction: Direction,
        inherited: Option<InheritedVelocity>,
        [dt, paced]: [f32; 2],
        pow: impl FnOnce(f32, f32) -> f32,
    ) {
        if self.is_paused() {
            return;
        }
        let before = self.velocity.length_squared();
        let most = self.max_speed * self.max_speed;
        let fades = self.throttle == 0.0 || before > most * ABOVE;
        let factor = if fades { pow(self.damping, dt) } else { 1.0 };
        let faded = before * (factor * factor);
        let above = faded > most * ABOVE;
        let instant = self.flags & INSTANT != 0;

        let velocity = if instant && !above {
            direction.0 * (self.max_speed * self.throttle)
        } else if !instant && self.throttle > 0.0 {
            let push = direction.0 * gain(self.acceleration * self.throttle, dt);
            thrust(self.velocity, push, if above { faded } else { most })
        } else if faded < self.stop_speed * self.stop_speed {
            Vec2::ZERO
        } else {
            self.velocity * factor
        };
        self.velocity = Vec2::select(
            velocity.abs().cmplt(Vec2::splat(TINY)),
            Vec2::ZERO,
            velocity,
        );
        position.0 += inherited.map_or(self.velocity, |from| self.velocity + from.0) * paced;
    }
}

/// Adds a push to a velocity, and clamps its squared length to `limit`.
#[inline]
fn thrust(velocity: Vec2, push: Vec2, limit: f32) -> Vec2 {
    let pushed = velocity + push;
    let squared = pushed.length_squared();
    pushed * select_unpredictable(squared > limit, (limit / squared).sqrt(), 1.0)
}

/// The speed that an acceleration adds in a step, bounded so that its square stays finite.
#[inline]
pub(crate) fn gain(acceleration: f32, dt: f32) -> f32 {
    let gain = acceleration * dt;
    if gain < MOST_GAIN { gain } else { MOST_GAIN }
}

/// A velocity that is added to a [`Move2D`]'s motion, and never damped or clamped, as for a shot
/// from a moving ship. Optional.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct InheritedVelocity(pub Vec2);

impl_state_hash!(InheritedVelocity(velocity));
made_of_numbers!(InheritedVelocity: 0);
