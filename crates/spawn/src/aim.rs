//! Initializers that send a `Move2D` entity off in some direction.

use std::f64::consts::TAU;

use ecs_motion::internal::{finite, finite_point, heading_from_unit, try_unit};
use ecs_motion::{Direction, Heading, InheritedVelocity, Move2D, Pace, Vec2};

use crate::source::turned;
use crate::{Context, Cursor, Draft, InitError, Initializer, Random};

/// Along a vector, or along +x if it is zero.
#[inline]
fn along(vector: Vec2) -> Direction {
    heading_from_unit(try_unit(vector).unwrap_or(Vec2::X)).into()
}

/// [Launches](Draft::launch) an entity by one of five strategies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum MoveInitializer {
    /// In a direction that is uniform over the circle.
    Random,
    /// Along +x.
    Right,
    /// Along -x.
    Left,
    /// Along a direction. See [`axis`](Self::axis).
    #[non_exhaustive]
    Axis(Direction),
    /// Toward a point. See [`point`](Self::point).
    #[non_exhaustive]
    Point(Vec2),
}

impl MoveInitializer {
    /// Along a vector of any length.
    ///
    /// # Panics
    /// If it is zero or not finite.
    #[track_caller]
    pub fn axis(direction: impl Into<Vec2>) -> Self {
        Self::Axis(Direction::new(direction))
    }

    /// Toward a point. An entity that stands on it goes along +x.
    ///
    /// # Panics
    /// If it is not finite.
    #[track_caller]
    pub fn point(target: impl Into<Vec2>) -> Self {
        Self::Point(finite_point(target, "a target"))
    }
}

impl Initializer for MoveInitializer {
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        _: Cursor,
        random: &mut Random,
        _: &Context<'_>,
    ) -> Result<(), InitError> {
        draft.launch(match *self {
            Self::Random => heading_from_unit(random.direction()).into(),
            Self::Right => along(Vec2::X),
            Self::Left => along(Vec2::NEG_X),
            Self::Axis(direction) => direction,
            Self::Point(target) => along(target - draft.position()),
        })
    }
}

/// [Launches](Draft::launch) an entity away from the middle of its placer's shape. One that stands
/// there goes along +x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outward;

impl Initializer for Outward {
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        _: Cursor,
        _: &mut Random,
        context: &Context<'_>,
    ) -> Result<(), InitError> {
        draft.launch(along(draft.position() - context.center))
    }
}

/// [Launches](Draft::launch) an entity along its emitter's heading, and gives it the emitter's
/// velocity as an [`InheritedVelocity`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inherit {
    heading: bool,
    share: f32,
}

impl Default for Inherit {
    fn default() -> Self {
        Self::new()
    }
}

impl Inherit {
    /// The heading, and all of the velocity.
    pub fn new() -> Self {
        Self {
            heading: true,
            share: 1.0,
        }
    }

    /// Takes the heading, or leaves the direction and the throttle alone.
    #[must_use]
    pub fn with_heading(mut self, inherit: bool) -> Self {
        self.heading = inherit;
        self
    }

    /// Takes this multiple of the velocity. At 0 it adds no component.
    ///
    /// # Panics
    /// If it is not finite.
    #[must_use]
    #[track_caller]
    pub fn with_velocity_share(mut self, share: f32) -> Self {
        self.share = finite(share, "a share");
        self
    }
}

impl Initializer for Inherit {
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        _: Cursor,
        _: &mut Random,
        context: &Context<'_>,
    ) -> Result<(), InitError> {
        let emitter = context.emitter.ok_or(InitError::NoEmitter)?;
        if self.share != 0.0 {
            draft.insert(InheritedVelocity(emitter.velocity * self.share));
        }
        if self.heading {
            draft.launch(emitter.heading.into())
        } else {
            Ok(())
        }
    }
}

/// [Launches](Draft::launch) a shot to meet its source's [target](crate::Source::with_target), or at
/// that if they cannot meet. With no target, or once it is gone, the shot keeps its direction.
///
/// It reckons with the shot's maximum speed, pace and inherited velocity, so add it after what sets those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AimAhead;

impl Initializer for AimAhead {
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        _: Cursor,
        _: &mut Random,
        context: &Context<'_>,
    ) -> Result<(), InitError> {
        let pace: Pace = draft.get().copied().unwrap_or_default();
        let inherited: InheritedVelocity = draft.get().copied().unwrap_or_default();
        let (from, drift) = (draft.position(), inherited.0 * pace.factor());
        let speed = pace.times(draft.require::<Move2D>()?.max_speed());
        let direction = match context
            .target
            .filter(|_| from.is_finite() && drift.is_finite())
        {
            Some(trajectory) => {
                trajectory
                    .with_inherited(drift)
                    .intercept(from, speed)
                    .direction
            }
            None => *draft.require()?,
        };
        draft.launch(direction)
    }
}

/// [Launches](Draft::launch) a batch in a fan around the direction that each draft has so far.
///
/// # Panics
/// Every method panics on an angle that is not finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fan {
    /// `None` for the full circle.
    spread: Option<f32>,
    twist: f32,
}

impl Fan {
    /// Over so many radians, both edges included. A batch of one goes straight on.
    #[track_caller]
    pub fn new(spread: f32) -> Self {
        Self {
            spread: Some(finite(spread, "a fan's spread")),
            twist: 0.0,
        }
    }

    /// Evenly around the full circle, the first straight on.
    pub fn circle() -> Self {
        Self {
            spread: None,
            twist: 0.0,
        }
    }

    /// Turns each batch by so many radians against the one before, for a spiral. Batches are
    /// counted by spawn number, so they should be of one size.
    #[must_use]
    #[track_caller]
    pub fn with_twist(mut self, angle: f32) -> Self {
        self.twist = finite(angle, "a fan's twist");
        self
    }
}

impl Initializer for Fan {
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        cursor: Cursor,
        _: &mut Random,
        _: &Context<'_>,
    ) -> Result<(), InitError> {
        let within = match self.spread {
            Some(spread) => f64::from(spread * (cursor.fraction() - 0.5)),
            None => TAU * f64::from(cursor.around()),
        };
        let batches =
            (cursor.number.saturating_sub(u64::from(cursor.index))) / u64::from(cursor.count);
        let angle = (within + f64::from(self.twist) * batches as f64) % TAU;
        let middle = draft.require::<Direction>()?.vector();
        draft.launch(along(turned(middle, Heading::from_angle(angle as f32))))
    }
}
