//! Entities that are not on a path: goals, steering, thrust and arenas.

mod arena;
mod direction;
mod goal;
mod kernel;
mod move2d;
mod steering;
mod system;

pub use arena::{Arena, ArenaEdge, Body};
pub use direction::{Direction, ThrustAlongHeading};
pub use goal::Goal;
pub(crate) use kernel::Unscaled;
pub(crate) use move2d::{Dampings, gain, thrust};
pub use move2d::{InheritedVelocity, Move2D};

pub use steering::Steering;
pub(crate) use system::{Stages, run_bodies, run_goals};
