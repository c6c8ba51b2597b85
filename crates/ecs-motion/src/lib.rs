//! Motion for hecs entities: followers on paths, steered bodies and patrols, stepped by vector
//! kernels with the same bits on every target.
//!
//! ```
//! use ecs_motion::{EventKind, Follow, Motion, PathSet, Position, World};
//!
//! let (mut world, mut paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
//! let id = paths.add([[0.0, 0.0], [100.0, 0.0], [100.0, 50.0]])?;
//! let road = paths.path(id);
//! world.spawn((Position(road.start()), Follow::new(road, 30.0)));
//!
//! while !world.is_empty() {
//!     motion.step(&mut world, &paths, 1.0 / 60.0)?;
//!     for event in motion.events() {
//!         if event.kind == EventKind::Finished {
//!             world.despawn(event.entity)?;
//!         }
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An entity has a [`Position`] and one of [`Follow`], [`Shuttle`], [`Move2D`] and [`Patrol`].
//! [`Goal`] and [`Steering`] aim it, a [`Parent`] carries it, [`Motion`] steps it, and [`Schema`] saves and hashes it.
//! A game adds a [`Behaviour`] of its own to the [`Behaviours`], and an engine that has no hecs
//! world steps plain slices with a [`Stepper`].

mod batch;
mod behaviour;
mod check;
mod components;
mod error;
mod event;
pub mod math;
mod pace;
mod rounding;
mod stepper;
mod time;
mod world;

pub use behaviour::arena::{Arena, ArenaEdge, Body};
pub use behaviour::easing::Easing;
#[cfg(feature = "serde")]
pub use behaviour::follow::FollowRecord;
pub use behaviour::follow::{Follow, Followers, Laps, Mode, NextPath, Pose};
pub use behaviour::goal::Goal;
pub use behaviour::intercept::{Intercept, Lead, Trajectory};
pub use behaviour::knock_back::KnockBack;
pub use behaviour::lifetime::Lifetime;
pub use behaviour::move2d::{Direction, Grip, InheritedVelocity, Move2D, ThrustAlongHeading};
pub use behaviour::parent::Parent;
pub use behaviour::patrol::{Block, Patrol, Patrols};
pub use behaviour::shuttle::{Shuttle, ShuttleError, Shuttles, Timetable};
pub use behaviour::steering::{Steering, TurnArc};
pub use behaviour::{Behaviour, Behaviours, Description, Placement, Step, System};
pub use components::{Heading, Position, PreviousPosition, SideOffset};
pub use error::MotionError;
pub use event::{Event, EventKind, Jump, RowEvent, RowJump};
pub use glam::{self, Vec2};
pub use hecs::{self, Entity, World};
pub use pace::Pace;
#[cfg(feature = "serde")]
pub use path_core::LoadError;
pub use path_core::{
    Bounds, Curve, Nearest, Path, PathError, PathId, PathSet, Span, StateHash, StateHasher,
    impl_state_hash,
};
pub use rounding::Rounding;
pub use stepper::{Bodies, RowEvents, Stepper, Turrets};
pub use time::Clock;
pub use world::{Column, ColumnMut, Motion, Rows, Schema, Snapshot, SnapshotError, Tables};
#[cfg(feature = "serde")]
pub use world::{Save, SaveError, SaveState};

/// What the other Wayfare crates share with this one. It is no part of the API and changes in
/// any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::batch::{Events, prefetch};
    pub use crate::behaviour::{
        Entry, Fit, declare_traffic, may_have, scaled, sieve_bits, turn_rate,
    };
    pub use crate::check::{finite, finite_point, not_negative, try_unit};
    pub use crate::components::heading_from_unit;
    pub use crate::error::{check_dt, name_of};
    pub use crate::rounding::heading_between;
    pub use crate::stepper::stepper_for_each_instruction_set;
    #[cfg(feature = "serde")]
    pub use crate::world::{Named, Part, Shared, Sharer, Written, loading, read_named};
    pub use crate::world::{Table, motion_for_each_instruction_set, release_from_movers};
}
