//! Ticks and timers.

mod clock;
mod timer;

pub use clock::Clock;
pub(crate) use timer::within;
pub use timer::{overdue, time_in_step};
