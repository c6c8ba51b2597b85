//! Entities that expire.

use path_core::impl_state_hash;

use crate::batch::Batch;
use crate::check::not_negative;
use crate::error::check_dt;
use crate::time::{overdue, time_in_step};
use crate::{Behaviour, Description, EventKind, MotionError, Rows, Step, System};

/// Reports [`Expired`](EventKind::Expired) once, after a time. The entity is the game's to despawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lifetime {
    elapsed: f64,
    seconds: f32,
    expired: bool,
    paused: bool,
}

impl_state_hash!(Lifetime {
    elapsed,
    seconds,
    expired,
    paused
});

impl Lifetime {
    /// Expires after so many seconds.
    ///
    /// # Panics
    /// If they are negative or not finite.
    #[track_caller]
    pub fn new(seconds: f32) -> Self {
        Self {
            elapsed: 0.0,
            seconds: not_negative(seconds, "a lifetime"),
            expired: false,
            paused: false,
        }
    }

    /// The seconds that are left.
    pub fn remaining(&self) -> f32 {
        if self.expired {
            0.0
        } else {
            (f64::from(self.seconds) - self.elapsed) as f32
        }
    }

    /// Whether it has expired.
    pub fn is_expired(&self) -> bool {
        self.expired
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Stops its clock, or lets it run.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Steps this one lifetime, for engines that keep it in another ECS. Its event goes to
    /// `report` with its time in the step.
    ///
    /// # Errors
    /// If `dt` is negative or not finite. Nothing changes then.
    pub fn advance(
        &mut self,
        dt: f32,
        report: impl FnMut(EventKind, f32),
    ) -> Result<(), MotionError> {
        self.age(check_dt(dt)?, report);
        Ok(())
    }

    #[inline]
    pub(crate) fn age(&mut self, dt: f32, mut report: impl FnMut(EventKind, f32)) {
        if self.expired || self.paused {
            return;
        }
        self.elapsed += f64::from(dt);
        if let Some(late) = overdue(self.elapsed, f64::from(self.seconds)) {
            self.expired = true;
            report(EventKind::Expired, time_in_step(dt, late));
        }
    }
}

pub(crate) fn age_all(lifetimes: &mut [Lifetime], dt: f32, batch: &mut Batch) {
    let mut run = batch.run();
    for (row, lifetime) in lifetimes.iter_mut().enumerate() {
        lifetime.age(dt, |kind, time| run.report(row, time, kind));
    }
}

impl Behaviour for Lifetime {
    type Scratch = ();

    fn describe() -> Description {
        Description::new("wayfare::Lifetime")
            .starts_anywhere()
            .in_stage(System::Lifetimes)
    }

    fn step(lifetimes: &mut [Self], _: Rows<'_>, step: &mut Step<'_>, _: &mut ()) {
        age_all(lifetimes, step.dt, step.batch);
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Amount, Seconds, saved_fields};

    use super::Lifetime;

    saved_fields!(Lifetime {
        elapsed: Seconds,
        seconds: Amount,
        expired: bool,
        paused: bool
    });
}
