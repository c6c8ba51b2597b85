//! Patrols, and the blocks that stop them.

mod block;
mod component;
mod easing;
mod grid;
mod step;
mod system;

pub use block::Block;
pub use component::Patrol;
pub use easing::Easing;
pub(crate) use grid::Grid;
pub(crate) use system::{Patroller, read_blocks, run};
