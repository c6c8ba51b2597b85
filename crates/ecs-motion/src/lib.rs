//! Motion for hecs entities.

mod check;
mod components;
mod rows;

pub use components::{Heading, Position, PreviousPosition, SideOffset};
pub use glam::{self, Vec2};
pub use hecs::{self, Entity, World};
pub use path_core::{Path, PathError, PathId, PathSet, StateHash, StateHasher, impl_state_hash};

/// What the other Wayfare crates share with this one. It is no part of the API and changes in
/// any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::check::{finite, finite_point, not_negative, try_unit, unit};
    pub use crate::components::heading_from_unit;
    pub use crate::rows::Rows;
}
