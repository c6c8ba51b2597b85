//! The components that every behaviour shares.

use glam::Vec2;
use path_core::impl_state_hash;
use path_core::internal::{atan2, sin_cos};

use crate::batch::made_of_numbers;
use crate::check::{finite, unit};

/// Where an entity is.
///
/// `Move2D` and walking patrols read it, so a game may write it. For followers, flying patrols
/// and traffic it is only an output.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct Position(pub Vec2);

/// Where an entity was before the last step. Optional.
///
/// After a jump, such as a seek or a wrap, it equals the new position, so that nothing is drawn
/// or carried across the gap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct PreviousPosition(pub Vec2);

impl PreviousPosition {
    #[inline]
    pub(crate) fn remember(previous: &mut [Self], positions: &[Position]) {
        for (previous, position) in previous.iter_mut().zip(positions) {
            previous.0 = position.0;
        }
    }

    /// How far the last step moved the entity. Add it to whatever rides on the entity.
    pub fn displacement(self, now: Position) -> Vec2 {
        now.0 - self.0
    }

    /// Where to draw the entity: here at a `fraction` of 0, and at `now` at 1.
    pub fn interpolate(self, now: Position, fraction: f32) -> Vec2 {
        self.0 + self.displacement(now) * fraction
    }
}

/// Shifts a follower or a traffic mover to the side of its path. Optional.
///
/// A positive offset is toward +y when it travels toward +x.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct SideOffset(pub f32);

impl SideOffset {
    /// The shifted position, for an entity at `position` that travels along `heading`.
    #[inline]
    pub fn apply(self, position: Vec2, heading: Heading) -> Vec2 {
        position + Vec2::new(-heading.0.y, heading.0.x) * self.0
    }
}

/// Which way an entity faces: +x by default. Optional, except with `Steering`.
///
/// Followers, patrols and traffic face the way they travel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Heading(pub(crate) Vec2);

impl Heading {
    /// Faces along a vector of any length.
    ///
    /// # Panics
    /// If it is zero or not finite.
    #[track_caller]
    pub fn new(direction: impl Into<Vec2>) -> Self {
        Self(unit(direction.into(), "a heading"))
    }

    /// Faces at an angle in radians, positive from +x toward +y.
    ///
    /// # Panics
    /// If it is not finite.
    #[track_caller]
    pub fn from_angle(angle: f32) -> Self {
        Self(unit_at(finite(angle, "an angle")))
    }

    /// The unit vector.
    #[inline]
    pub fn vector(self) -> Vec2 {
        self.0
    }

    /// The angle in radians, from -π to π.
    pub fn angle(self) -> f32 {
        atan2(self.0.y, self.0.x)
    }
}

impl Default for Heading {
    fn default() -> Self {
        Self(Vec2::X)
    }
}

/// A heading from a vector that is known to have length 1.
#[inline]
pub fn heading_from_unit(unit: Vec2) -> Heading {
    Heading(unit)
}

/// The unit vector at an angle in radians.
pub(crate) fn unit_at(angle: f32) -> Vec2 {
    let (sin, cos) = sin_cos(f64::from(angle));
    Vec2::new(cos as f32, sin as f32)
}

impl_state_hash!(Position(point));
impl_state_hash!(PreviousPosition(point));
impl_state_hash!(SideOffset(offset));
impl_state_hash!(Heading(unit));
made_of_numbers!(Position: 0);
made_of_numbers!(SideOffset: 0);
made_of_numbers!(Heading: 0);

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{AnyPoint, Real, Unit, saved_fields};

    use super::{Heading, Position, PreviousPosition, SideOffset};

    saved_fields!(Position(AnyPoint));
    saved_fields!(PreviousPosition(AnyPoint));
    saved_fields!(SideOffset(Real));
    saved_fields!(Heading(Unit));
}
