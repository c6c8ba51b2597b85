//! Wayfare's components, each in a newtype that has its layout. So a column of them is its slice.

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::prelude::*;
use bytemuck::TransparentWrapper;
use ecs_motion as motion;

use crate::transforms::{adopt, place};

macro_rules! newtypes {
    ($from:ident: $($(#[$attribute:meta])* $name:ident: $($derive:ident)*;)*) => {$(
        #[doc = concat!("[`", stringify!($name), "`](", stringify!($from), "::", stringify!($name), ") as a component.")]
        #[derive(Clone, Debug, Component, TransparentWrapper, $($derive),*)]
        #[repr(transparent)]
        $(#[$attribute])*
        pub struct $name(pub $from::$name);

        $crate::components::deref!($name: $from::$name);
    )*};
}

macro_rules! deref {
    ($name:ident: $inner:ty) => {
        impl std::ops::Deref for $name {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.0
            }
        }

        impl std::ops::DerefMut for $name {
            fn deref_mut(&mut self) -> &mut $inner {
                &mut self.0
            }
        }

        impl From<$inner> for $name {
            fn from(inner: $inner) -> Self {
                Self(inner)
            }
        }
    };
}

pub(crate) use deref;
#[cfg(feature = "crowd")]
pub(crate) use newtypes;

newtypes! {
    motion:
    /// To teleport an entity, insert a new one.
    #[component(on_add = adopt, on_insert = place)]
    Position: Copy Default;
    #[require(Position)] PreviousPosition: Copy Default;
    Heading: Copy Default;
    Direction: Copy Default;
    Pace: Copy Default;
    SideOffset: Copy;
    Rounding: Copy;
    #[require(Position)] Follow: Copy;
    NextPath: Copy;
    Laps: Copy;
    #[require(Position)] Shuttle: ;
    #[require(Position)] Patrol: Copy;
    #[require(Position)] Block: Copy;
    #[require(Position, Direction)] Move2D: Copy Default;
    InheritedVelocity: Copy;
    #[require(Move2D)] Arena: Copy;
    #[require(Heading)] Steering: Copy Default;
    #[require(Steering)] TurnArc: Copy;
    /// For a target that is an entity, add a [`Target`].
    #[require(Position)] Goal: Copy;
    #[require(Position)] KnockBack: Copy Default;
    Lifetime: Copy;
}

/// Keeps a body's direction on its heading, as [`motion::ThrustAlongHeading`] does.
#[derive(Clone, Copy, Debug, Default, Component)]
#[require(Move2D, Steering)]
pub struct ThrustAlongHeading;

/// Turns a body's velocity with its direction, as [`motion::Grip`] does.
#[derive(Clone, Copy, Debug, Default, Component)]
#[require(Move2D)]
pub struct Grip;

/// The entity whose [`Position`] a [`Goal`] is on. Once that is gone, this is removed, the goal is
/// paused, and `TargetLost` is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Component)]
#[require(Goal(motion::Goal::seek([0.0, 0.0])))]
pub struct Target(#[entities] pub Entity);

/// The paths of followers and shuttles.
#[derive(Clone, Debug, Default, Resource)]
pub struct Paths(pub motion::PathSet);

deref!(Paths: motion::PathSet);

/// A column of state that every step changes, so that marking it would tell nothing.
pub(crate) fn unmarked<'a, T: TransparentWrapper<Inner>, Inner>(
    column: ContiguousMut<'a, T>,
) -> &'a mut [Inner] {
    T::peel_slice_mut(ContiguousMut::bypass_change_detection_split(column).0)
}

/// A column that is marked as changed.
pub(crate) fn marked<'a, T: TransparentWrapper<Inner>, Inner>(
    column: ContiguousMut<'a, T>,
) -> &'a mut [Inner] {
    T::peel_slice_mut(ContiguousMut::split(column).0)
}

pub(crate) fn peeled<T: TransparentWrapper<Inner>, Inner>(column: &[T]) -> &[Inner] {
    T::peel_slice(column)
}
