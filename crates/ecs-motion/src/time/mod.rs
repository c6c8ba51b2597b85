//! Ticks and timers.

mod clock;
mod timer;

pub use clock::Clock;
pub use timer::{overdue, time_in_step};
