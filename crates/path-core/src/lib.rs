//! Paths for games: polylines in shared buffers, curves flattened into them, and queries that
//! never allocate. Results have the same bits on every target.
//!
//! ```
//! use path_core::PathSet;
//!
//! let mut paths = PathSet::new();
//! let id = paths.add([[0.0, 0.0], [100.0, 0.0], [100.0, 50.0]])?;
//! let road = paths.path(id);
//!
//! assert_eq!(road.length(), 150.0);
//! assert_eq!(road.position_at(120.0).to_array(), [100.0, 20.0]);
//! assert_eq!(road.distance_to([50.0, 30.0]), 30.0);
//! # Ok::<(), path_core::PathError>(())
//! ```

mod bounds;
mod curve;
mod error;
mod free_ranges;
mod graph;
mod hash;
mod math;
mod nearest;
mod outline;
mod path;
mod pieces;
#[cfg(feature = "serde")]
mod save;
mod set;
mod spans;
mod tree;

pub use bounds::Bounds;
pub use curve::Curve;
pub use error::{MAX_COORDINATE, MAX_LENGTH, MAX_WAYPOINTS, PathError};
pub use glam::{self, Vec2};
pub use graph::{Cost, Edge, EdgeId, GraphBuilder, GraphError, Node, NodeId, PathGraph, Road};
pub use hash::{StateHash, StateHasher};
pub use nearest::Nearest;
pub use path::Path;
#[cfg(feature = "serde")]
pub use save::LoadError;
pub use set::{PathId, PathSet};
pub use spans::Span;

/// What the other Wayfare crates share with this one. It is no part of the API and changes in
/// any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::error::check_point;
    pub use crate::graph::Groups;
    pub use crate::math::{atan2, pow, sin_cos};
    pub use crate::pieces::{Line, MAX_PIECES, Mark, Pieces, Track, count_pieces, measure};
    #[cfg(feature = "serde")]
    pub use crate::save::*;
}
