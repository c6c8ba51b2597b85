//! Ships that each turn toward a target, accelerate, are clamped and move.

mod careful;
mod cast;
mod ours;
mod plain;

pub use careful::careful;
pub use cast::{RADIUS, Ship, Swarm};
pub use ours::{Twist, ours};
pub use plain::plain;
