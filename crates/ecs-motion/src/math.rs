//! Arithmetic for a [`Behaviour`](crate::Behaviour), with the same bits on every target.
//!
//! `+`, `-`, `*`, `/` and `sqrt` are safe as they are. The standard library's `sin`, `atan2` and
//! `powf` differ between targets, so take these.

pub use path_core::internal::{atan2, pow};

pub use crate::time::{overdue, time_in_step};

/// The sine and cosine of an angle in radians.
pub fn sin_cos(angle: f32) -> (f32, f32) {
    let unit = crate::components::unit_at(angle);
    (unit.y, unit.x)
}
