//! From frame times to ticks of one length.

use crate::MotionError;
use crate::error::check_dt;

/// The share of a tick by which frames may fall short of it through rounding.
const SLACK: f64 = 1e-6;

/// Turns frame times into whole ticks of a fixed length, as equal results on every machine need.
///
/// ```
/// let mut clock = ecs_motion::Clock::new(50.0);
/// assert_eq!(clock.advance(0.05)?, 2); // step twice by clock.dt(),
/// assert!((clock.fraction() - 0.5).abs() < 1e-5); // and draw half way from the previous position
/// # Ok::<(), ecs_motion::MotionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    dt: f32,
    max_ticks: u32,
    /// The time that no tick has used yet, in ticks.
    unused: f64,
}

impl Clock {
    /// So many ticks a second, and at most 8 in a frame.
    ///
    /// # Panics
    /// Unless the rate is finite and above zero.
    #[track_caller]
    pub fn new(tick_rate: f32) -> Self {
        let dt = 1.0 / tick_rate;
        assert!(
            dt > 0.0 && dt.is_finite(),
            "a tick rate must be finite and above 0, not {tick_rate}"
        );
        Self {
            dt,
            max_ticks: 8,
            unused: 0.0,
        }
    }

    /// With at most so many ticks in a frame. Time beyond them is dropped, so that a slow machine
    /// slows the game down and does not fall ever further behind.
    #[must_use]
    pub fn with_max_ticks(mut self, ticks: u32) -> Self {
        self.max_ticks = ticks;
        self
    }

    /// The length of a tick in seconds.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// Adds a frame's seconds, and returns how many ticks to run.
    ///
    /// # Errors
    /// If they are negative or not finite. Nothing changes then.
    pub fn advance(&mut self, seconds: f32) -> Result<u32, MotionError> {
        self.unused += f64::from(check_dt(seconds)?) / f64::from(self.dt);
        let ticks = (self.unused + SLACK).floor();
        self.unused -= ticks;
        Ok((ticks as u32).min(self.max_ticks))
    }

    /// How far the present is into the next tick, from 0 to 1, for
    /// [`PreviousPosition::interpolate`](crate::PreviousPosition::interpolate).
    pub fn fraction(&self) -> f32 {
        self.unused.clamp(0.0, 1.0) as f32
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Amount, Wide, ensure, saved_fields};

    use super::Clock;

    saved_fields!(
        Clock {
            dt: Amount,
            max_ticks: u32,
            unused: Wide
        },
        |clock: &Clock| ensure(
            clock.dt > 0.0 && clock.unused.abs() <= 1.0,
            "a clock is out of step"
        )
    );
}
