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
//! An entity has a [`Position`] and one of [`Follow`], [`Move2D`] and [`Patrol`]. [`Goal`] and
//! [`Steering`] aim it, [`Motion`] steps it, and [`Schema`] saves and hashes it.

mod check;
mod clock;
mod columns;
mod components;
mod error;
mod event;
mod follow;
mod free;
mod lanes;
mod lifetime;
mod motion;
mod patrol;
mod rollback;
mod rows;
mod single;
mod survey;
mod timer;
mod workers;

pub use clock::Clock;
pub use components::{Heading, Position, PreviousPosition, SideOffset};
pub use error::MotionError;
pub use event::{Event, EventKind};
pub use follow::{Follow, Mode, NextPath, Pose};
pub use free::{
    Arena, ArenaEdge, Body, Direction, Goal, InheritedVelocity, Move2D, Steering,
    ThrustAlongHeading,
};
pub use glam::{self, Vec2};
pub use hecs::{self, Entity, World};
pub use lifetime::Lifetime;
pub use motion::{Motion, System};
pub use path_core::{
    Bounds, Curve, Nearest, Path, PathError, PathId, PathSet, Span, StateHash, StateHasher,
    impl_state_hash,
};
pub use patrol::{Block, Easing, Patrol};
pub use rollback::{Schema, Snapshot, SnapshotError};

/// What the other Wayfare crates share with this one. It is no part of the API and changes in
/// any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::check::{finite, finite_point, not_negative, try_unit};
    pub use crate::components::heading_from_unit;
    pub use crate::error::check_dt;
    pub use crate::motion::motion_for_each_instruction_set;
    pub use crate::rows::Rows;
    pub use crate::survey::{Finding, declare_mover, other_behaviour};
    pub use crate::timer::{overdue, time_in_step};
}
