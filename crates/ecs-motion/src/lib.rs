//! Motion for hecs entities.

mod check;
mod columns;
mod components;
mod error;
mod event;
mod follow;
mod lanes;
mod motion;
mod rows;
mod survey;
mod workers;

pub use components::{Heading, Position, PreviousPosition, SideOffset};
pub use error::MotionError;
pub use event::{Event, EventKind};
pub use follow::{Follow, Mode, NextPath, Pose};
pub use glam::{self, Vec2};
pub use hecs::{self, Entity, World};
pub use motion::Motion;
pub use path_core::{
    Bounds, Curve, Nearest, Path, PathError, PathId, PathSet, Span, StateHash, StateHasher,
    impl_state_hash,
};

/// What the other Wayfare crates share with this one. It is no part of the API and changes in
/// any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::check::{finite, finite_point, not_negative, try_unit, unit};
    pub use crate::components::heading_from_unit;
    pub use crate::motion::motion_for_each_instruction_set;
    pub use crate::rows::Rows;
    pub use crate::survey::{declare_mover, other_behaviour};
}
