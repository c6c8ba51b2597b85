//! Grids for games: flow fields that follow a changing maze, shortest ways, sight and walls.
//! Results have the same bits on every target.
//!
//! ```
//! use path_grid::{Grid, Ground};
//!
//! let mut grid = Grid::new(3, 3)?;
//! let (gate, keep) = ([0.5, 1.5], [2.5, 1.5]);
//! let to_keep = grid.add_field([keep], 0.0)?;
//! assert_eq!(grid.field(to_keep).distance(gate), Some(2.0));
//!
//! grid.set([1, 1], Ground::SOLID)?;
//! grid.set([1, 0], Ground::SOLID)?;
//! assert_eq!(grid.field(to_keep).distance(gate), Some(4.0));
//! assert!(grid.field(to_keep).would_block([[1, 2]], [gate]));
//! assert!(!grid.sees(gate, keep));
//! # Ok::<(), path_grid::GridError>(())
//! ```
//!
//! A [`Grid`] holds the cells, and the [`Field`]s that lead over them to goals. A [`Wayfinder`]
//! finds one way, for a path. `ecs-crowd` moves entities by all this.

mod cells;
mod edit;
mod error;
mod field;
mod frame;
mod grid;
mod ground;
mod lattice;
#[cfg(feature = "serde")]
mod record;
mod rows;
mod walls;
mod way;

pub use error::{GridError, MAX_CELLS, MAX_SIDE};
pub use field::{Course, Field, FieldId};
pub use glam::{self, UVec2, Vec2};
pub use grid::Grid;
pub use ground::Ground;
pub use walls::Touch;
pub use way::Wayfinder;

/// What `ecs-crowd`, the tests and the benchmarks need. It is no part of the API and changes in any release.
#[doc(hidden)]
pub mod internal {
    use crate::Field;
    pub use crate::field::{Askers, BLOCK, Block};
    pub use crate::walls::Glance;

    /// The bytes that a field has allocated.
    pub fn bytes_of(field: Field<'_>) -> usize {
        field.bytes()
    }
}
