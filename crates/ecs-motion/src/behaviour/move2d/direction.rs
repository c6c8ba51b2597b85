//! The direction of thrust.

use glam::Vec2;
use path_core::impl_state_hash;

use crate::batch::made_of_numbers;
use crate::check::unit;
use crate::{Behaviour, Description, Heading, Rows, Step, System};

/// The only direction of a [`Move2D`](crate::Move2D)'s thrust: a unit vector, +x by default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Direction(pub(crate) Vec2);

impl Direction {
    /// Points along a vector of any length.
    ///
    /// # Panics
    /// If it is zero or not finite.
    #[inline]
    #[track_caller]
    pub fn new(direction: impl Into<Vec2>) -> Self {
        Self(unit(direction.into(), "a direction"))
    }

    /// Points along a vector whose length is 1 already, for a behaviour that has normalised many at
    /// once. Only a debug build checks that.
    #[inline]
    #[track_caller]
    pub fn from_unit(unit: Vec2) -> Self {
        debug_assert!(unit.is_normalized(), "{unit} is no unit vector");
        Self(unit)
    }

    /// Points at an angle in radians, positive from +x toward +y.
    ///
    /// # Panics
    /// If it is not finite.
    #[track_caller]
    pub fn from_angle(angle: f32) -> Self {
        Heading::from_angle(angle).into()
    }

    /// The unit vector.
    #[inline]
    pub fn vector(self) -> Vec2 {
        self.0
    }
}

impl Default for Direction {
    fn default() -> Self {
        Self(Vec2::X)
    }
}

impl From<Heading> for Direction {
    #[inline]
    fn from(heading: Heading) -> Self {
        Self(heading.0)
    }
}

/// Keeps an entity's [`Direction`] on its [`Heading`], so that thrust follows the nose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ThrustAlongHeading;

impl ThrustAlongHeading {
    pub(crate) fn apply(directions: &mut [Direction], headings: &[Heading]) {
        for (direction, &heading) in directions.iter_mut().zip(headings) {
            *direction = heading.into();
        }
    }
}

impl Behaviour for ThrustAlongHeading {
    type Scratch = ();

    fn describe() -> Description {
        Description::new("wayfare::ThrustAlongHeading")
            .starts_anywhere()
            .needs::<Heading>()
            .needs::<Direction>()
            .in_stage(System::Direction)
    }

    fn step(_: &mut [Self], rows: Rows<'_>, _: &mut Step<'_>, _: &mut ()) {
        Self::apply(&mut rows.write(), &rows.read());
    }
}

made_of_numbers!(Direction: 0);
impl_state_hash!(Direction(unit));
impl_state_hash!(ThrustAlongHeading);

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Unit, saved_fields};

    use super::Direction;

    saved_fields!(Direction(Unit));
}
